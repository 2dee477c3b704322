import numpy as np
import pytest

from optimizers import OPTIMIZERS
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
