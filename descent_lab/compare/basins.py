"""From every start on a grid: where each optimizer ends, and how long it takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from descent_lab.compare.cost import step_cost, work_of
from descent_lab.compare.endpoints import Endpoints, endpoints
from descent_lab.compare.ends import end_codes, end_names
from descent_lab.compare.result import Record, Result
from descent_lab.compare.runner import Progress, Runner
from descent_lab.optimizers.engine.batches import MOST_RUNS
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.census import Census, Kind
from descent_lab.surfaces.view import View

LARGEST_SIZE = 1024
MOST_CELLS_IN_PAGE = 8 * LARGEST_SIZE**2
"""Over all runs. The server holds every cell, to answer clicks and downloads."""
COARSE_SIZE = 32
WORK_PER_CALL = 5e7


@dataclass(frozen=True, eq=False, repr=False)
class Basins(Result):
    """`x`, `y` and each array of `maps[run]` have shape (size, size), with y first."""

    census: Census
    """The minima in the view."""
    x: Floats
    y: Floats
    maps: list[Endpoints]

    @property
    def minima(self) -> Floats:
        """Their x and y, in the order that a map's `minimum` counts them."""
        return np.array([place[:2] for place in self.census.places]).reshape(-1, 2).T

    @cached_property
    def shares(self) -> Floats:
        """Of the starts, with a row for each run and a column for each of `end_names`."""
        count = len(end_names(self.census))
        cells = [np.bincount(end_codes(run).ravel(), minlength=count) for run in self.maps]
        return np.array(cells) / self.x.size

    def table(self) -> list[Record]:
        names = end_names(self.census)
        return [
            {
                "label": label,
                "end": names[end],
                "share": float(shares[end]),
                "median_steps": float(np.median(run.arrival[codes == end])),
            }
            for label, run, codes, shares in zip(
                self.labels, self.maps, map(end_codes, self.maps), self.shares, strict=True
            )
            for end in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        ]


def _calls(
    scenario: Resolved, entry: Entry, minima: Census, x: Floats, y: Floats
) -> list[Callable[[], Endpoints]]:
    rows = np.clip(WORK_PER_CALL / (scenario.steps * step_cost(scenario, entry)), 64, MOST_RUNS)
    count = int(np.ceil(x.size / rows))
    count += count % 2 if x.size > 4096 else 0
    # Interleaved, so that each call gets its share of the slow starts.
    return [
        partial(endpoints, scenario, entry, minima, x[i::count], y[i::count]) for i in range(count)
    ]


def _woven(batches: list[Endpoints], size: int) -> Endpoints:
    whole = Endpoints(*(np.empty(size * size, column.dtype) for column in batches[0]))
    for i, batch in enumerate(batches):
        for column, values in zip(whole, batch, strict=True):
            column[i :: len(batches)] = values
    return Endpoints(*(column.reshape(size, size) for column in whole))


def minima_in(scenario: Resolved, view: View) -> Census:
    surface = surface_of(scenario.surface)
    # What is near a minimum goes by the surface's own size, as in a verdict.
    return replace(surface.prover.census(view).of_kind(Kind.MINIMUM), region=surface.view)


def basins(scenario: Resolved, runner: Runner, size: int) -> Progress[Basins]:
    size = check.number("size", size, 2, LARGEST_SIZE, whole=True)
    runner.admit(scenario, work_of(scenario, size * size), "size")
    if runner.for_page and size * size * len(scenario.optimizers) > MOST_CELLS_IN_PAGE:
        raise ScenarioError(
            "size",
            f"the page shows up to {MOST_CELLS_IN_PAGE:,} starts over all runs. "
            "Use a smaller size or fewer optimizers, or `descent-lab basins`.",
        )
    minima = yield from runner.call(partial(minima_in, scenario, scenario.view))
    for side in [COARSE_SIZE, size] if runner.for_page and size > COARSE_SIZE else [size]:
        x, y = scenario.view.cells(side, side)
        calls = [_calls(scenario, e, minima, x.ravel(), y.ravel()) for e in scenario.optimizers]
        batches = yield from runner.gather_groups(calls)
        note = (
            f"{side} × {side} starts, {scenario.steps:,} steps each. Darker took longer. "
            "A greyed colour is near that minimum without having settled in it."
        )
        yield Basins(scenario, [note], minima, x, y, [_woven(own, side) for own in batches])
