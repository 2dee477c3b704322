import numpy as np
import pytest

import descent_lab
from descent_lab.optimizers import OPTIMIZERS
from tests.helpers import SEARCHING, one_run, points, ravine


@pytest.mark.parametrize(
    ("surface", "name", "start", "steps", "params", "status"),
    [
        ("saddle", "gd", (1, 0), 500, {"lr": 0.1}, "saddle"),
        ("saddle", "gd", (1, 1e-30), 500, {"lr": 0.1}, "unbounded"),
        ("saddle", "gd", (1, 1e-30), 90, {"lr": 0.1}, "out_of_steps"),
        ("saddle", "gd", (1, 1e-30), 250, {"lr": 0.1}, "out_of_steps"),
        ("saddle", "momentum", (1, 1e-200), 500, {"lr": 0.01}, "out_of_steps"),
        ("saddle", "bfgs", (1, 1e-30), 500, {}, "unbounded"),
        ("saddle", "adam", (1, 0.01), 500, {"lr": 0.05}, "unbounded"),
        ("x y", "gd", (1, 1), 500, {"lr": 0.1}, "saddle"),
        ("himmelblau", "newton", (-0.3, -0.9), 50, {}, "maximum"),
        ("himmelblau", "newton", (0.1, 2.9), 50, {}, "saddle"),
        ("monkey_saddle", "newton", (1, 0.2), 500, {}, "saddle"),
        ("x^3 + y^2", "newton", (1, 1), 500, {}, "saddle"),
        ("x^2 - y^4", "gd", (1, 0), 500, {"lr": 0.1}, "saddle"),
        ("quartic", "newton", (1, 1), 500, {}, "minimum"),
        ("-x^4 - y^4", "newton", (1, 1), 500, {}, "maximum"),
        ("x^2 + 2x y + y^2", "gd", (2, -0.7), 500, {"lr": 0.1}, "minimum"),
        ("(x^2 + y^2 - 1)^2", "bfgs", (2, 0.3), 500, {}, "minimum"),
        ("(x + y)^2", "newton", (1, 1), 50, {}, "stalled"),
        ("|x| + y^2", "steepest_descent", (1, 1), 500, {}, "stalled"),
        ("|x| + |y|", "gd", (1, 1), 500, {"lr": 0.25}, "minimum"),
        ("y^2 + x^2 - |x|", "gd", (0, 0), 500, {"lr": 0.1}, "saddle"),
        ("5", "adam", (1, 1), 50, {"lr": 0.1}, "flat"),
        ("5", "bfgs", (1, 1), 50, {}, "flat"),
        ("plateau", "gd", (9, 9), 500, {"lr": 0.1}, "flat"),
        ("plateau", "gd", (7, 0), 500, {"lr": 0.1}, "out_of_steps"),
        ("e^x + y^2", "bfgs", (1, 1), 5000, {}, "flat"),
        ("x", "gd", (0, 0), 500, {"lr": 0.1}, "unbounded"),
        ("x", "bfgs", (0, 0), 500, {}, "unbounded"),
        ("-e^x + y^2", "gd", (1, 1), 500, {"lr": 0.5}, "unbounded"),
        ("ln(x^2 + y^2)", "steepest_descent", (1, 0.7), 500, {}, "unbounded"),
        ("(x - 1000000)^2 + y^2", "gd", (0, 1), 500, {"lr": 0.1}, "minimum"),
        ("(x - 1e9)^2 + y^2", "adam", (0, 1), 500, {"lr": 100}, "out_of_steps"),
        ("bowl", "gd", (1e12, 1e12), 500, {"lr": 0.4}, "minimum"),
        ("e^x + ln(y)", "gd", (0, 1), 500, {"lr": 0.3}, "undefined"),
        ("sqrt(x) + y^2", "momentum", (1, 1), 500, {"lr": 0.1}, "undefined"),
        ("x^2 + y - ln(y)", "gd", (1, 5), 500, {"lr": 2000}, "undefined"),
        ("tan(x) + y^2", "damped_newton", (1, 1), 500, {}, "unbounded"),
        ("asin(x + y)", "bfgs", (0.1, 0.1), 500, {}, "undefined"),
        ("ackley", "nelder_mead", (0, 0), 5, {}, "minimum"),
        ("-sqrt(x^2 + y^2)", "gd", (0, 0), 5, {"lr": 0.1}, "undefined"),
        ("beale", "gd", (4, 2), 500, {"lr": 1}, "diverged"),
        ("e^(x^2) + y^2", "gd", (2, 1), 500, {"lr": 1}, "diverged"),
        ("rosenbrock", "gd", (-1.2, 1), 500, {"lr": 1e100}, "diverged"),
        ("bowl", "rmsprop", (1, 1), 500, {"lr": 0.1}, "out_of_steps"),
        ("bowl", "momentum", (1, 1), 1, {"lr": 0.5}, "out_of_steps"),
    ],
)
def test_verdict(surface, name, start, steps, params, status):
    run = one_run(surface, name, start, steps, **params)
    assert run.status == status
    assert np.isfinite([run.x, run.y, run.f]).all()


