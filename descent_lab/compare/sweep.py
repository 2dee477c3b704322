"""How the result depends on one parameter, or on two."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from descent_lab.compare import theory
from descent_lab.compare.cost import work_of
from descent_lab.compare.ranges import swept_range
from descent_lab.compare.result import Record, Result
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import Scores, joined, measure, sensible_score
from descent_lab.optimizers.task import Conditions
from descent_lab.race.run import labels_of
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved, Scenario
from descent_lab.scenario.resolve import surface_of, task_of
from descent_lab.surfaces.arrays import Floats

LARGEST_SIZE = 256
COARSE_SIZE = 20
ROWS_PER_CALL = 4096

Grid = dict[str, Floats]
"""The values of each swept parameter."""


def sweepable(scenario: Scenario) -> list[str]:
    return list(
        dict.fromkeys(
            p.name
            for entry in scenario.optimizers
            for p in entry.optimizer.parameters
            if p.is_continuous
        )
    )


def _cells(grid: Grid) -> Grid:
    return {
        name: values.ravel() for name, values in zip(grid, np.meshgrid(*grid.values()), strict=True)
    }


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """`grids` and `scores` are keyed by the run's place in the scenario."""

    score: str
    grids: dict[int, Grid]
    scores: dict[int, Scores]

    @property
    def names(self) -> list[str]:
        return list(next(iter(self.grids.values())))

    def curvatures_for_theory(self, run: int) -> tuple[float, float] | None:
        """The least and greatest, if this is plain momentum's map on a convex quadratic."""
        conditions = task_of(self.scenario, self.scenario.optimizers[run]).conditions
        if set(self.names) != {"lr", "momentum"} or conditions != Conditions(self.scenario.seed):
            return None
        curvatures = theory.constant_curvatures(surface_of(self.scenario.surface))
        return curvatures if curvatures and curvatures[0] > 0 else None

    def table(self) -> list[Record]:
        return [
            {
                "label": self.labels[run],
                **dict(zip(grid, cell, strict=True)),
                **self.scores[run].record(i),
            }
            for run, grid in self.grids.items()
            for i, cell in enumerate(
                zip(*(values.tolist() for values in _cells(grid).values()), strict=True)
            )
        ]


def _values(scenario: Resolved, entry: Entry, name: str, size: int) -> Floats:
    span = swept_range(scenario, entry, entry.optimizer.parameter(name))
    return span.values_at(np.linspace(0, 1, size))


def _grids(
    scenario: Resolved, runs: dict[int, Entry], names: list[str], size: int
) -> dict[int, Grid]:
    return {
        i: {name: _values(scenario, entry, name, size) for name in names}
        for i, entry in runs.items()
    }


def _in_parts(cells: Grid) -> list[Grid]:
    return [
        {name: values[first : first + ROWS_PER_CALL] for name, values in cells.items()}
        for first in range(0, max(map(len, cells.values())), ROWS_PER_CALL)
    ]


def _measure(scenario: Resolved, entry: Entry, settings: Grid) -> Scores:
    task = task_of(scenario, entry)
    return measure(
        replace(task, settings={**entry.params, **settings}), scenario.start, scenario.target
    )


def sweep(
    scenario: Resolved, runner: Runner, x: str, y: str | None, size: int, score: str
) -> Progress[Sweep]:
    size = check.number("size", size, 2, LARGEST_SIZE, whole=True)
    names = [
        check.known_name(
            axis, name, sweepable(scenario), "a continuous parameter of these optimizers"
        )
        for axis, name in (("x", x), ("y", y))
        if name
    ]
    runs = {
        i: entry for i, entry in enumerate(scenario.optimizers) if set(names) <= entry.params.keys()
    }
    if not runs or len(set(names)) < len(names):
        raise ScenarioError(
            "y", f"must differ from x, and one optimizer must have both {x} and {y}."
        )
    runner.admit(
        scenario, work_of(scenario.but(optimizers=list(runs.values())), size ** len(names)), "size"
    )
    score, notes = yield from runner.call(partial(sensible_score, scenario, score))
    missed = " or never reached the target" if score == "steps" else ""
    notes.append(f"Blank means that the run blew up{missed}.")
    if skipped := [label for i, label in enumerate(labels_of(scenario)) if i not in runs]:
        notes.append(f"Left out for having no {' and '.join(names)}: {', '.join(skipped)}.")
    for side in [COARSE_SIZE, size] if runner.for_page and y and size > COARSE_SIZE else [size]:
        grids = yield from runner.call(partial(_grids, scenario, runs, names, side))
        batches = yield from runner.gather_groups(
            [
                [partial(_measure, scenario, runs[i], part) for part in _in_parts(_cells(grid))]
                for i, grid in grids.items()
            ]
        )
        scores = dict(zip(grids, map(joined, batches), strict=True))
        yield Sweep(scenario, notes, score, grids, scores)
