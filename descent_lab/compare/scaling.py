"""Steps against the ravine's condition number, with each method tuned at each point."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare.scores import measure
from descent_lab.compare.search import best_settings
from descent_lab.compare.study import Comparison, Crew, Study, with_params, work_of
from descent_lab.figures import studies as plots
from descent_lab.figures.style import Figure
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Entry, NamedSurface, Resolved, Scenario
from descent_lab.scenario.resolve import resolve, task_of

CONDITIONS = (3, 10, 30, 100, 300, 1000)
STEPS = 8000
TARGET = 1e-6
TURNED = 30
SPREADS = (0.07, 0.03, 0.01)


class Ravines(Comparison):
    """`steps` has a row for each condition number and a column for each run."""

    def __init__(self, scenario: Resolved, races: list[Resolved], steps: Any) -> None:
        super().__init__(scenario)
        self.races, self.steps, self.conditions = (
            races,
            steps,
            np.array(CONDITIONS[: len(races)], dtype=float),
        )
        angle = dict(races[0].surface)["params"]["angle"]
        self.notes = [
            f"The ravine turned by {angle:g}°, down to a loss of {TARGET:g} within "
            f"{STEPS:,} steps. "
            "Noise, batches, clipping and schedules are left out. Slopes are fitted from k = 30 up."
        ]

    def slope(self, run: int) -> float | None:
        usable = np.isfinite(self.steps[:, run]) & (self.conditions >= 30)
        if usable.sum() < 2:
            return None
        return float(
            np.polyfit(np.log(self.conditions[usable]), np.log(self.steps[usable, run]), 1)[0]
        )

    def table(self) -> list[dict[str, Any]]:
        return [
            {
                "label": label,
                "condition": int(k),
                "steps_to_target": int(steps) if np.isfinite(steps) else None,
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

    def panels(self) -> list[Figure]:
        lines = [
            plots.run_line(
                run,
                label if (slope := self.slope(run)) is None else f"{label} (slope {slope + 0:.2f})",
                self.conditions,
                self.steps[:, run],
            )
            for run, label in enumerate(self.labels)
        ]
        k = np.array([CONDITIONS[0], CONDITIONS[-1]], dtype=float)
        guides = [
            plots.theory_line("k: theory for descent", k, 9 * k),
            plots.theory_line("√k: theory for momentum", k, 2.2 * np.sqrt(k), "dot"),
        ]
        xaxis = plots.axis("condition number k", log=True, tickvals=CONDITIONS)
        return [
            plots.panel(
                "The cost of a narrower ravine",
                lines + guides,
                xaxis,
                plots.axis("steps, at the best settings", log=True, dtick=1),
            )
        ]

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved:
        return self.races[int(point)]


def _ravine(scenario: Resolved, condition: int) -> Resolved:
    spec = scenario.surface
    angle = (
        spec.params["angle"] if isinstance(spec, NamedSurface) and spec.name == "ravine" else TURNED
    )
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
    """The best settings and their steps. The first to touch the target mostly stays there, which
    one run can confirm. Only otherwise must every trial be run to its end.
    """
    guess = best_settings(race, entry, "steps", True, SPREADS)
    settings, steps = guess.trials[guess.best], guess.scores.to_target[guess.best]
    task = replace(task_of(race, entry), settings={**entry.params, **settings})
    if np.isinf(steps) or measure(task, *race.start, TARGET).to_target[0] == steps:
        return settings, steps
    tuned = best_settings(race, entry, "steps", False, SPREADS)
    return tuned.trials[tuned.best], tuned.scores.to_target[tuned.best]


def ravines(scenario: Resolved, crew: Crew) -> Study[Ravines]:
    races, steps = [], []
    for condition in CONDITIONS:
        race = yield from crew.do(partial(_ravine, scenario, condition))
        crew.accept(work_of(race, 1) * len(CONDITIONS), "optimizers")
        results = yield from crew.gather(
            [partial(_quickest, race, entry) for entry in race.optimizers]
        )
        for run, (settings, _) in enumerate(results):
            race = with_params(race, run, settings)
        races.append(race)
        steps.append([count for _, count in results])
        yield Ravines(scenario, list(races), np.array(steps))
