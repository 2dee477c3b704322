import numpy as np
import pytest

from descent_lab.optimizers.engine.line_search import LINE_SEARCHES
from tests.helpers import SEARCHING, one_run, points, ravine


def slopes(run):
    """Along each step, at its start and at its end."""
    moves, g = (
        np.diff(points(run), axis=0),
        np.array(run.task.problem.surface.gradient(run.x, run.y)).T,
    )
    return (g[:-1] * moves).sum(axis=1), (g[1:] * moves).sum(axis=1)


@pytest.mark.parametrize("search", LINE_SEARCHES)
@pytest.mark.parametrize("name", SEARCHING)
def test_any_method_descends_with_any_search(name, search):
    assert (np.diff(one_run("rosenbrock", name, steps=120, line_search=search).f) <= 0).all()
    # A quadratic bowl leaves no excuse: each pair must reach its bottom, the origin.
    run = one_run(ravine(10, 30), name, steps=120, line_search=search)
    assert run.status == "minimum" and np.hypot(run.x[-1], run.y[-1]) < 1e-7


@pytest.mark.parametrize("surface", ["rosenbrock", "beale", "himmelblau", "six_hump_camel"])
@pytest.mark.parametrize(("name", "c2"), [("bfgs", 0.9), ("dfp", 0.1), ("conjugate_gradient", 0.1)])
def test_wolfe_conditions_hold(surface, name, c2):
    run = one_run(surface, name, tolerance=1e-5)
    before, after = slopes(run)
    assert (np.diff(run.f) <= 1e-4 * before).all()
    assert (abs(after) <= c2 * abs(before) * (1 + 1e-6)).all()


def test_armijo_takes_the_first_halving_that_falls_enough():
    run = one_run("rosenbrock", "steepest_descent", steps=20, line_search="armijo")
    for k, trials in enumerate(run.notes["trials"]):
        rates, losses = np.array(trials).T
        enough = losses <= run.f[k] - 1e-4 * rates * run.gradient_norm[k] ** 2
        assert rates.tolist() == [0.5**i for i in range(len(rates))]
        assert enough.tolist() == [False] * (len(rates) - 1) + [True]
    assert run.evaluations == {
        "f": 1 + sum(map(len, run.notes["trials"])),
        "gradient": 21,
        "hessian": 0,
    }


def test_candidates_takes_the_best_and_stalls_when_none_helps():
    assert (
        one_run(
            "bowl", "steepest_descent", line_search="candidates", candidates=[0.1, 0.4, 0.9]
        ).notes["alpha"][0]
        == 0.4
    )
    run = one_run("bowl", "steepest_descent", line_search="candidates", candidates=[2])
    assert (run.status, run.steps) == ("stalled", 0)


@pytest.mark.parametrize("seed", range(15))
def test_exact_stops_at_the_first_minimum_along_the_ray(seed):
    run = one_run("rastrigin", "steepest_descent", np.random.default_rng(seed).uniform(-2, 2, 2), 1)
    along = np.linspace(points(run)[0], points(run)[1], 500).T
    assert (np.diff(run.task.problem.surface.value(*along)) < 0).all()
    before, after = slopes(run)
    assert abs(after[0]) < 1e-9 * abs(before[0])


def test_exact_steps_are_at_right_angles():
    moves = np.diff(points(one_run("rosenbrock", "steepest_descent", steps=60)), axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    assert abs((moves[1:] * moves[:-1]).sum(axis=1)).max() < 1e-8


@pytest.mark.parametrize(("condition", "angle"), [(10, 0), (100, 30), (1000, -50)])
def test_quasi_newton_methods_share_two_exact_steps_on_a_ravine(condition, angle):
    runs = [
        one_run(ravine(condition, angle), name, line_search="exact")
        for name in ("dfp", "bfgs", "broyden")
    ]
    for run in runs:
        assert (run.status, run.steps) == ("minimum", 2)
        np.testing.assert_allclose(points(run), points(runs[0]), atol=1e-9)


@pytest.mark.parametrize("search", ["exact", "armijo", "wolfe"])
def test_a_search_backs_out_of_a_hole(search):
    run = one_run("x^2 + 10y - ln(y)", "bfgs", (1, 2), line_search=search)
    assert run.status == "minimum" and run.y[-1] == pytest.approx(0.1)
