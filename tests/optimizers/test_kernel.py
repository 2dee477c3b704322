"""Machine code against the NumPy from which it was recorded."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace

import mpmath
import numpy as np
import pytest

import descent_lab
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Family, Optimizer
from descent_lab.optimizers.engine.batches import descend, paths
from descent_lab.optimizers.engine.fused import WORTH_COMPILING, can_fuse
from descent_lab.optimizers.kernel import machine
from descent_lab.optimizers.rules import Rule
from descent_lab.surfaces.formula.functions import FUNCTIONS
from tests.helpers import one_run

FUSED = [name for name, method in OPTIMIZERS.items() if method.is_fusable]
EXACT = [
    name
    for name in FUSED
    if OPTIMIZERS[name].family != Family.ADAM and name not in ("sam", "barzilai_borwein")
] + ["lion"]
"""The others take a norm, or divide by a bias correction, which becomes a product."""
RANDOM = np.random.default_rng(0)
SPECIAL = [0, 1, -1, np.inf, -np.inf, np.nan, 709.7, -745]
NUMBERS = np.concatenate(
    [
        RANDOM.uniform(-1, 1, 2000),
        RANDOM.normal(size=4000) * 10 ** RANDOM.uniform(-3, 7, 4000),
        RANDOM.normal(size=1000) * 10 ** RANDOM.uniform(-320, 307, 1000),
        np.arange(1000) * np.pi / 2,
        SPECIAL,
    ]
)


def compiled(function, *arrays):
    code = machine.Function.of(lambda p: [function(*p)], len(arrays))
    return machine.evaluate(code, np.array(arrays), 1)[0]


def assert_within(units, ours, theirs):
    is_number = np.isfinite(theirs)
    np.testing.assert_array_equal(ours[~is_number], theirs[~is_number])
    ours, theirs = ours[is_number], theirs[is_number]
    assert (abs(ours - theirs) <= units * np.spacing(abs(theirs))).all()


def in_numpy(task):
    problem = copy(task.problem)
    problem.is_elementwise = False
    return replace(task, problem=problem)


@np.errstate(all="ignore")
@pytest.mark.parametrize("name", [*FUNCTIONS, "hypot"])
def test_every_function_of_a_formula_equals_numpys_to_rounding(name):
    function = np.hypot if name == "hypot" else FUNCTIONS[name].compute
    arrays = [NUMBERS, RANDOM.permutation(NUMBERS)][: getattr(function, "nin", 1)]
    assert_within(4, compiled(function, *arrays), function(*arrays))


@pytest.mark.parametrize("name", ["sin", "cos", "exp", "log", "tanh"])
def test_our_own_functions_are_good_to_three_units_in_the_last_place(name):
    x = abs(RANDOM.normal(size=800)) * 10 ** RANDOM.uniform(-2, 2, 800)
    with mpmath.workdps(40):
        exact = np.array([float(getattr(mpmath, name)(value)) for value in x.tolist()])
    assert_within(3, compiled(getattr(np, name), x), exact)


@np.errstate(all="ignore")
@pytest.mark.parametrize("exponent", [0, 1, 2, 5, 12, 13, -1, -3, 0.5, 2.5, -1.5, 1.7])
def test_powers(exponent):
    x = NUMBERS[:6000]
    ours = compiled(lambda x: np.power(x, np.float64(exponent)), x)
    assert_within(1 + abs(exponent), ours, np.power(x, exponent))


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.parametrize("surface", ["beale", "x + y", "x^2 / 2 + y - sqrt(y) + max(x, 1)"])
def test_on_arithmetic_the_kernel_equals_numpy_to_the_last_bit(name, surface):
    extras = {"noise": 0.01, "schedule": "cosine"} if surface == "x + y" and name != "rprop" else {}
    task = one_run(surface, name, steps=75, extras=extras).task
    x, y, spread = np.random.default_rng(2).uniform(0.1, 1.5, (3, 75))
    task = replace(task, settings={**task.settings, "lr": task.settings["lr"] * 4**spread})
    assert can_fuse(task) and not can_fuse(in_numpy(task))
    ours, reference = (descend(one, np.array([x, y]), 0.5) for one in (task, in_numpy(task)))
    for field, column in ours._asdict().items():
        np.testing.assert_array_equal(column, getattr(reference, field), err_msg=field)


@pytest.mark.parametrize("name", FUSED)
@pytest.mark.parametrize("surface", ["beale", "ackley", "tanh(x) + ln(2 + y^2) + atan(x y)"])
def test_otherwise_it_equals_numpy_to_rounding(name, surface):
    task = one_run(
        surface, name, steps=6, extras={} if name == "barzilai_borwein" else {"clip": 1}
    ).task
    starts = np.random.default_rng(3).uniform(-2, 2, (2, 20))
    np.testing.assert_allclose(paths(task, starts), paths(in_numpy(task), starts), atol=1e-9)


@pytest.mark.parametrize("name", ["nesterov", "adam", "sam"])
@pytest.mark.parametrize("surface", ["himmelblau", "ackley", "ln(1 + x^2) + tanh(y)^2 + |x y|^1.3"])
def test_a_kernel_with_its_problem_written_in_gives_the_same_digits(name, surface):
    task = one_run(surface, name).task
    starts = np.random.default_rng(1).uniform(-3, 3, (2, int(WORTH_COMPILING / task.steps) + 50))
    for large, small in zip(descend(task, starts), descend(task, starts[:, :99]), strict=True):
        np.testing.assert_array_equal(large[..., :99], small)


def test_a_rule_may_keep_its_last_point():
    def heavy_ball(p, g, previous, lr):
        previous, p = p, p - lr * g + 0.9 * (p - previous)
        return locals()

    rule = Rule(heavy_ball, state=("previous",), start=(lambda p: {"previous": p},))
    method = Optimizer("mine", "", Family.DESCENT, "", (), "", "", (), rule, ())
    momentum = one_run("booth", "momentum", steps=50, lr=0.01).task
    starts = np.random.default_rng(4).uniform(-5, 5, (2, 3500))
    ours = paths(replace(momentum, optimizer=method, settings={"lr": 0.01}), starts)
    np.testing.assert_allclose(ours, paths(momentum, starts), atol=1e-11)


def test_a_branch_on_the_point_cannot_go_unseen():
    with pytest.raises(TypeError, match="where"):
        compiled(lambda x: x if x > 0 else -x, NUMBERS)


def test_a_slider_compiles_nothing(monkeypatch):
    def race(b, lr, beta, noise, steps):
        entry = {"name": "adam", "params": {"lr": lr, "beta1": beta}, "noise": noise}
        surface = {"name": "rosenbrock", "params": {"b": b}}
        return {"surface": surface, "optimizers": [entry], "steps": steps}

    descent_lab.run(race(101, 0.1, 0.9, 0.1, 500))
    monkeypatch.setattr(machine, "_compile", None)
    assert descent_lab.run(race(1, 0.003, 0, 2, 77)).runs[0].steps == 77


def test_threads_may_ask_for_new_code_at_once():
    def ends(k):
        return one_run(f"x^2 + y^{2 + 2 * (k % 3)} + cos(x y)", FUSED[k // 3], lr=0.01).x[-1]

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(ends, range(24))) == list(map(ends, range(24)))
