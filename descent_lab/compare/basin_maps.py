"""From every start on a grid: where each optimizer ends, and how long it takes."""

from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from descent_lab.compare.fates import AT_A_MINIMUM, Fates, fates
from descent_lab.compare.study import Comparison, Crew, Study, step_cost, work_of
from descent_lab.export.files import as_cell, csv_bytes
from descent_lab.figures import studies as plots
from descent_lab.figures.marks import line_traces
from descent_lab.figures.style import Figure, as_text
from descent_lab.optimizers.stopping.status import Status, Verdict
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.stationary.census import Census, Kind

LARGEST_SIZE = 1024
MOST_CELLS_IN_PAGE = 8 * LARGEST_SIZE**2
"""Over all runs. The server holds every cell, to answer clicks and downloads."""
COARSE_SIZE = 32
ROWS_PER_CALL = 16384
"""The most whose arrays stay in the processor's cache."""
WORK_PER_CALL = 5e7

MINIMUM_COLOURS = ("#2a7de1", "#12a150", "#e08600", "#a550e6", "#00a3b4", "#e0479e", "#859900")
ON_ITS_WAY = ("still on its way", plots.FAILED)
OTHER_ENDS = dict.fromkeys(Verdict, ON_ITS_WAY) | {
    Verdict.MINIMUM: ("another minimum", "#5b7a99"),
    Verdict.SADDLE: ("a saddle", "#f2cf1d"),
    Verdict.MAXIMUM: ("a maximum", "#9c6b3c"),
    Verdict.UNDECIDED: ("an undecided point", "#cbb98a"),
    Verdict.LEVEL_GROUND: ("level ground", "#e8dcc0"),
    Verdict.BLEW_UP: ("blew up", "#c1272d"),
    Verdict.OVERFLOWED: ("overflowed", "#7f1519"),
    Verdict.ESCAPED: ("escaped downhill", "#4b3f8f"),
    Verdict.HOLE: ("fell into a hole", "#30343b"),
    Verdict.NO_STEP_HELPS: ("stalled", "#7d838c"),
    Verdict.SINGULAR: ("stalled", "#7d838c"),
    Verdict.FROZEN: ("frozen by its schedule", "#9fc3d6"),
    Verdict.LOST: ("lost in rounding", "#5e5247"),
    Verdict.CYCLING: ("cycling", "#d98a72"),
}
COMMON_ENDS = list(dict.fromkeys(OTHER_ENDS.values()))
AT_MINIMUM = ("minimum at", "closing in on", "hovering near")
"""One for each of `AT_A_MINIMUM`."""


