"""Steps to escape a saddle, against the start's distance from its ridge."""

from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare.scores import measure
from descent_lab.compare.study import Comparison, Crew, Study, work_of
from descent_lab.compare.theory import constant_curvatures
from descent_lab.figures import studies as plots
from descent_lab.figures.style import Figure
from descent_lab.optimizers.engine.algebra import spectrum
from descent_lab.optimizers.engine.oracle import hessian_at
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Entry, Resolved, Scenario
from descent_lab.scenario.resolve import resolve, surface_of, task_of
from descent_lab.surfaces.stationary.census import Kind, Point

DISTANCES = 10.0 ** np.arange(-12, 0)
SEEDS = 7
FEWEST_STEPS = 2000
NOISE_SHARE = 1e-3
"""Of the surface's typical slope."""


class Saddles(Comparison):
    """`calm` has shape (runs, distances) and `noisy` (runs, seeds, distances), infinite where the
    run did not escape.
    """

    def __init__(
        self, races: tuple[Resolved, Resolved], starts: Any, calm: Any, noisy: Any, notes: list[str]
    ) -> None:
        super().__init__(races[0])
        self.races, self.starts, self.calm, self.noisy, self.notes = (
            races,
            starts,
            calm,
            noisy,
            notes,
        )
        self.median_seed = np.argsort(noisy, axis=1, kind="stable")[:, SEEDS // 2]
        self.median = np.sort(noisy, axis=1)[:, SEEDS // 2]

    def table(self) -> list[dict[str, Any]]:
        return [
            {
                "label": label,
                "distance": distance,
                "noise": entry.noise,
                "steps_without_noise": _count(calm),
                "median_steps_with_noise": _count(noisy),
            }
            for label, entry, calms, noisies in zip(
                self.labels, self.races[1].optimizers, self.calm, self.median, strict=True
            )
            for distance, calm, noisy in zip(DISTANCES.tolist(), calms, noisies, strict=True)
        ]

    def panels(self) -> list[Figure]:
        longest = max(
            steps[np.isfinite(steps)].max(initial=10) for steps in (self.calm, self.median)
        )
        axes = (
            plots.axis("distance from the ridge", log=True),
            plots.axis("steps to escape", range=[0, 1.08 * longest]),
        )
        return [
            plots.panel(
                title,
                [
                    plots.run_line(run, label, DISTANCES, steps[run])
                    for run, label in enumerate(self.labels)
                ],
                *axes,
                False,
                showlegend=True,
            )
            for title, steps in (
                ("Without noise", self.calm),
                (f"With noise: the median of {SEEDS} seeds", self.median),
            )
        ]

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved:
        offset = int(self.median_seed[trace, point]) if figure else 0
        return self.races[figure].reseeded(offset).but(start=self.starts[:, point])


def _count(steps: float) -> int | None:
    return int(steps) if np.isfinite(steps) else None


def _nearest_saddle(scenario: Resolved) -> Point | None:
    """One that curves down along some axis, so that it has a ridge."""
    surface = surface_of(scenario.surface)
    least = 1e-6 * surface.scale.relief / max(surface.view.size) ** 2
    saddles = [
        m
        for m in surface.census.points
        if m.kind == Kind.SADDLE and spectrum(hessian_at(surface, np.array(m[:2]))).low < -least
    ]
    return min(
        saddles,
        key=lambda m: np.hypot(m.x - scenario.start[0], m.y - scenario.start[1]),
        default=None,
    )


def _escape(scenario: Resolved, entry: Entry, starts: Any) -> Any:
    return measure(task_of(scenario, entry), starts[0], starts[1], scenario.target).to_target


@np.errstate(all="ignore")
def _set_up(scenario: Resolved) -> tuple[Resolved, Resolved, Any, list[str]]:
    labels, notes = labels_of(scenario), []
    if _nearest_saddle(scenario) is None:
        notes.append(
            "This surface has no saddle with a ridge, so these runs are on x² − y², "
            "at rates chosen for it."
        )
        entries = [
            {"name": e.name, "params": {**e.params, "lr": None} if "lr" in e.params else e.params}
            for e in scenario.optimizers
        ]
        scenario = resolve(
            Scenario.from_dict({"surface": "saddle", "optimizers": entries, "seed": scenario.seed})
        )
    surface, saddle = surface_of(scenario.surface), _nearest_saddle(scenario)
    assert saddle is not None
    axes = spectrum(hessian_at(surface, np.array(saddle[:2])))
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


def saddles(scenario: Resolved, crew: Crew) -> Study[Saddles]:
    crew.accept((1 + SEEDS) * work_of(scenario, 1, max(scenario.steps, FEWEST_STEPS)), "steps")
    calm, noisy, starts, notes = yield from crew.do(partial(_set_up, scenario))
    calls = [partial(_escape, calm, entry, starts) for entry in calm.optimizers]
    shaken = [i for i, entry in enumerate(noisy.optimizers) if entry.noise]
    calls += [
        partial(_escape, noisy.reseeded(k), noisy.optimizers[i], starts)
        for i in shaken
        for k in range(SEEDS)
    ]
    steps = np.array((yield from crew.gather(calls)))
    without = steps[: len(calm.optimizers)]
    with_noise = np.repeat(without[:, None], SEEDS, axis=1)
    with_noise[shaken] = steps[len(without) :].reshape(len(shaken), SEEDS, len(DISTANCES))
    yield Saddles((calm, noisy), starts, without, with_noise, notes)