@pytest.mark.parametrize("steps", [1, 500])
def test_newton_stops_on_the_saddle_after_one_step(steps):
    run = one_run("saddle", "newton", (1, 0.5), steps)
    assert (run.status, run.steps) == ("saddle", 1)


@pytest.mark.parametrize("condition", [10, 100])
def test_descent_is_stable_just_under_two_over_k(condition):
    assert one_run(ravine(condition), "gd", steps=3000, lr=1.99 / condition).status == "minimum"
    assert one_run(ravine(condition), "gd", steps=3000, lr=2.01 / condition).status == "diverged"


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize(
    ("surface", "start"),
    [
        ("rosenbrock", (1, 1)),
        ("ackley", (0, 0)),
        ("kink", (0, 0)),
        ("quartic", (0, 0)),
        ("himmelblau", (-2.805118086952745, 3.131312518250573)),
    ],
)
def test_started_at_a_minimum(name, surface, start):
    run = one_run(surface, name, start)
    assert (run.status, run.steps) == ("minimum", 0)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
@pytest.mark.parametrize(
    "name", ["gd", "momentum", "newton", "trust_region", "nelder_mead", *SEARCHING]
)
def test_scaling_the_loss_changes_no_verdict(name, scale):
    params = {"lr": 0.01 / scale} if name in ("gd", "momentum") else {}
    run = one_run(f"{scale} ((x - 1)^2 + 3 (y + x^2 / 4)^2 + 1)", name, (-1, 1), 3000, **params)
    assert run.status == "minimum"
    np.testing.assert_allclose(points(run)[-1], (1, -0.25), atol=1e-5)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_tiny_gradient_makes_no_minimum(name):
    params = {"lr": 0.01} if "lr" in OPTIMIZERS[name].defaults else {}
    run = one_run("1e-12 (x^2 + 2y^2)", name, (1, 1), 100, **params)
    assert run.status in ("minimum", "out_of_steps")
    assert run.status != "minimum" or np.hypot(run.x[-1], run.y[-1]) < 1e-7


@pytest.mark.parametrize(
    ("name", "params", "steps"),
    [
        ("momentum", {"lr": 0.5}, 800),
        ("rmsprop", {"lr": 0.3}, 300),
        ("adam", {"lr": 0.3, "beta2": 0.99}, 3000),
        ("lion", {"lr": 0.25}, 320),
        ("adadelta", {"lr": 1}, 3000),
    ],
)
def test_never_stopped_where_it_would_have_moved_on(name, params, steps):
    stopped, unstopped = (
        one_run("bowl", name, (1, 1), steps, tolerance, **params) for tolerance in (1e-8, 0)
    )
    assert abs(points(unstopped)[stopped.steps :] - points(stopped)[-1]).max() < 1e-7


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_tolerance_zero_never_stops_early(name):
    run = one_run("booth", name, steps=700, tolerance=0)
    assert run.steps == 700
    np.testing.assert_allclose(sum(run.parts.values()), np.diff(points(run), axis=0), atol=1e-12)


