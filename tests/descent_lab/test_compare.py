import csv
import io
import json
import os
import time
from functools import partial

import numpy as np
import pytest

import descent_lab
from descent_lab import jobs
from descent_lab.api.reports import BasinsReport, SweepReport, TuningReport
from descent_lab.compare import theory
from descent_lab.compare.search import BUDGET
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.stopping.status import Status
from descent_lab.surfaces.builtin import BUILTINS
from tests.helpers import ravine


def scenario(surface, *optimizers, **more):
    return {"surface": surface, "optimizers": list(optimizers)} | more


def rated(name, lr, **more):
    return {"name": name, "params": {"lr": lr}} | more


def test_tuning_finds_theorys_rate_and_reports_what_the_race_shows():
    report = descent_lab.tuning(
        scenario(ravine(20), "gd", "momentum", "adam", "bfgs", steps=60, start=[1, 1])
    )
    race = descent_lab.run(report.tuned)
    assert race.runs[0].entry.params["lr"] == pytest.approx(2 / 21, rel=0.03)
    assert [row["final_loss"] for row in report.table()] == [run.f[-1] for run in race.runs]
    assert [row["trials"] for row in report.table()] == [BUDGET] * 3 + [4]
    assert race.runs[3].steps == 2
    assert (
        descent_lab.run(report.race_at(2, 0, 17)).runs[1].f[-1]
        == report.searches[1].scores.loss[17]
    )


def test_tuning_without_a_minimum_scores_the_escape_and_names_the_edge():
    report = descent_lab.tuning(scenario({"formula": "x + y"}, "gd", steps=100))
    assert report.score == "steps"
    assert "no minimum" in report.notes[0] and "edge" in report.notes[-1]


@pytest.mark.parametrize("seed, name", list(enumerate(OPTIMIZERS)))
def test_the_tuned_race_has_the_promised_score_to_the_last_bit(seed, name):
    random = np.random.default_rng(seed)
    for score in ("loss", "steps"):
        entry = {"name": name}
        if not OPTIMIZERS[name].needs_exact_gradient:
            entry["noise"] = float(random.choice([0, 0.01]))
        race = scenario(str(random.choice(list(BUILTINS))), entry, steps=80, seed=seed)
        report = descent_lab.tuning(race, score)
        # Through JSON, as the command hands it on.
        standing = descent_lab.run(json.loads(json.dumps(report.tuned.to_dict()))).standings()[0]
        for key in ("status", "final_loss", "steps_to_target"):
            assert report.table()[0][key] == standing[key]


@pytest.mark.parametrize(
    "name, searched",
    [
        ("sam", "lr rho"),
        ("adamw", "lr beta1 beta2 weight_decay"),
        ("saddle_free_newton", "lr damping"),
        ("barzilai_borwein", "lr variant"),
        ("broyden", "dfp_weight line_search"),
    ],
)
def test_tuning_varies_every_parameter_but_the_guards(name, searched):
    report = descent_lab.tuning(scenario("booth", name, steps=10))
    trials = report.searches[0].trials
    assert {key for key in trials[0] if len({t[key] for t in trials}) > 1} == set(searched.split())
    assert len(trials) == BUDGET
    assert trials[0].items() <= dict(report.scenario.optimizers[0].params).items()


def test_an_own_optimizer_tunes_as_well_as_the_built_in_that_it_copies():
    @descent_lab.optimizer("copy", beta=0.9)
    def copy(p, g, state, t, lr, beta):
        state["v"] = beta * state["v"] + g
        return {"velocity": -lr * state["v"]}

    race = scenario(ravine(100), copy, "momentum", steps=400, target=1e-8)
    own, ours = descent_lab.tuning(race, "steps").table()
    assert own["steps_to_target"] == pytest.approx(ours["steps_to_target"], rel=0.2)


