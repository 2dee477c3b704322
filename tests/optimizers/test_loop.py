"""Every method on every surface, alone and in batches."""

import math
from dataclasses import replace

import numpy as np
import pytest

import descent_lab
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.engine.batches import descend
from descent_lab.optimizers.engine.path import trace
from descent_lab.optimizers.engine.schedules import Schedule
from descent_lab.surfaces.builtin import BUILTINS
from tests.helpers import one_run, points


@pytest.mark.parametrize("surface", BUILTINS)
def test_defaults_give_neither_a_blow_up_nor_a_dot(surface):
    race = descent_lab.run({"surface": surface, "optimizers": list(OPTIMIZERS)})
    for run in race.runs:
        assert run.status not in ("diverged", "undefined"), run.name
        reach = np.linalg.norm(
            (points(run) - points(run)[0]) / race.scenario.view.size, axis=1
        ).max()
        assert reach > 0.02, run.name
        sizes = abs(points(run)[1:]) + sum(abs(part) for part in run.parts.values())
        assert (
            abs(sum(run.parts.values()) - np.diff(points(run), axis=0))
            <= 1e-14 * sizes.max(axis=1, keepdims=True) + 1e-300
        ).all(), run.name


def test_a_chosen_rate_does_not_shift_with_the_start():
    rates = {
        one_run("beale", "adam", start, steps).entry.params["lr"]
        for start, steps in [(None, 500), ((4, 2), 20), ((3, 0.5), 900)]
    }
    assert len(rates) == 1


SURFACES = [
    "himmelblau",
    "monkey_saddle",
    "x^2 + y - ln(y) + |x - 1|",
    "sin(3x) + e^(y/2) + x^2 - y + (1 + y^2)^0.7",
    {"data": "sensor"},
]


def assert_rows_equal_their_runs(task, random, runs=40, checked=6):
    """With a start and continuous settings of its own for each row."""
    starts = random.uniform(0.1, 3, (2, runs)) * [random.choice([-1, 1], runs), np.ones(runs)]
    per_row = {
        parameter.name: np.clip(
            task.settings[parameter.name]
            * 10 ** random.uniform(-0.5, 1.5 if parameter.default is None else 0, runs),
            parameter.low,
            parameter.high,
        )
        for parameter in task.optimizer.parameters
        if parameter.is_continuous
    }
    target = task.problem.scale.lowest + 0.05 * task.problem.scale.relief
    batch = descend(replace(task, settings={**task.settings, **per_row}), starts, target)
    for row in random.choice(runs, checked, replace=False):
        settings = {**task.settings, **{key: float(values[row]) for key, values in per_row.items()}}
        alone = trace(replace(task, settings=settings), starts[:, row])
        ours = batch.verdict[row], batch.steps[row], batch.arrival[row]
        assert ours == (alone.verdict, alone.steps, alone.arrival)
        assert batch.point[:, row].tolist() == alone.points[-1].tolist()
        assert batch.evaluations[:, row].tolist() == alone.evaluations[:, -1].tolist()
        if (touches := np.flatnonzero(alone.f <= target)).size:
            assert batch.first_touch[row] == touches[0]
            assert batch.evaluations_to_touch[row] == alone.evaluations[:, touches[0]].sum()


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("seed", range(len(SURFACES)))
def test_a_row_of_a_batch_equals_the_run_alone(name, seed):
    method, random = OPTIMIZERS[name], np.random.default_rng([seed, len(name)])
    extras = {}
    if not method.needs_exact_gradient:
        options = [
            {},
            {"noise": 0.01},
            {"clip": 2},
            *[{"schedule": "cosine"}] * method.takes_schedule,
        ]
        extras = options[random.integers(len(options))]
    assert_rows_equal_their_runs(
        one_run(SURFACES[seed], name, steps=100, extras=extras).task, random
    )


def normalised(p, g, state, t, lr, beta):
    return {"step": -lr * g / np.linalg.norm(g)}


def keeps_its_last_point(p, g, state, t, lr, beta):
    last = p if t == 1 else state["p"]
    state["p"] = p
    return {"gradient": -lr * g, "inertia": beta * (p - last)}


def branches(p, g, state, t, lr, beta):
    state["v"] *= beta
    if g @ state["v"] > 0:
        state["v"][:] = 0
        state["restarts"] = state.get("restarts", 0) + 1
    state["v"] -= lr * g / max(1, abs(g).max())
    return {"step": state["v"] / (1 + state.get("restarts", 0))}


def by_coordinates(p, g, state, t, lr, beta):
    x, y = g / np.sqrt((g**2).sum(axis=0) + 1)
    state["size"] = beta * state.get("size", 0.0) + (1 - beta) * np.dot(g, g) ** 0.25
    return {
        "turned": -lr * np.array([x - 0.3 * y, y + 0.3 * x]) * (1 - beta**t) / (1 + state["size"])
    }


