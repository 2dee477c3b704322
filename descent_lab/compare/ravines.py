"""Steps against the ravine's condition number, with each method tuned at each point."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from descent_lab.compare.cost import work_of
from descent_lab.compare.result import Record, Result, as_count, with_params
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import measure
from descent_lab.compare.search import Trial, best_settings
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Entry, NamedSurface, Resolved, Scenario
from descent_lab.scenario.resolve import resolve, task_of
from descent_lab.surfaces.arrays import Floats

CONDITIONS = (3, 10, 30, 100, 300, 1000)
STEPS = 8000
TARGET = 1e-6
TURNED = 30
STARTS = ((-3.5, 1.0), (2.3, 0.45), (-1.6, -1.3), (3.1, -0.7))
"""Along the ravine and across it. From one start, some rate hits the minimum by luck."""
SPREADS = (0.07, 0.03, 0.01)


@dataclass(frozen=True, eq=False, repr=False)
class Ravines(Result):
    """`steps` has a row for each condition number and a column for each run."""

    races: list[Resolved]
    """The tuned race at each condition number."""
    steps: Floats
    """From the slowest start."""
    starts: Floats
    """That start, with x and y along a third axis."""

    @property
    def conditions(self) -> Floats:
        return np.array(CONDITIONS[: len(self.races)], dtype=float)

    def slope(self, run: int) -> float | None:
        usable = np.isfinite(self.steps[:, run]) & (self.conditions >= 30)
        if usable.sum() < 2:
            return None
        return float(
            np.polyfit(np.log(self.conditions[usable]), np.log(self.steps[usable, run]), 1)[0]
        )

    def table(self) -> list[Record]:
        return [
            {
                "label": label,
                "condition": int(k),
                "steps_to_target": as_count(steps),
                "slope": self.slope(run),
                **{
                    name: value
                    for name, value in race.optimizers[run].params.items()
                    if name != "candidates"
                },
            }
            for run, label in enumerate(self.labels)
            for k, steps, race in zip(self.conditions, self.steps[:, run], self.races, strict=True)
        ]


def _angle(scenario: Resolved) -> float:
    spec = scenario.surface
    is_ravine = isinstance(spec, NamedSurface) and spec.name == "ravine"
    return float(dict(spec)["params"]["angle"]) if is_ravine else TURNED


def _starts(angle: float) -> Floats:
    """The same places on the ravine's walls, however it is turned."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    along, across = np.transpose(STARTS)
    return np.array([along * cos + across * sin, across * cos - along * sin])


def _ravine(scenario: Resolved, condition: int) -> Resolved:
    angle = _angle(scenario)
    entries = [
        {"name": entry.optimizer, "label": label, "params": entry.params}
        for entry, label in zip(scenario.optimizers, labels_of(scenario), strict=True)
    ]
    surface = {"name": "ravine", "params": {"condition": condition, "angle": angle}}
    return resolve(
        Scenario.from_dict(
            {
                "surface": surface,
                "start": _starts(angle)[:, 0],
                "steps": STEPS,
                "target": TARGET,
                "optimizers": entries,
            }
        )
    )


def _quickest(race: Resolved, entry: Entry) -> tuple[Trial, float, Floats]:
    """The best settings, and their slowest start with its steps."""
    starts = _starts(_angle(race))
    search = best_settings(race, entry, "steps", True, SPREADS, starts)
    if np.isinf(search.scores.to_target[search.best]):  # The quickest all left the target again.
        search = best_settings(race, entry, "steps", False, SPREADS, starts)
    settings = search.trials[search.best]
    task = replace(task_of(race, entry), settings={**entry.params, **settings})
    steps = measure(task, starts, TARGET).to_target
    return settings, steps.max(), starts[:, steps.argmax()]


def ravines(scenario: Resolved, runner: Runner) -> Progress[Ravines]:
    note = (
        f"The ravine turned by {_angle(scenario):g}°, down to a loss of {TARGET:g} within "
        f"{STEPS:,} steps, from the slowest of {len(STARTS)} starts. "
        "Noise, batches, clipping and schedules are left out. Slopes are fitted from k = 30 up."
    )
    races, steps, starts = [], [], []
    for condition in CONDITIONS:
        race = yield from runner.call(partial(_ravine, scenario, condition))
        runner.admit(race, work_of(race, 1) * len(CONDITIONS), "optimizers")
        results = yield from runner.gather(
            [partial(_quickest, race, entry) for entry in race.optimizers]
        )
        for run, (settings, _, _) in enumerate(results):
            race = with_params(race, run, settings)
        races.append(race)
        steps.append([count for _, count, _ in results])
        starts.append([start for _, _, start in results])
        yield Ravines(scenario, [note], list(races), np.array(steps), np.array(starts))