@pytest.mark.parametrize(
    "default, low, high",
    [(0.9, 0, 0.99), (1e-3, 1e-5, 0.1), (2, 0.02, 200), (0, 0, 1), (-3, -6, 0)],
)
def test_an_own_parameter_is_swept_around_its_default_and_may_be_anything(default, low, high):
    @descent_lab.optimizer("idle", k=default)
    def idle(p, g, state, t, lr, k):
        return {"gradient": -lr * g}

    def swept(**params):
        entry = {"name": "idle", "params": {"lr": 0.1} | params}
        result = descent_lab.sweep(scenario("bowl", entry, steps=2), "k", size=9)
        assert result.figures()
        return [row["k"] for row in result.table()]

    assert swept()[::8] == pytest.approx([low, high])
    for value in (-1e300, -0.123456789, 0, 1, 1e300):
        values = swept(k=value)
        assert values == sorted(values) and values[0] <= min(value, default)
        assert values[-1] >= max(value, default)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_sweep_holds_the_default_and_the_runs_own_value(name):
    for parameter in filter(lambda p: p.is_continuous, OPTIMIZERS[name].parameters):
        for own in (parameter.low, parameter.high):
            entry = {"name": name, "params": {parameter.name: own}}
            result = descent_lab.sweep(scenario("bowl", entry, steps=1), parameter.name, size=5)
            values = [row[parameter.name] for row in result.table()]
            assert own in (values[0], values[-1])
            assert parameter.default is None or values[0] <= parameter.default <= values[-1]
            assert parameter.low <= min(values) and max(values) <= parameter.high


@pytest.mark.parametrize("name", ["momentum", "nesterov"])
def test_the_map_agrees_with_theory(name):
    result = descent_lab.sweep(
        scenario(ravine(20, 30), name, steps=1500, target=1e-12), "lr", "momentum", 60, "steps"
    )
    rate, momentum = (axis.ravel() for axis in np.meshgrid(*result.grids[0].values()))
    scores, share = result.scores[0], rate / theory.largest_stable_rate(name, momentum, 20)
    assert (scores.status[share > 1.02] == Status.DIVERGED).all()
    assert (scores.status[share < 0.98] != Status.DIVERGED).all()
    best_rate, best_momentum = theory.best_rate_and_momentum(name, 1, 20)
    winner = np.argmin(scores.to_target)
    assert rate[winner] == pytest.approx(best_rate, rel=0.25) and momentum[winner] == pytest.approx(
        best_momentum, abs=0.1
    )
    _, boundary, star = result.figures()[0].data
    assert (star.x[0], star.y[0]) == pytest.approx((best_rate, best_momentum)) and boundary.x[
        0
    ] == pytest.approx(0.1)
    opened = descent_lab.run(result.race_at(0, 0, divmod(int(winner), 60))).runs[0]
    assert opened.steps_to_target == scores.to_target[winner]


def test_a_sweep_of_the_rate_leaves_out_what_has_none():
    result = descent_lab.sweep(scenario("booth", "bfgs", "gd", steps=50), size=16)
    assert "BFGS" in result.notes[-1] and len(result.table()) == 16
    assert descent_lab.run(result.race_at(0, 0, 9)).runs[1].f[-1] == result.table()[9]["final_loss"]


def test_each_cell_of_a_basin_map_is_the_run_that_it_opens():
    result = descent_lab.basins(
        scenario("himmelblau", rated("gd", 0.012), rated("rmsprop", 0.05), "newton", steps=200),
        size=70,
    )
    for cell in np.random.default_rng(1).integers(70, size=(25, 2)).tolist():
        for run, ends in zip(
            descent_lab.run(result.race_at(0, 0, cell)).runs, result.maps, strict=True
        ):
            assert (run.trajectory.status, run.steps) == (ends.status[*cell], ends.steps[*cell])
            if (found := ends.minimum[*cell]) >= 0:
                is_near = (
                    np.hypot(run.x - result.minima[0, found], run.y - result.minima[1, found]) < 0.2
                )
                assert (
                    is_near[ends.arrival[*cell] :].all()
                    and not is_near[: ends.arrival[*cell]][-1:].any()
                )
    named = [(row["label"], row["end"].split()[0]) for row in result.table()]
    assert named.count(("RMSprop", "hovering")) == 4 and ("Newton", "a") in named
    assert sum(row["share"] for row in result.table()) == pytest.approx(3)
    assert result.cells_csv().count(b"\n") == 1 + 3 * 70 * 70


