"""Every method in 1, 2 and 10 dimensions, against PyTorch, optax, SciPy and NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize

from descent_lab.optimizers import OPTIMIZERS, algebra
from descent_lab.optimizers.engine.batches import descend
from descent_lab.optimizers.engine.notes import explain
from descent_lab.optimizers.engine.path import trace
from descent_lab.optimizers.engine.schedules import Schedule
from descent_lab.optimizers.methods.trust_region import model_minimum
from descent_lab.optimizers.task import Conditions
from tests.optimizers import chain
from tests.optimizers.chain import Chain, path, start

REFERENCE = json.loads(Path(__file__).with_name("reference_paths.json").read_text())
CASES = [case for case in REFERENCE if case["surface"].startswith("chain")]
sizes = pytest.mark.parametrize("n", [1, 2, 10])


def with_a_rate(name):
    return {"lr": 0.01} if OPTIMIZERS[name].defaults.get("lr", 1) is None else {}


@pytest.mark.parametrize("in_kernel", [True, False])
@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['entry']['name']}-{c['surface']}")
def test_path_equals_the_peers(case, in_kernel):
    entry, n = case["entry"], len(case["start"])
    settings = dict(entry.get("schedule", {}))
    schedule = (
        Schedule(
            settings.pop("name"),
            {"floor": 0} if entry["schedule"] == {"name": "cosine"} else settings,
        )
        if settings
        else None
    )
    conditions = Conditions(clip=entry.get("clip"), schedule=schedule)
    ours = path(
        n, entry["name"], conditions=conditions, is_elementwise=in_kernel, **entry["params"]
    )
    if entry["name"] == "nesterov":
        ours = np.concatenate([ours[:1], ours[1:] + 0.9 * np.diff(ours, axis=0)])
    steps, theirs = zip(*case["points"].items(), strict=True)
    np.testing.assert_allclose(ours[list(map(int, steps))], theirs, rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize("n", [1, 2, 3, 10, 40])
def test_the_algebra_equals_numpys(n):
    random = np.random.default_rng(n)
    a, b = random.normal(size=(2, n, 7))
    matrices = random.normal(size=(7, n, n))
    matrices = matrices + matrices.mT + np.arange(7)[:, None, None] * 2 * np.eye(n)
    matrix, values = matrices.T, np.linalg.eigvalsh(matrices)
    close = np.testing.assert_allclose
    close(algebra.dot(a, b), np.einsum("ir,ir->r", a, b))
    close(algebra.norm(a), np.linalg.norm(a, axis=0))
    close(algebra.solve(matrix, a).T, np.linalg.solve(matrices, a.T[..., None])[..., 0])
    close(algebra.inverse(matrix).T, np.linalg.inv(matrices), atol=1e-10)
    ours = algebra.spectrum(matrix)
    close(ours.values.T, values)
    close(algebra.times(matrix, ours.axes[0]), ours.values[0] * ours.axes[0], atol=1e-12)
    assert (algebra.is_positive_definite(matrix) == (values[:, 0] > 0)).all()
    assert not algebra.is_singular(matrix * algebra.outer(10**a, 10**a)).any()
    assert n == 1 or algebra.is_singular(algebra.outer(np.round(9 * a), np.round(9 * a))).all()
    assert algebra.dot(a[:, 3], b[:, 3]) == algebra.dot(a, b)[3]


@sizes
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_method_descends_by_its_parts_alone_and_in_a_batch(name, n):
    task = chain.task(n, name, 60, **with_a_rate(name))
    starts = np.array([start(n), np.full(n, 0.3), np.negative(start(n))]).T
    batch = descend(task, starts)
    for row, run in enumerate(trace(task, p) for p in starts.T):
        assert run.f[-1] < run.f[0]
        assert batch.point[:, row].tolist() == run.points[run.moves].tolist()
    notes = explain(task, run)
    parts = sum(notes[part.name] for part in task.optimizer.parts)
    np.testing.assert_allclose(parts, np.diff(run.points, axis=0), atol=1e-13)


@sizes
@pytest.mark.parametrize(
    "name", [name for name, method in OPTIMIZERS.items() if method.needs_exact_gradient]
)
def test_methods_without_a_rate_find_scipys_minimum(name, n):
    problem = Chain(n)
    theirs = optimize.minimize(problem.value_and_gradient, start(n), jac=True, tol=1e-12)
    ours = path(n, name, 3000 if name == "nelder_mead" else 300, **with_a_rate(name))
    np.testing.assert_allclose(ours[-1], theirs.x, atol=1e-6)


@sizes
def test_newton_steps_equal_numpys(n):
    problem, p = Chain(n), np.array(start(n))
    g, H = problem.gradient(p), problem.hessian(p)
    values, axes = np.linalg.eigh(H)
    mirrored = axes * abs(values) @ axes.T
    np.testing.assert_allclose(path(n, "newton")[1], p - np.linalg.solve(H, g))
    np.testing.assert_allclose(path(n, "saddle_free_newton")[1], p - np.linalg.solve(mirrored, g))


@sizes
def test_nelder_mead_equals_scipy(n):
    theirs, corners = [], np.array(start(n)) + 0.2 * np.eye(n + 1, n, -1)
    options = {"initial_simplex": corners, "maxiter": 21, "xatol": 0, "fatol": 0}
    optimize.minimize(
        Chain(n).value, start(n), method="Nelder-Mead", options=options, callback=theirs.append
    )
    np.testing.assert_allclose(path(n, "nelder_mead", 20)[1:], theirs, rtol=1e-9)


@sizes
@pytest.mark.parametrize("name", ["bfgs", "dfp"])
def test_quasi_newton_estimates_equal_scipys(name, n):
    task = chain.task(n, name, 4)
    run, theirs = trace(task, start(n)), optimize.BFGS(init_scale=1, min_curvature=0)
    notes = explain(task, run)
    theirs.initialize(n, "hess" if name == "bfgs" else "inv_hess")
    for k in range(3):
        pair = run.points[k + 1] - run.points[k], notes["g"][k + 1] - notes["g"][k]
        theirs.update(*pair[:: 1 if name == "bfgs" else -1])
        np.testing.assert_allclose(notes["model"][k + 1], theirs.get_matrix(), 1e-7, 1e-12)


@sizes
def test_lbfgs_direction_equals_scipys_product(n):
    task = chain.task(n, "lbfgs", 4, memory=2)
    run = trace(task, start(n))
    notes = explain(task, run)
    s, y = np.diff(run.points, axis=0)[1:3], np.diff(notes["g"], axis=0)[1:3]
    gamma = s[-1] @ y[-1] / (y[-1] @ y[-1])
    expected = -gamma * optimize.LbfgsInvHessProduct(s, gamma * y).matvec(notes["g"][3])
    np.testing.assert_allclose(notes["direction"][3], expected, rtol=1e-7)


@sizes
@pytest.mark.parametrize("seed", range(5))
def test_a_trust_region_step_is_as_low_as_scipys(seed, n):
    random = np.random.default_rng(seed)
    H, g, radius = random.normal(size=(n, n)), random.normal(size=n), 10 ** random.uniform(-1, 1)
    H += H.T

    def model(d):
        return g @ d + d @ H @ d / 2

    ours, _ = model_minimum(g, algebra.spectrum(H), radius)
    inside = {"type": "ineq", "fun": lambda d: radius**2 - d @ d}
    theirs = optimize.minimize(model, -g * 1e-3, constraints=inside, tol=1e-12)
    assert np.linalg.norm(ours) <= radius * (1 + 1e-9)
    assert model(ours) <= theirs.fun + 1e-6 * abs(theirs.fun)


@sizes
def test_rules_without_a_peer_follow_their_papers(n):
    gradient, p = Chain(n).gradient, np.array(start(n))
    g = gradient(p)
    sam = p - 0.01 * gradient(p + 0.05 * g / np.linalg.norm(g))
    np.testing.assert_allclose(path(n, "sam", lr=0.01)[1], sam)
    np.testing.assert_allclose(path(n, "nadam", lr=0.01)[1], p - 0.019 * np.sign(g), atol=1e-8)
    np.testing.assert_allclose(path(n, "qhm", lr=0.1, nu=1, beta=0.9), path(n, "momentum", lr=0.01))
    np.testing.assert_allclose(path(n, "schedule_free", lr=0.01)[1], p - 0.005 * g)
    p, q, r = path(n, "barzilai_borwein", lr=0.01)[:3]
    s, y = q - p, gradient(q) - g
    np.testing.assert_allclose(r, q - s @ s / (s @ y) * gradient(q))