SPENT = {"schedule": {"name": "exponential", "factor": 0.8}}
SEPARATE = {"data": {"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}, "model": "logistic"}
SECONDS = {"data": {"x": [1.7e9 + k for k in range(20)], "y": [2 * k + 3 for k in range(20)]}}


@pytest.mark.parametrize(
    ("surface", "name", "start", "params", "extras", "verdict"),
    [
        ("(y-x^2)(y-2x^2)", "newton", (0.5, 1), {}, None, "Stopped at a saddle"),
        ("(y-x^2)(y-2x^2)", "bfgs", (0, 0), {}, None, "Stopped at a saddle"),
        ("x^3-3x^2+3x+y^2", "newton", (2, 1), {}, None, "Stopped at a saddle"),
        ("x+sin(x)+y^2", "newton", (9.2, 1), {}, None, "Stopped at a saddle"),
        ("(y-x^2)^2+x^6", "newton", (0.5, 0.2), {}, None, "Reached a minimum"),
        ("(x+y)^2", "bfgs", (40, -25), {}, None, "Reached a minimum"),
        ("(x+y)^2", "gd", (1, 0.3), {"lr": 0.004}, None, "Closing in on a minimum"),
        ("x^2 y", "gd", (0, 0), {"lr": 0.1}, None, "Stopped at an undecided point"),
        ("ln(cosh(x))+y^2", "gd", (3, 1), {"lr": 1000}, None, "Overflowed"),
        ("ln(1+e^x)+y^2", "gd", (3, 0), {"lr": 0.1}, None, "Still on its way"),
        ("ln(e^x+e^y)", "gd", (3, 3), {"lr": 5000}, None, "Overflowed"),
        ("1/x^2+x^2+y^2", "gd", (2, 1), {"lr": 2 / 3.75}, None, "Stepped into a hole"),
        ("sqrt(x)+y^2", "nesterov", (2, 1), {"lr": 0.1}, None, "Stepped into a hole"),
        ("sqrt(x)+y^2", "schedule_free", (2, 1), {"lr": 0.1}, None, "Stepped into a hole"),
        ("ln(cosh(x))+y^2", "nesterov", (3, 0), {"lr": 500}, None, "Overflowed"),
        ("x^2+y^2", "newton", (1, 1), {"lr": 0.1}, SPENT, "Frozen: its rate ran out"),
        ("x^2+y^2", "gd", (1, 1), {"lr": 0.1}, SPENT, "Frozen: its rate ran out"),
        ("x^2+y^2", "gd", (1, 1), {"lr": 1e-4}, {"schedule": "cosine"}, "Still on its way"),
        ("(x+y)^2", "newton", (1, 1), {}, None, "Stalled: singular Hessian"),
        ("abs(x)^1.5+y^2", "newton", (1, 1), {}, None, "Cycling"),
        ("x^4/4-x^2+2x+y^2", "newton", (0, 1), {}, None, "Cycling"),
        ("x^2+y^2", "gd", (1, 1), {"lr": 1}, None, "Cycling"),
        ("x^2+y^2", "gd", (1, 1), {"lr": 0.9999}, None, "Still on its way"),
        ("beale", "saddle_free_newton", (1, 1.5), {}, None, "Lost in rounding"),
        (SECONDS, "newton", None, {}, None, "Reached a minimum"),
    ],
)
def test_verdict_in_words(surface, name, start, params, extras, verdict):
    assert one_run(surface, name, start, extras=extras, **params).verdict == verdict


def test_a_loss_that_is_only_rounding_cannot_win():
    methods = ["saddle_free_newton", {"name": "gd", "params": {"lr": 1e-3}}]
    scenario = {"surface": "beale", "start": [1, 1.5], "optimizers": methods}
    race = descent_lab.run(scenario)
    assert race.runs[0].f[-1] == pytest.approx(1.5**2 + 2.25**2 + 2.625**2)
    assert race.runs[0].steps_to_target is None
    assert race.standings()[0]["optimizer"] == "gd"
    assert descent_lab.tuning(scenario).searches[0].scores.loss[0] == race.runs[0].f[-1]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_separate_classes_have_no_minimum(name):
    assert "minimum" not in one_run(SEPARATE, name).verdict


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_line_through_timestamps_has_one_minimum_and_no_plain(name):
    run = one_run(SECONDS, name)
    assert run.status != "flat"
    assert run.status != "minimum" or run.fit["slope"] == pytest.approx(2, abs=1e-3)


def test_a_run_from_beside_a_saddle_does_not_end_there_as_a_minimum():
    race = descent_lab.run({"surface": "double_well", "optimizers": ["bfgs"]})
    (saddle,) = (point for point in race.stationary_points if point["kind"] == "saddle")
    run = one_run("double_well", "bfgs", (saddle["x"] + 1e-11, 0))
    assert run.status == "minimum" and abs(run.x[-1]) > 0.5


def test_brushing_the_target_is_not_reaching_it():
    entry = {"name": "gd", "params": {"lr": 0.5615}}
    race = descent_lab.run({"surface": "double_well", "optimizers": [entry]})
    (run,) = race.runs
    assert run.status == "diverged" and run.f.min() <= race.scenario.target
    assert run.steps_to_target is None


def test_a_stall_at_a_certified_minimum_is_a_minimum():
    """NIST's Misra1a, from the Statistical Reference Datasets."""
    y = "10.07 14.73 17.94 23.93 29.61 35.18 40.02 44.82 50.76 55.05 61.01 66.40 75.47 81.78"
    x = "77.6 114.9 141.1 190.8 239.9 289.0 332.8 378.4 434.8 477.3 536.8 593.1 689.1 760.0"
    terms = (f"({v} - x(1 - exp(-{u}y)))^2" for u, v in zip(x.split(), y.split(), strict=True))
    formula = " + ".join(terms)
    for start in ((2.3894212918e2, 5.5015643181e-4), (250, 5e-4)):
        run = one_run(formula, "nelder_mead", start, 2000)
        assert run.status == "minimum"
        assert run.f[-1] == pytest.approx(1.2455138894e-1, rel=1e-9)