def test_a_symmetric_surface_has_equal_basins():
    result = descent_lab.basins(
        scenario({"name": "double_well", "params": {"tilt": 0}}, rated("gd", 0.03)), size=20
    )
    assert [row["share"] for row in result.table()] == [0.5, 0.5]


def test_ravine_slopes_match_theory():
    result = descent_lab.ravines(scenario("ravine", "gd", "momentum", "newton"))
    assert [result.slope(run) for run in range(3)] == pytest.approx([1, 0.5, 0], abs=0.12)
    assert descent_lab.run(result.race_at(0, 1, 3)).runs[1].steps_to_target == result.steps[3, 1]


def test_escape_takes_the_logarithm_of_the_distance_and_noise_caps_it():
    result = descent_lab.saddles(scenario("saddle", rated("gd", 0.05), "newton"))
    # Each step multiplies the distance by 1.1.
    assert np.diff(result.calm[0][:10]) == pytest.approx(-np.log(10) / np.log(1.1), abs=1)
    assert result.median[0, 0] < result.calm[0, 0] / 2 and np.isinf(result.calm[1]).all()
    assert descent_lab.run(result.race_at(1, 0, 2)).runs[0].steps_to_target == result.median[0, 2]


def test_the_leaderboard_ranks_by_success_then_cost():
    result = descent_lab.leaderboard(
        scenario("booth", rated("gd", 0.2), rated("gd", 0.02, noise=0.1), "newton"), 50, 3
    )
    table = result.table()
    assert [(row["success_rate"], row["runs"]) for row in table] == [(1, 50), (1, 150), (0, 50)]
    assert table[0]["median_evaluations"] == 2 and table[2]["median_evaluations"] is None
    assert (
        descent_lab.run(result.race_at(1, 1, 77)).runs[1].steps_to_target
        == result.evaluations[1].ravel()[77]
    )


@pytest.mark.parametrize(
    "surface",
    [{"formula": "e^x + ln(y)"}, {"formula": "5"}, {"data": "sensor"}, {"data": "houses"}],
    ids=str,
)
@pytest.mark.parametrize(
    "study",
    [
        descent_lab.tuning,
        partial(descent_lab.sweep, size=8),
        partial(descent_lab.basins, size=8),
        descent_lab.saddles,
    ],
    ids=range(4),
)
def test_studies_work_on_formulas_and_data(surface, study):
    result = study(scenario(surface, "adam", "bfgs", steps=30))
    table = result.table()
    assert json.loads(result.to_json())["table"] == table
    rows = list(csv.DictReader(io.StringIO(result.to_csv().decode("utf-8-sig"))))
    assert [row["label"] for row in rows] == [row["label"] for row in table]
    assert len(result.figures()) == len(result.panels())
    claims = list(claims_and_runs(result))
    assert claims and [claim for claim, _ in claims] == [found for _, found in claims]


def claims_and_runs(result):
    """Some of a comparison's numbers, each beside that of the run that a click on it opens."""

    def opened(run, *click):
        return descent_lab.run(result.race_at(*click)).runs[run]

    def final_loss(run):
        return None if run.status in ("diverged", "undefined") else run.f[-1]

    table = result.table()
    if isinstance(result, BasinsReport):
        for run, ends in enumerate(result.maps):
            for cell in [(7, 2), (5, 6)]:
                alone = opened(run, run, 0, cell)
                yield (
                    (ends.verdict[cell], ends.steps[cell]),
                    (alone.trajectory.verdict, alone.steps),
                )
    elif isinstance(result, SweepReport):
        for point, row in enumerate(table):
            yield row["final_loss"], final_loss(opened(0, 0, 0, point))
    elif isinstance(result, TuningReport):
        for run, row in enumerate(table):
            yield row["final_loss"], final_loss(opened(run, 0, 1, run))
    else:
        for point, row in list(enumerate(table[:12]))[::5]:
            yield row["steps_without_noise"], opened(0, 0, 0, point).steps_to_target
            yield row["median_steps_with_noise"], opened(0, 1, 0, point).steps_to_target