def by_a_matrix(p, g, state, t, lr, beta):
    state["G"] = beta * state.get("G", np.eye(2)) + np.outer(g, g) / (1 + g @ g)
    d = state["G"] @ np.clip(g, None, 50) + g @ np.array([[0.3, 0.1], [0.1, 0.2]])
    d[abs(d) < 1e-3] = 0
    return {"step": [-lr * d[0] / 9, -lr * d[1].astype(float) / 9]}


def needs_plain_numbers(p, g, state, t, lr, beta):
    state.setdefault("seen", []).append(g)
    mean = np.mean(state["seen"][-3:], axis=0)
    return {"step": -lr * np.linalg.solve(np.eye(2) + np.outer(mean, mean), g) * math.sqrt(beta)}


@pytest.mark.parametrize(
    "function",
    [normalised, keeps_its_last_point, branches, by_coordinates, by_a_matrix, needs_plain_numbers],
)
@pytest.mark.parametrize("surface", SURFACES[:4])
def test_so_does_a_row_of_an_own_optimizer(function, surface):
    own = descent_lab.optimizer("mine", lr=0.003, beta=0.9)(function)
    task = one_run(surface, own, steps=70).task
    assert_rows_equal_their_runs(task, np.random.default_rng(7), runs=12, checked=12)


@pytest.mark.parametrize(
    "function", [normalised, keeps_its_last_point, by_coordinates, by_a_matrix]
)
def test_an_own_optimizer_steps_a_whole_batch_in_one_call(function):
    calls = []
    own = descent_lab.optimizer("mine", lr=0.01, beta=0.9)(
        lambda *given, **settings: calls.append(0) or function(*given, **settings)
    )
    task = one_run("bowl", own, steps=10).task
    calls.clear()
    descend(task, np.random.default_rng(0).normal(size=(2, 3500)))
    assert len(calls) == 11


def test_a_normalised_step_succeeds_from_every_start_on_the_bowl():
    own = descent_lab.optimizer("mine", lr=0.02, beta=0.9)(normalised)
    (record,) = descent_lab.leaderboard({"surface": "bowl", "optimizers": [own]}).table()
    assert record["success_rate"] == 1


def test_a_hole_counts_even_if_the_run_comes_out_again():
    """Nesterov's gradient is taken elsewhere, so nothing but the loss shows the hole."""
    task = one_run("x^2 + y^2 + 1e-9 sqrt((x - 1)^2 - 0.0004)", "nesterov", (3, 0), lr=0.01).task
    starts = np.array([np.linspace(2, 3, 50), np.zeros(50)])
    batch, runs = descend(task, starts), [trace(task, start) for start in starts.T]
    assert all(np.isfinite(run.f).all() for run in runs)
    assert batch.steps.tolist() == [run.steps for run in runs]
    assert {run.status.key for run in runs} == {"undefined", "minimum"}


def test_a_batch_with_noise_batches_clipping_and_a_schedule_equals_its_rows():
    extras = {
        "noise": 0.1,
        "batch_size": 7,
        "clip": 0.5,
        "schedule": {"name": "cosine", "warmup": 5},
    }
    task = one_run({"data": "exam"}, "adam", steps=70, extras=extras, lr=0.1).task
    batch = descend(task, np.array([[0.0, 1.0], [0.0, -1.0]]))
    alone = trace(task, (1.0, -1.0))
    assert batch.point[:, 1].tolist() == alone.points[-1].tolist()


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_ends_of_every_range_give_finite_paths(name):
    for parameter in OPTIMIZERS[name].parameters:
        for value in (
            {parameter.low, parameter.high, *parameter.useful_range}
            if parameter.is_continuous
            else parameter.choices
        ):
            for surface in ("beale", "saddle", "ackley"):
                run = one_run(surface, name, steps=40, **{parameter.name: value})
                assert np.isfinite([run.x, run.y, run.f]).all()
                assert all(np.isfinite(part).all() for part in run.parts.values()), (
                    parameter.name,
                    value,
                    surface,
                )


def test_noise_is_seeded_gaussian_and_independent_of_other_runs():
    noisy = {"name": "gd", "params": {"lr": 1}, "noise": 0.5}
    scenario = {"surface": {"formula": "0"}, "start": [0, 0], "steps": 4000}
    alone = descent_lab.run(scenario | {"optimizers": [noisy]}).runs[0]
    among = descent_lab.run(scenario | {"optimizers": [noisy | {"name": "adam"}, noisy]}).runs[1]
    reseeded = descent_lab.run(scenario | {"optimizers": [noisy], "seed": 1}).runs[0]
    draws = np.diff(points(alone), axis=0)
    assert (
        draws.std(axis=0) == pytest.approx(0.5, rel=0.05) and abs(np.corrcoef(draws.T)[0, 1]) < 0.05
    )
    assert np.array_equal(alone.x, among.x) and not np.array_equal(alone.x, reseeded.x)
    assert alone.status == "out_of_steps"


def test_one_over_t_starts_after_the_warm_up():
    factors = Schedule("inverse_time", {"decay": 1, "warmup": 2}).factors(6)
    assert factors == pytest.approx([0.5, 1, 1, 1 / 2, 1 / 3, 1 / 4])
