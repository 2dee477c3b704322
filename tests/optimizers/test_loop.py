"""Every method on every surface, alone and in batches."""

from dataclasses import replace

import numpy as np
import pytest

import descent_lab
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.engine.loop import LARGE_BATCH, descend
from descent_lab.optimizers.engine.path import trace
from descent_lab.optimizers.engine.rules import PerCoordinate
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


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize(
    "surface", ["himmelblau", "monkey_saddle", "x^2 + y - ln(y) + |x - 1|", {"data": "sensor"}]
)
def test_a_row_of_a_batch_equals_the_run_alone(name, surface):
    task = one_run(surface, name, steps=100).task
    random = np.random.default_rng(5)
    x, y = random.uniform(0.1, 3, (2, 6)) * [[1, -1, 1, -1, 1, 1], [1] * 6]
    per_row = (
        {"lr": task.settings["lr"] * 10 ** random.uniform(-0.5, 1.5, 6)}
        if OPTIMIZERS[name].defaults.get("lr", 1) is None
        else {}
    )
    batch = descend(replace(task, settings={**task.settings, **per_row}), x, y)
    for row in range(6):
        settings = {**task.settings, **{key: float(values[row]) for key, values in per_row.items()}}
        alone = trace(replace(task, settings=settings), (x[row], y[row]))
        assert (batch.status[row], batch.steps[row]) == (alone.status, alone.steps)
        assert batch.point[:, row].tolist() == [alone.x[-1], alone.y[-1]]
        assert batch.evaluations[:, row].tolist() == alone.evaluations[:, -1].tolist()


@pytest.mark.parametrize(
    "name", [name for name, method in OPTIMIZERS.items() if isinstance(method.rule, PerCoordinate)]
)
@pytest.mark.parametrize("surface", ["beale", "ackley", "x + y", "x^2 / 2 + y - ln(y) + max(x, 1)"])
def test_a_large_batch_equals_a_small_one_to_the_bit(name, surface):
    task = one_run(surface, name, steps=75).task
    x, y, spread = np.random.default_rng(2).uniform(0.1, 1.5, (3, LARGE_BATCH + 500))
    large, small = (
        descend(
            replace(task, settings={**task.settings, "lr": task.settings["lr"] * spread[:count]}),
            x[:count],
            y[:count],
        )
        for count in (None, 200)
    )
    for whole, part in zip(large, small, strict=True):
        np.testing.assert_array_equal(whole[..., :200], part)


def test_a_batch_with_noise_batches_clipping_and_a_schedule_equals_its_rows():
    extras = {
        "noise": 0.1,
        "batch_size": 7,
        "clip": 0.5,
        "schedule": {"name": "cosine", "warmup": 5},
    }
    task = one_run({"data": "exam"}, "adam", steps=70, extras=extras, lr=0.1).task
    batch = descend(task, np.array([0.0, 1.0]), np.array([0.0, -1.0]))
    alone = trace(task, (1.0, -1.0))
    assert batch.point[:, 1].tolist() == [alone.x[-1], alone.y[-1]]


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