class Basins(Comparison):
    """`x`, `y` and each array of `maps[run]` have shape (size, size), with y first."""

    def __init__(self, scenario: Resolved, minima: Census, maps: list[Fates]) -> None:
        super().__init__(scenario)
        self.census, self.maps, self.size = minima, maps, len(maps[0].verdict)
        self.minima = np.array([place[:2] for place in minima.places]).reshape(-1, 2).T
        self.x, self.y = scenario.view.cells(self.size, self.size)
        self.notes = [
            f"{self.size} × {self.size} starts, {scenario.steps:,} steps each. Darker took longer. "
            "Hatched runs are near that minimum without having settled in it."
        ]
        self.ends = COMMON_ENDS.copy()
        for i, (x, y) in enumerate(self.minima.T):
            place = f"{'the line through ' * (i >= len(minima.points))}({x:.3g}, {y:.3g})"
            colour = MINIMUM_COLOURS[i % len(MINIMUM_COLOURS)]
            self.ends += [(f"{words} {place}", colour) for words in AT_MINIMUM]

    @cached_property
    def _codes(self) -> list[Any]:
        """Each cell's place in `ends`."""
        common = np.array([COMMON_ENDS.index(end) for end in OTHER_ENDS.values()])
        at_minimum = np.zeros(len(Verdict), int)
        at_minimum[list(AT_A_MINIMUM)] = len(COMMON_ENDS) + np.arange(len(AT_MINIMUM))
        return [
            np.where(
                m.minimum < 0,
                common[m.verdict],
                at_minimum[m.verdict] + len(AT_MINIMUM) * m.minimum,
            )
            for m in self.maps
        ]

    @cached_property
    def _shares(self) -> Any:
        return (
            np.array(
                [np.bincount(codes.ravel(), minlength=len(self.ends)) for codes in self._codes]
            )
            / self.size**2
        )

    def table(self) -> list[dict[str, Any]]:
        return [
            {
                "label": label,
                "end": self.ends[end][0],
                "share": float(shares[end]),
                "median_steps": float(np.median(run.arrival[codes == end])),
            }
            for label, run, codes, shares in zip(
                self.labels, self.maps, self._codes, self._shares, strict=True
            )
            for end in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        ]

    def cells_csv(self) -> bytes:
        """One row for each start of each run."""
        names, keys = (
            np.array([name for name, _ in self.ends], object),
            np.array([status.key for status in Status], object),
        )
        tables = (
            zip(
                repeat(as_cell(label)),
                *(
                    a.ravel().tolist()
                    for a in (
                        self.x,
                        self.y,
                        keys[run.status],
                        names[codes],
                        run.steps,
                        run.arrival,
                    )
                ),
            )
            for label, run, codes in zip(self.labels, self.maps, self._codes, strict=True)
        )
        return csv_bytes(
            ("label", "x", "y", "status", "end", "steps", "arrival"), chain.from_iterable(tables)
        )

    def panels(self) -> list[Figure]:
        longest = float(np.log10(max(self.scenario.steps, 10)))
        slowness = [
            np.log10(np.maximum(run.arrival, 1), dtype=np.float32) / longest for run in self.maps
        ]
        palette = plots.rgb(*(colour for _, colour in self.ends))
        stripes = (
            np.add.outer(*[np.arange(self.size, dtype=np.int16)] * 2)
            // max(self.size // 100, 1)
            % 4
            == 0
        )
        key = {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "marker": {"color": [0]} | plots.log_colours("steps", 0, longest),
        }
        ends, times = [], []
        for label, run, codes, slow in zip(
            self.labels, self.maps, self._codes, slowness, strict=True
        ):
            pixels, is_unfinished = palette[codes], run.status == Status.OUT_OF_STEPS
            wash = np.where(run.minimum >= 0, 0.75 * (1 - slow), 0)
            wash[is_unfinished & (run.minimum >= 0) & stripes] = 0.8
            pixels += (255 - pixels) * wash[..., None]
            ends.append(self._map(f"{label}: where it ends", pixels))
            pixels = plots.ramp(slow)
            pixels[(run.minimum < 0) & ~np.isin(run.status, (Status.MINIMUM, Status.UNBOUNDED))] = (
                plots.rgb(plots.FAILED)[0]
            )
            times.append(self._map(f"{label}: steps to arrive", pixels, key))
        return [*ends, self._share_bars(), *times]

    def _map(self, title: str, pixels: Any, *more: Any) -> Figure:
        view = self.scenario.view
        marker = {
            "symbol": "star",
            "size": 12 if self.minima.shape[1] < 10 else 6,
            "color": "white",
            "line": {"color": "#1b2430", "width": 1},
        }
        stars = {
            "type": "scatter",
            "mode": "markers",
            "x": [point.x for point in self.census.points],
            "y": [point.y for point in self.census.points],
            "marker": marker,
            "hoverinfo": "skip",
        }
        lines = [trace | {"line": {"color": "white"}} for trace in line_traces(self.census)]
        xaxis, yaxis = (
            plots.axis("", range=list(ends), autorange=False, showgrid=False, constrain="domain")
            for ends in (view[:2], view[2:])
        )
        yaxis["scaleanchor"] = "x" if view.has_equal_units else False
        return plots.panel(
            title, [plots.picture(pixels, view), stars, *lines, *more], xaxis, yaxis, wide=False
        )

    def _share_bars(self) -> Figure:
        places, first = list(range(len(self.maps))), len(COMMON_ENDS)
        order = [
            end
            for end in [*range(first, len(self.ends)), *range(1, first), 0]
            if self._shares[:, end].any()
        ]
        bars = [
            {
                "type": "bar",
                "orientation": "h",
                "name": self.ends[end][0],
                "y": places,
                "x": self._shares[:, end],
                "marker": {
                    "color": self.ends[end][1],
                    "line": {"width": 0},
                    "pattern": {
                        "shape": "/" if end >= first and (end - first) % len(AT_MINIMUM) else "",
                        "fillmode": "overlay",
                        "fgcolor": "white",
                    },
                },
                "showlegend": end < first + 6 * len(AT_MINIMUM),
                "hovertemplate": "%{x:.1%}",
            }
            for end in order
        ]
        names = plots.axis(
            "", tickvals=places, ticktext=list(map(as_text, self.labels)), autorange="reversed"
        )
        return plots.panel(
            "Share of starts",
            bars,
            plots.axis("", tickformat=".0%", range=[0, 1]),
            names,
            barmode="stack",
        )

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved | None:
        if figure == len(self.maps):
            return None
        return self.scenario.but(start=(self.x[tuple(point)], self.y[tuple(point)]))


def _calls(scenario: Resolved, entry: Entry, minima: Census, x: Any, y: Any) -> list[Any]:
    rows = np.clip(WORK_PER_CALL / (scenario.steps * step_cost(scenario, entry)), 64, ROWS_PER_CALL)
    count = int(np.ceil(x.size / rows))
    count += count % 2 if x.size > 4096 else 0
    # Interleaved, so that each call gets its share of the slow starts.
    return [partial(fates, scenario, entry, minima, x[i::count], y[i::count]) for i in range(count)]


def _woven(batches: list[Fates], size: int) -> Fates:
    whole = Fates(*(np.empty(size * size, column.dtype) for column in batches[0]))
    for i, batch in enumerate(batches):
        for column, values in zip(whole, batch, strict=True):
            column[i :: len(batches)] = values
    return Fates(*(column.reshape(size, size) for column in whole))


def _minima(scenario: Resolved) -> Census:
    surface = surface_of(scenario.surface)
    # What is near a minimum goes by the surface's own size, as in a verdict.
    return replace(surface.prover.census(scenario.view).of_kind(Kind.MINIMUM), region=surface.view)


def basins(scenario: Resolved, crew: Crew, size: int = 256) -> Study[Basins]:
    size = check.number("size", size, 2, LARGEST_SIZE, whole=True)
    crew.accept(work_of(scenario, size * size), "size")
    if crew.for_page and size * size * len(scenario.optimizers) > MOST_CELLS_IN_PAGE:
        raise ScenarioError(
            "size",
            f"the page shows up to {MOST_CELLS_IN_PAGE:,} starts over all runs. "
            "Use a smaller size or fewer optimizers, or `descent-lab basins`.",
        )
    minima = yield from crew.do(partial(_minima, scenario))
    for side in [COARSE_SIZE, size] if crew.shows_coarse_first and size > COARSE_SIZE else [size]:
        x, y = (axis.ravel() for axis in scenario.view.cells(side, side))
        calls = [_calls(scenario, entry, minima, x, y) for entry in scenario.optimizers]
        batches = iter((yield from crew.gather(list(chain.from_iterable(calls)))))
        yield Basins(
            scenario, minima, [_woven([next(batches) for _ in own], side) for own in calls]
        )
