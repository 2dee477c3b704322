"""Paths against PyTorch, optax, SciPy, and steps worked out from the papers."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

import descent_lab
from descent_lab.optimizers.algebra import spectrum
from descent_lab.optimizers.methods.trust_region import model_minimum
from tests.helpers import one_run, points, ravine

REFERENCE = json.loads(Path(__file__).with_name("reference_paths.json").read_text())
REFERENCE = [case for case in REFERENCE if not case["surface"].startswith("chain")]
START = (-1.2, 1.0)


@pytest.mark.parametrize(
    "case", REFERENCE, ids=lambda case: f"{case['entry']['name']}-{case['surface']}"
)
def test_path_equals_the_peers(case):
    scenario = {"surface": case["surface"], "start": case["start"], "steps": 40, "tolerance": 0}
    run = descent_lab.run(scenario | {"optimizers": [case["entry"]]}).runs[0]
    ours = points(run)
    if run.name == "nesterov":
        ours[1:] += 0.9 * np.diff(ours, axis=0)
    np.testing.assert_allclose(
        ours[list(map(int, case["points"]))], list(case["points"].values()), rtol=1e-10, atol=1e-13
    )


def test_adam_first_step_with_and_without_bias_correction():
    assert points(one_run("x^2+y^2", "adam", (1, 1), lr=0.1))[1] == pytest.approx([0.9, 0.9])
    assert one_run("x^2+y^2", "adam", (1, 1), lr=0.1, bias_correction=False).x[1] == pytest.approx(
        0.684, abs=5e-4
    )


@pytest.mark.parametrize(
    ("name", "params", "expected"),
    [
        # On x² from 1, so g = 2x. Step 1: m̂ = 2, v̂ = 4, x = 1 - 0.1 (0.9·2 + 2) / 2.
        # Step 2: g = 1.62, m̂ = 0.342 / 0.19 = 1.8, v̂ = 0.0066204 / 0.001999.
        (
            "nadam",
            {},
            [0.81, 0.81 - 0.1 * (0.9 * 1.8 + 0.162 / 0.19) / np.sqrt(0.0066204 / 0.001999)],
        ),
        # m = 1, step 0.1 (0.3·2 + 0.7·1); then g = 1.74, m = 1.37.
        ("qhm", {"beta": 0.5}, [0.87, 0.87 - 0.1 * (0.3 * 1.74 + 0.7 * 1.37)]),
        # The gradient is taken 0.05 further out.
        ("sam", {}, [1 - 0.1 * 2.1, 0.79 - 0.1 * 2 * 0.84]),
        # z = 1, 0.8, then 0.8 - 0.1·2·(0.1·0.8 + 0.9·0.9); the path is their mean.
        ("schedule_free", {}, [0.9, (1 + 0.8 + 0.622) / 3]),
    ],
)
def test_worked_steps(name, params, expected):
    assert one_run("x^2+y^2", name, (1, 0), lr=0.1, **params).x[1:3] == pytest.approx(
        expected, abs=1e-8
    )


def test_qhm_has_descent_and_momentum_as_its_ends():
    def path(name, **params):
        return points(one_run("booth", name, steps=30, **params))

    np.testing.assert_allclose(path("qhm", lr=0.01, nu=0), path("gd", lr=0.01))
    np.testing.assert_allclose(path("qhm", lr=0.1, nu=1, beta=0.9), path("momentum", lr=0.01))


def test_newton_on_rosenbrock():
    run = one_run("rosenbrock", "newton", START)
    np.testing.assert_allclose(
        points(run)[1:3], [[-1.175281, 1.380674], [0.763115, -3.175034]], atol=1e-6
    )
    assert run.f[6] < 1e-15
    assert run.evaluations == {"f": 0, "gradient": 6, "hessian": 6}


def test_bfgs_needs_about_as_many_steps_as_scipy_and_steepest_descent_thousands():
    theirs = optimize.minimize(optimize.rosen, START, jac=optimize.rosen_der, method="BFGS")
    ours = one_run("rosenbrock", "bfgs", START, tolerance=1e-5)
    assert abs(ours.steps - theirs.nit) <= 4 and ours.evaluations["f"] < 1.3 * theirs.nfev
    assert (
        one_run("rosenbrock", "steepest_descent", START, 20_000, 1e-5, line_search="wolfe").steps
        > 1000
    )


def test_bfgs_estimate_equals_scipys_update():
    run = one_run("rosenbrock", "bfgs", START)
    theirs = optimize.BFGS(init_scale=1, min_curvature=0)
    theirs.initialize(2, "hess")
    for k in range(15):
        np.testing.assert_allclose(run.notes["model"][k], theirs.get_matrix(), rtol=1e-7)
        theirs.update(
            points(run)[k + 1] - points(run)[k], run.notes["g"][k + 1] - run.notes["g"][k]
        )


def test_dfp_is_the_dual_of_scipys_bfgs():
    run = one_run("rosenbrock", "dfp", START)
    theirs = optimize.BFGS(init_scale=1, min_curvature=0)
    theirs.initialize(2, "inv_hess")
    for k in range(12):
        np.testing.assert_allclose(run.notes["model"][k], theirs.get_matrix(), rtol=1e-6)
        theirs.update(
            run.notes["g"][k + 1] - run.notes["g"][k], points(run)[k + 1] - points(run)[k]
        )


@pytest.mark.parametrize(("weight", "end"), [(0, "bfgs"), (1, "dfp")])
def test_broydens_ends(weight, end):
    np.testing.assert_array_equal(
        points(one_run("rosenbrock", "broyden", dfp_weight=weight)),
        points(one_run("rosenbrock", end)),
    )


def test_lbfgs_direction_equals_scipys_product():
    run = one_run("rosenbrock", "lbfgs", START, memory=3)
    moves, changes = np.diff(points(run), axis=0), np.diff(run.notes["g"], axis=0)
    for k in range(3, 20):
        s, y = moves[k - 3 : k], changes[k - 3 : k]
        # SciPy starts from the identity, so scale the problem instead.
        gamma = s[-1] @ y[-1] / (y[-1] @ y[-1])
        expected = -gamma * optimize.LbfgsInvHessProduct(s, gamma * y).matvec(run.notes["g"][k])
        np.testing.assert_allclose(run.notes["direction"][k], expected, rtol=1e-7)


def test_nelder_mead_equals_scipy():
    run, theirs = one_run("rosenbrock", "nelder_mead", START, 60), []
    options = {
        "initial_simplex": np.array(START) + np.array([[0, 0], [0.2, 0], [0, 0.18]]),
        "maxiter": 61,
        "xatol": 0,
        "fatol": 0,
    }
    result = optimize.minimize(
        optimize.rosen, START, method="Nelder-Mead", options=options, callback=theirs.append
    )
    np.testing.assert_allclose(points(run)[1:], theirs, rtol=1e-9)
    assert run.evaluations == {"f": result.nfev, "gradient": 0, "hessian": 0}


@pytest.mark.parametrize("seed", range(40))
def test_trust_region_step_is_the_models_minimum(seed):
    random = np.random.default_rng(seed)
    hessian = random.normal(size=(2, 2))
    hessian += hessian.T
    g, radius = random.normal(size=2), 10 ** random.uniform(-1, 1)
    if seed % 4 == 0:  # The hard case.
        hessian, g = np.diag(np.sort(np.diag(hessian))), np.array([0, g[1]])
    with np.errstate(all="ignore"):
        step, _ = model_minimum(g, spectrum(hessian), radius)
    angles, radii = np.meshgrid(np.linspace(0, 2 * np.pi, 1500), np.linspace(0, radius, 100))
    others = np.array([radii * np.cos(angles), radii * np.sin(angles)]).reshape(2, -1)
    assert np.linalg.norm(step) <= radius * (1 + 1e-9)
    assert (
        g @ step + step @ hessian @ step / 2
        <= (g @ others + (others * (hessian @ others)).sum(0) / 2).min() + 1e-12
    )


@pytest.mark.parametrize("variant", ["polak_ribiere", "fletcher_reeves"])
def test_conjugate_gradient_directions_are_conjugate(variant):
    run = one_run("booth", "conjugate_gradient", line_search="exact", variant=variant)
    first, second = np.diff(points(run), axis=0)
    assert first @ [[10, 8], [8, 10]] @ second == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(("variant", "power"), [("long", 0), ("short", 1)])
def test_barzilai_borwein_rate_is_the_last_steps_exact_rate(variant, power):
    run = one_run(ravine(10), "barzilai_borwein", lr=0.01, variant=variant)
    squares, curvatures = run.notes["g"][:4] ** 2, np.array([1, 10])
    np.testing.assert_allclose(
        run.notes["alpha"][1:5],
        (squares @ curvatures**power) / (squares @ curvatures ** (power + 1)),
    )


def test_saddle_free_newton_mirrors_newton_along_negative_curvature():
    assert points(one_run("saddle", "saddle_free_newton", (1, 0.1)))[1:3].tolist() == [
        [0, 0.2],
        [0, 0.4],
    ]


def test_damped_newton_is_newton_where_that_is_safe():
    np.testing.assert_allclose(
        points(one_run("x^4 + e^y - y", "damped_newton", (1, 1)))[:8],
        points(one_run("x^4 + e^y - y", "newton", (1, 1)))[:8],
    )
