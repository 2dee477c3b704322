"""Steps against the ravine's condition number, with each method tuned at each point."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare.cost import work_of
from descent_lab.compare.result import Record, Result, as_count, with_params
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import measure
from descent_lab.compare.search import best_settings
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Entry, NamedSurface, Resolved, Scenario
from descent_lab.scenario.resolve import resolve, task_of
from descent_lab.surfaces.arrays import Floats

CONDITIONS = (3, 10, 30, 100, 300, 1000)
STEPS = 8000
TARGET = 1e-6
TURNED = 30
SPREADS = (0.07, 0.03, 0.01)


@dataclass(frozen=True, eq=False, repr=False)
class Ravines(Result):
    """`steps` has a row for each condition number and a column for each run."""

    races: list[Resolved]
    """The tuned race at each condition number."""
    steps: Floats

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


def _ravine(scenario: Resolved, condition: int) -> Resolved:
    angle = _angle(scenario)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    entries = [
        {"name": entry.optimizer, "label": label, "params": entry.params}
        for entry, label in zip(scenario.optimizers, labels_of(scenario), strict=True)
    ]
    # The same place on the ravine's wall, however the ravine is turned.
    start = (-3.5 * cos + sin, 3.5 * sin + cos)
    surface = {"name": "ravine", "params": {"condition": condition, "angle": angle}}
    return resolve(
        Scenario.from_dict(
            {
                "surface": surface,
                "start": start,
                "steps": STEPS,
                "target": TARGET,
                "optimizers": entries,
            }
        )
    )


def _quickest(race: Resolved, entry: Entry) -> tuple[dict[str, Any], float]:
    """The best settings and their steps. The winner of short trials mostly stays at the target,
    which one run can confirm. Only otherwise must every trial be run to its end.
    """
    guess = best_settings(race, entry, "steps", True, SPREADS)
    settings, steps = guess.trials[guess.best], guess.scores.to_target[guess.best]
    task = replace(task_of(race, entry), settings={**entry.params, **settings})
    if measure(task, race.start, TARGET).to_target[0] == steps:
        return settings, steps
    tuned = best_settings(race, entry, "steps", False, SPREADS)
    return tuned.trials[tuned.best], tuned.scores.to_target[tuned.best]


def ravines(scenario: Resolved, runner: Runner) -> Progress[Ravines]:
    note = (
        f"The ravine turned by {_angle(scenario):g}°, down to a loss of {TARGET:g} within "
        f"{STEPS:,} steps. Noise, batches, clipping and schedules are left out. "
        "Slopes are fitted from k = 30 up."
    )
    races, steps = [], []
    for condition in CONDITIONS:
        race = yield from runner.call(partial(_ravine, scenario, condition))
        runner.admit(race, work_of(race, 1) * len(CONDITIONS), "optimizers")
        results = yield from runner.gather(
            [partial(_quickest, race, entry) for entry in race.optimizers]
        )
        for run, (settings, _) in enumerate(results):
            race = with_params(race, run, settings)
        races.append(race)
        steps.append([count for _, count in results])
        yield Ravines(scenario, [note], list(races), np.array(steps))