def test_an_oversized_job_is_refused_with_the_limit():
    with pytest.raises(descent_lab.ScenarioError, match=r"size: .*limit is 1e\+10"):
        descent_lab.basins(scenario("bowl", "gd", steps=100_000), size=1024)
    with pytest.raises(descent_lab.ScenarioError, match=r"size: .*2 to 1,024"):
        descent_lab.basins(scenario("bowl", "gd"), size=5000)


def test_a_dead_worker_costs_one_job():
    bystander = jobs.gather([partial(time.sleep, 1.5)])
    next(bystander)
    with pytest.raises(descent_lab.ScenarioError, match=r"^worker: .*died"):
        jobs.results_of([partial(os._exit, 1)], lambda: None)
    assert all(0 <= share <= 1 for share in bystander)
    assert jobs.results_of([partial(pow, 2, n) for n in range(6)], lambda: None) == [
        1,
        2,
        4,
        8,
        16,
        32,
    ]


def test_a_dropped_job_hands_out_no_more_work(tmp_path):
    job = jobs.gather([(tmp_path / str(i)).touch for i in range(50)])
    next(job)
    job.close()
    jobs.results_of([os.getpid], lambda: None)
    assert len(list(tmp_path.iterdir())) <= jobs.cores()


def test_only_runs_that_stay_at_the_target_count():
    scenario = {"surface": "double_well", "optimizers": ["gd", "momentum"]}
    for row in descent_lab.sweep(scenario, score="steps").table():
        assert row["steps_to_target"] is None or row["status"] != "diverged"
    board = descent_lab.leaderboard(scenario, starts=60)
    runs = [descent_lab.run(board.scenario.but(start=start)).runs[1] for start in board.starts.T]
    reached = [run.steps_to_target is not None for run in runs]
    assert np.isfinite(board.evaluations[1]).ravel().tolist() == reached
    assert any(run.f.min() <= board.scenario.target and run.status == "diverged" for run in runs)


def test_a_ravine_counts_the_steps_of_the_race_that_it_opens():
    result = descent_lab.ravines({"surface": "bowl", "optimizers": ["adadelta"]})
    for point, steps in enumerate(result.steps[:, 0]):
        race = descent_lab.run(result.race_at(0, 0, point))
        assert (race.runs[0].steps_to_target or np.inf) == steps


def test_no_rate_wins_a_ravine_by_a_lucky_hit():
    """On one start, Adagrad's first step can land on the ravine's axis, however narrow it is."""
    result = descent_lab.ravines({"surface": "ravine", "optimizers": ["adagrad", "rmsprop"]})
    turned = descent_lab.ravines({"surface": "bowl", "optimizers": ["adagrad"]})
    assert turned.slope(0) > 0.5
    for race, steps in zip(result.races, result.steps, strict=True):
        runs = descent_lab.run(race.but(start=(-2.9, 0.8))).runs
        assert all(run.steps_to_target <= 2 * n for run, n in zip(runs, steps, strict=True))


@pytest.mark.parametrize("formula", ["(x^2 + y^2 - 1)^2", "|x|^1.5 + y^2", "ln(cosh(50x)) + y^3"])
def test_basins_have_the_verdicts_of_their_runs(formula):
    decaying = {"name": "gd", "schedule": {"name": "exponential", "factor": 0.7}}
    methods = ["newton", "rmsprop", "bfgs", decaying]
    result = descent_lab.basins(
        {"surface": {"formula": formula}, "steps": 99, "optimizers": methods}, 6
    )
    for cell in np.ndindex(6, 6):
        runs = descent_lab.run(result.race_at(0, 0, cell)).runs
        assert [run.trajectory.verdict for run in runs] == [m.verdict[cell] for m in result.maps]
