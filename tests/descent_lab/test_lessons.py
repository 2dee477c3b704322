"""Every claim that a lesson makes about its runs, checked on those runs."""

import numpy as np
import pytest

import descent_lab
from descent_lab.lessons import builtin_lessons, parse_lesson
from descent_lab.player.probe import probe
from tests.helpers import points

CLAIMS = {}
STAGES = [
    (name, i + 1) for name, lesson in builtin_lessons().items() for i in range(len(lesson.stages))
]


def claim(lesson, stage):
    return lambda check: CLAIMS.setdefault((lesson, stage), check)


def runs_of(lesson, stage, **changes):
    return descent_lab.run(builtin_lessons()[lesson].stages[stage - 1].scenario.but(**changes)).runs


@pytest.mark.parametrize(("lesson", "stage"), STAGES)
def test_claims_hold(lesson, stage):
    CLAIMS[lesson, stage](*runs_of(lesson, stage))


def arrival(run):
    return np.inf if run.steps_to_target is None else run.steps_to_target


def crossings(values):
    return np.count_nonzero(np.diff(np.sign(values)))


@pytest.mark.parametrize(("lesson", "stage"), STAGES)
def test_the_paths_fill_the_view(lesson, stage):
    runs = runs_of(lesson, stage)
    view = runs[0].scenario.view
    shown = np.vstack([run.path[view.contains(run.x, run.y)] for run in runs])
    assert max(np.ptp(shown, axis=0) / view.size) > 0.5
    assert view.grown(0.94, 0.94).contains(*runs[0].scenario.start)
    for run in runs:
        assert run.status != "minimum" or view.grown(0.94, 0.94).contains(*run.path[-1])


@claim("basics", 1)
def _(run):
    assert (tuple(abs(run.path[0])), run.f[0]) == ((3, 4), 25)
    (bottom,) = run.task.problem.surface.census.points
    assert (bottom.x, bottom.y, bottom.f) == (0, 0, 0)


@claim("basics", 2)
def _(run):
    surface, angles = run.task.problem.surface, np.linspace(0, 6, 50)
    circle = np.array([np.cos(angles), np.sin(angles)])
    for radius in (0.5, 2, 5):
        np.testing.assert_allclose(surface.value(*radius * circle), radius**2)
        gx, gy = surface.gradient(*radius * circle)
        np.testing.assert_allclose(gx * circle[1], gy * circle[0], atol=1e-12)
    np.testing.assert_allclose(run.x[:-1] * np.diff(run.y), run.y[:-1] * np.diff(run.x), atol=1e-12)
    assert (np.diff(run.f) < 0).all()


@claim("basics", 3)
def _(run):
    assert run.steps > 10 and (run.path[1:] == run.path[:-1] / 2).all()
    assert run.f[:2].tolist() == [25, 6.25] and (run.f[1:] == run.f[:-1] / 4).all()


@claim("basics", 4)
def _(careful, bold):
    assert careful.status == bold.status == "minimum"
    assert bold.steps < careful.steps / 4 and arrival(bold) < arrival(careful) / 4


@claim("gradient", 1)
def _(run):
    found = probe(run.task.problem, run.scenario.start)
    # By central differences of the loss, so that the probe's gradient cannot vouch for itself.
    angles, start = np.radians(np.arange(360)), np.reshape(run.scenario.start, (2, 1))
    nudges, loss = 1e-4 * np.array([np.cos(angles), np.sin(angles)]), run.task.problem.surface.value
    slopes = (loss(*start + nudges) - loss(*start - nudges)) / 2e-4
    np.testing.assert_allclose(found["slopes"][:360], slopes, atol=1e-8)
    gx, gy = found["gradient"]
    against = round(np.degrees(np.arctan2(-gy, -gx))) % 360
    assert np.argmin(slopes) == against
    assert abs(slopes[(against + 90) % 360]) < 0.01 * np.hypot(gx, gy)


@claim("gradient", 2)
def _(small, right, large, too_large):
    assert (small.verdict, small.steps, right.status) == ("Still on its way", 60, "minimum")
    assert crossings(large.x) == large.steps
    assert (np.diff(abs(np.diff(too_large.x))) > 0).all()


@claim("gradient", 3)
def _(run):
    found = probe(run.task.problem, run.scenario.start)
    assert (found["best"], found["rises"]) == (0.5, 1)
    np.testing.assert_allclose(found["truth"], found["taylor"], atol=1e-13)


@claim("line-search", 1)
def _(fixed, best):
    assert arrival(best) < arrival(fixed) / 4
    assert set(np.diff(best.trajectory.evaluations.sum(axis=0))) == {5}


