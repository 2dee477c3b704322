"""Steps to escape a saddle, against the start's distance from its ridge."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from descent_lab.compare.cost import work_of
from descent_lab.compare.result import Record, Result, as_count
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import measure
from descent_lab.compare.theory import constant_curvatures, principal_axes
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Entry, Resolved, Scenario
from descent_lab.scenario.resolve import resolve, surface_of, task_of
from descent_lab.surfaces.arrays import Floats, Integers
from descent_lab.surfaces.stationary.census import Kind, Point

DISTANCES = 10.0 ** np.arange(-12, 0)
SEEDS = 7
FEWEST_STEPS = 2000
NOISE_SHARE = 1e-3
"""Of the surface's typical slope."""


@dataclass(frozen=True, eq=False, repr=False)
class Saddles(Result):
    """`calm` has shape (runs, distances) and `noisy` (runs, seeds, distances), infinite where the
    run did not escape.
    """

    with_noise: Resolved
    """`scenario` is the race without it."""
    starts: Floats
    calm: Floats
    noisy: Floats

    @property
    def median(self) -> Floats:
        return np.sort(self.noisy, axis=1)[:, SEEDS // 2]

    @property
    def median_seed(self) -> Integers:
        return np.argsort(self.noisy, axis=1, kind="stable")[:, SEEDS // 2]

    def table(self) -> list[Record]:
        return [
            {
                "label": label,
                "distance": distance,
                "noise": entry.noise,
                "steps_without_noise": as_count(calm),
                "median_steps_with_noise": as_count(noisy),
            }
            for label, entry, calms, noisies in zip(
                self.labels, self.with_noise.optimizers, self.calm, self.median, strict=True
            )
            for distance, calm, noisy in zip(DISTANCES.tolist(), calms, noisies, strict=True)
        ]


def _nearest_saddle(scenario: Resolved) -> Point | None:
    """One that curves down along some axis, so that it has a ridge."""
    surface = surface_of(scenario.surface)
    least = 1e-6 * surface.scale.relief / max(surface.view.size) ** 2
    saddles = [
        m
        for m in surface.census.points
        if m.kind == Kind.SADDLE and principal_axes(surface, m.x, m.y).low < -least
    ]
    return min(
        saddles,
        key=lambda m: np.hypot(m.x - scenario.start[0], m.y - scenario.start[1]),
        default=None,
    )


def _escape(scenario: Resolved, entry: Entry, starts: Floats) -> Floats:
    return measure(task_of(scenario, entry), starts, scenario.target).to_target


@np.errstate(all="ignore")
def _set_up(scenario: Resolved) -> tuple[Resolved, Resolved, Floats, list[str]]:
    labels, notes = labels_of(scenario), []
    if _nearest_saddle(scenario) is None:
        notes.append(
            "This surface has no saddle with a ridge, so these runs are on x² − y², "
            "at rates chosen for it."
        )
        entries = [
            {
                "name": e.optimizer,
                "params": {**e.params, "lr": None} if "lr" in e.params else e.params,
            }
            for e in scenario.optimizers
        ]
        scenario = resolve(
            Scenario.from_dict({"surface": "saddle", "optimizers": entries, "seed": scenario.seed})
        )
    surface, saddle = surface_of(scenario.surface), _nearest_saddle(scenario)
    assert saddle is not None
    axes = principal_axes(surface, saddle.x, saddle.y)
    # Only a quadratic's ridge is straight. Elsewhere, only the saddle is known to be on it.
    on_ridge = np.array(saddle[:2]) - (
        0.35 * min(surface.view.size) * axes.high_axis if constant_curvatures(surface) else 0
    )
    below = [saddle.f - m.f for m in surface.census.of_kind(Kind.MINIMUM).places if m.f < saddle.f]
    target = saddle.f - min(
        0.1 * surface.scale.relief,
        0.5 * min(below, default=np.inf),
        -0.02 * axes.low * min(surface.view.size) ** 2,
    )
    noise = float(f"{NOISE_SHARE * surface.scale.slope:.1g}")
    notes.append(
        f"Escaping the saddle at ({saddle.x:.3g}, "
        f"{saddle.y:.3g}) means falling to a loss of {target:.4g}. "
        f"Noise is each run's own, or {noise:g}; methods that need exact gradients get none. "
        "A missing point never escaped."
    )
    calm = [
        dict(e) | {"label": label, "noise": 0, "batch_size": None}
        for e, label in zip(scenario.optimizers, labels, strict=True)
    ]
    noisy = [
        entry | {"noise": 0 if e.optimizer.needs_exact_gradient else e.noise or noise}
        for entry, e in zip(calm, scenario.optimizers, strict=True)
    ]
    base = scenario.but(target=target, steps=max(scenario.steps, FEWEST_STEPS))
    return (
        base.but(optimizers=calm),
        base.but(optimizers=noisy),
        on_ridge[:, None] + axes.low_axis[:, None] * DISTANCES,
        notes,
    )


def saddles(scenario: Resolved, runner: Runner) -> Progress[Saddles]:
    runner.admit(
        scenario, (1 + SEEDS) * work_of(scenario, 1, max(scenario.steps, FEWEST_STEPS)), "steps"
    )
    calm, noisy, starts, notes = yield from runner.call(partial(_set_up, scenario))
    calls = [
        [partial(_escape, calm, quiet, starts)]
        + [partial(_escape, noisy.reseeded(k), entry, starts) for k in range(SEEDS) if entry.noise]
        for quiet, entry in zip(calm.optimizers, noisy.optimizers, strict=True)
    ]
    steps = yield from runner.gather_groups(calls)
    without = np.array([own[0] for own in steps])
    with_noise = np.array([own[1:] or own * SEEDS for own in steps])
    yield Saddles(calm, notes, noisy, starts, without, with_noise)