@claim("line-search", 2)
def _(run):
    moves = np.diff(points(run), axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    assert run.steps > 50
    assert abs((moves[1:] * moves[:-1]).sum(axis=1)).max() < 1e-9


@claim("line-search", 3)
def _(steepest, conjugate):
    assert (conjugate.status, conjugate.steps) == ("minimum", 2)


@claim("batches", 1)
def _(batch, stochastic, mini):
    assert (np.diff(batch.f) < 0).all()
    assert (np.diff(stochastic.f) > 0).any() and (np.diff(mini.f) > 0).any()
    assert max(map(arrival, (batch, stochastic, mini))) < np.inf


@claim("batches", 2)
def _(*runs):
    batch, stochastic, mini = (run.samples_seen[arrival(run)] for run in runs)
    assert stochastic < mini < batch
    assert batch > 20 * stochastic


@claim("batches", 3)
def _(constant, decayed):
    best = constant.task.problem.surface.census.points[0].f
    assert constant.f[-100:].std() > 0.01
    assert decayed.f[-100:].max() - best < (constant.f[-100:].mean() - best) / 10


@claim("ravine", 1)
def _(under, over):
    assert crossings(under.y) == under.steps
    assert abs(np.diff(under.x[:20])).max() < abs(np.diff(under.y[:20])).min()
    assert over.status == "diverged"


@claim("ravine", 2)
def _(descent, momentum):
    assert abs(momentum.y[20:]).max() < abs(descent.y[20:]).max() / 5
    assert arrival(momentum) < arrival(descent) / 2


@claim("ravine", 3)
def _(moderate, heavy):
    assert heavy.x.max() > 3 and crossings(heavy.x) > 2
    assert arrival(moderate) < arrival(heavy) < np.inf


@claim("nesterov", 1)
def _(momentum, nesterov):
    assert nesterov.x.max() < momentum.x.max() and nesterov.y.min() > momentum.y.min()
    assert arrival(nesterov) < arrival(momentum)


@claim("nesterov", 2)
def _(momentum, nesterov):
    jump, correction = (nesterov.parts[name][1, 1] for name in ("momentum", "gradient"))
    assert nesterov.y[1] > 0 > nesterov.y[1] + jump
    assert correction > 0 > nesterov.notes["alternative"][1, 1] - jump


@claim("nesterov", 3)
def _(momentum, nesterov):
    assert arrival(momentum) < np.inf and nesterov.status == "diverged"


@claim("adagrad", 1)
def _(run):
    assert (np.diff(run.notes["rate"], axis=0) < 0).all()
    assert run.steps == 400 and run.x[-1] < run.x[0] / 2


@claim("adagrad", 2)
def _(adagrad, rmsprop, adadelta):
    assert all((np.diff(run.notes["rate"], axis=0) > 0).any() for run in (rmsprop, adadelta))
    assert max(arrival(rmsprop), arrival(adadelta)) < arrival(adagrad) == np.inf
    assert abs(np.diff(adadelta.x))[0] < abs(np.diff(adadelta.x))[20]


@claim("adagrad", 3)
def _(constant, decayed):
    np.testing.assert_allclose(abs(np.diff(constant.y[-20:])), 0.05, rtol=0.01)
    assert (constant.verdict, decayed.status) == ("Hovering near a minimum", "minimum")


@claim("adam", 1)
def _(rmsprop, adam):
    assert (rmsprop.verdict, adam.status) == ("Hovering near a minimum", "minimum")


@claim("adam", 2)
def _(corrected, uncorrected):
    np.testing.assert_allclose(abs(np.diff(points(corrected)[:2], axis=0)), 0.3)
    assert (abs(np.diff(points(uncorrected)[:2], axis=0)) > 0.9).all()


@claim("adam", 3)
def _(adam, adamax, nadam):
    assert arrival(nadam) < arrival(adam) < arrival(adamax) < np.inf


@claim("beale", 1)
def _(descent, momentum, nesterov, *adaptive):
    assert all(run.y.min() > 0 and run.x[-1] > 2.7 for run in adaptive)
    assert max(momentum.y.min(), nesterov.y.min()) < -1


@claim("beale", 2)
def _(momentum, nesterov):
    assert np.flatnonzero(nesterov.y < 0)[-1] < np.flatnonzero(momentum.y < 0)[-1]
    assert nesterov.y.min() > momentum.y.min()
    assert arrival(nesterov) < arrival(momentum)


@claim("beale", 3)
def _(descent, momentum, nesterov, *adaptive):
    assert max(arrival(momentum), arrival(nesterov)) < min(map(arrival, adaptive))


@claim("saddle", 1)
def _(descent, momentum, nesterov, adagrad, adadelta, rmsprop):
    assert descent.verdict == "Lingering near a saddle"
    for run in (momentum, nesterov):
        assert run.status == "unbounded" and crossings(run.x[: arrival(run)]) >= 2
        assert max(arrival(adagrad), arrival(rmsprop)) < arrival(run) / 2
    assert arrival(adadelta) < min(arrival(adagrad), arrival(rmsprop))


@claim("saddle", 2)
def _(descent, momentum, nesterov, adagrad, adadelta, rmsprop):
    assert arrival(descent) < min(map(arrival, (momentum, nesterov, adagrad, adadelta, rmsprop)))
    assert arrival(adadelta) > max(arrival(adagrad), arrival(rmsprop))


@claim("saddle", 3)
def _(descent, adam, noisy):
    assert not descent.y.any() and not adam.y.any()
    assert noisy.status == "unbounded"


@claim("newton", 1)
def _(descent, newton):
    assert (newton.status, newton.steps) == ("minimum", 6) and newton.y[2] < -3
    assert (descent.status, descent.steps) == ("out_of_steps", 5000)


@claim("newton", 2)
def _(descent, newton):
    assert newton.notes["model"][0, 0, 0] < 0
    assert newton.parts["newton"][0, 0] * newton.notes["g"][0, 0] > 0
    assert (descent.status, newton.status) == ("minimum", "saddle")


@claim("newton", 3)
def _(newton, damped):
    assert (np.diff(damped.f) <= 0).all() and damped.status == "minimum" and damped.steps < 10


@claim("quasi-newton", 1)
def _(run):
    np.testing.assert_array_equal(run.notes["model"][0], np.eye(2))
    learnt, true = np.linalg.eigvalsh([run.notes["model"][-1], [[802, -400], [-400, 200]]])
    np.testing.assert_allclose(learnt, true, rtol=0.1)


@claim("quasi-newton", 2)
def _(steepest, *others):
    assert steepest.steps > 50
    for run in others:
        assert (run.status, run.steps) == ("minimum", 2)
        np.testing.assert_allclose(points(run), points(others[0]), atol=1e-10)


@claim("quasi-newton", 3)
def _(steepest, *others):
    assert (steepest.status, steepest.steps) == ("out_of_steps", 2000)
    assert all(run.status == "minimum" and run.steps < 50 for run in others)


def settle_at(runs, place):
    return all(
        run.status == "minimum" and np.allclose(points(run)[-1], place, atol=1e-3) for run in runs
    )


@claim("convexity", 1)
def _(*runs):
    assert settle_at(runs, (1, 3))


@claim("convexity", 2)
def _(*runs):
    assert settle_at(runs, (-2.805, 3.131))
    assert settle_at(runs_of("convexity", 2, start=(0, -0.5)), (3, 2))


@claim("convexity", 3)
def _(descent, momentum):
    assert settle_at([descent], (0.960, 0)) and settle_at([momentum], (-1.036, 0))
    assert momentum.f[-1] < descent.f[-1]


@claim("turned-ravine", 1)
def _(descent, momentum, adagrad, adam):
    assert max(arrival(adagrad), arrival(adam)) < arrival(descent) / 2
    assert (adagrad.notes["rate"][:, 1] < adagrad.notes["rate"][:, 0] / 10).all()


@claim("turned-ravine", 2)
def _(descent, momentum, adagrad, adam):
    before = runs_of("turned-ravine", 1)
    assert descent.f[0] == pytest.approx(before[0].f[0])
    assert (arrival(descent), arrival(momentum)) == (arrival(before[0]), arrival(before[1]))
    assert min(arrival(adagrad), arrival(adam)) > arrival(descent)


@claim("turned-ravine", 3)
def _(adagrad, newton):
    np.testing.assert_allclose(*adagrad.notes["rate"].T, rtol=0.1)
    assert (newton.status, newton.steps) == ("minimum", 1)


OWN = """title = "Mine"
[[stages]]
question = "Why?"
watch = "This."
try = "That."
[stages.scenario]
surface = "bowl"
optimizers = ["gd"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_teachers_lesson_reads_however_it_was_saved(encoding):
    text = OWN.replace("This.", "Die Größe ändert sich.").replace("\n", "\r\n")
    assert parse_lesson(text.encode(encoding)).stages[0].watch == "Die Größe ändert sich."


def test_rare_characters_in_utf_8_are_not_taken_for_another_encoding():
    assert parse_lesson(OWN.replace("Mine", "韭枫波疵" * 9).encode()).title == "韭枫波疵" * 9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"gd"', '"adan"', r'stages\[0\].scenario.optimizers\[0\].name.*"adam"'),
        ("watch =", "wach =", r'stages\[0\].wach.*"watch"'),
        ('try = "That."', "", r"stages\[0\].try: is missing"),
        ('"Mine"', "Mine", "not valid TOML.*line 1"),
        ('try = "That."', 'try = "That."\nshow = { run = 3 }', r"show.run"),
        (
            'surface = "bowl"',
            'surface = { data = "/etc/passwd" }',
            "honoured only from the command line",
        ),
    ],
)
def test_a_broken_lesson_names_the_field(old, new, message):
    with pytest.raises(descent_lab.ScenarioError, match=message):
        parse_lesson(OWN.replace(old, new).encode())
