"""How the result depends on one parameter, or on two."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare import theory
from descent_lab.compare.results import plottable
from descent_lab.compare.scores import Scores, joined, measure, sensible_score
from descent_lab.compare.search import axis_of
from descent_lab.compare.study import Comparison, Crew, Study, with_params, work_of
from descent_lab.figures import studies as plots
from descent_lab.figures.style import Figure
from descent_lab.optimizers.engine.oracle import Conditions
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved, Scenario
from descent_lab.scenario.resolve import surface_of, task_of

LARGEST_SIZE = 256
COARSE_SIZE = 20
ROWS_PER_CALL = 4096

Grid = dict[str, Any]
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


class Sweep(Comparison):
    """`grids` and `scores` are keyed by the run's place in the scenario."""

    def __init__(
        self,
        scenario: Resolved,
        score: str,
        grids: dict[int, Grid],
        scores: dict[int, Scores],
        notes: list[str],
    ) -> None:
        super().__init__(scenario)
        self.score, self.grids, self.scores = score, grids, scores
        self.names = list(next(iter(grids.values())))
        self.notes = [
            *notes,
            "Blank means that the run blew up"
            + (" or never reached the target." if score == "steps" else "."),
        ]
        if skipped := [label for i, label in enumerate(self.labels) if i not in grids]:
            self.notes.append(
                f"Left out for having no {' and '.join(self.names)}: {', '.join(skipped)}."
            )

    def table(self) -> list[dict[str, Any]]:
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

    def _axis(self, run: int, name: str) -> dict[str, Any]:
        is_log = self.scenario.optimizers[run].optimizer.parameter(name).kind == "log"
        return plots.axis("learning rate" if name == "lr" else name, log=is_log)

    def panels(self) -> list[Figure]:
        shown = {
            run: plottable(self.scenario, scores, self.score) for run, scores in self.scores.items()
        }
        first = next(iter(shown))
        title = shown[first][1]
        if len(self.names) == 1:
            lines = [
                plots.run_line(run, self.labels[run], self.grids[run][self.names[0]], values, 5)
                for run, (values, _) in shown.items()
            ]
            return [
                plots.panel(
                    "Lower is better, and a wide dip is easy to tune",
                    lines,
                    self._axis(first, self.names[0]),
                    plots.axis(title, log=True),
                )
            ]
        logs = {run: plots.gaps(np.log10(values)) for run, (values, _) in shown.items()}
        known = np.concatenate([values[np.isfinite(values)] for values in logs.values()])
        colours = plots.log_colours(
            title, *((float(known.min()), float(known.max())) if known.size else (0, 1))
        )
        return [self._map(run, values, colours) for run, values in logs.items()]

    def _map(self, run: int, logs: Any, colours: dict[str, Any]) -> Figure:
        x, y = self.grids[run].values()
        hover = f"{self.names[0]} %{{x:.4g}}, {self.names[1]} %{{y:.4g}}<extra></extra>"
        cells = {
            "type": "heatmap",
            "x": x,
            "y": y,
            "z": logs.reshape(len(y), len(x)),
            "coloraxis": "coloraxis",
            "hovertemplate": hover,
        }
        lines = self._theory(run)
        axes = [self._axis(run, name) | {"showgrid": False} for name in self.names]
        for axis, values in zip(axes, (x, y), strict=True):
            axis["range"] = (np.log10 if axis.get("type") == "log" else np.array)(
                values[[0, -1]]
            ).tolist()
        return plots.panel(
            self.labels[run],
            [cells, *lines],
            axes[0],
            axes[1],
            len(self.grids) == 1,
            coloraxis=colours,
            showlegend=bool(lines),
        )

    def _theory(self, run: int) -> list[dict[str, Any]]:
        entry, curvatures = (
            self.scenario.optimizers[run],
            theory.constant_curvatures(surface_of(self.scenario.surface)),
        )
        is_plain = task_of(self.scenario, entry).conditions == Conditions(self.scenario.seed)
        if not (
            set(self.names) == {"lr", "momentum"} and is_plain and curvatures and curvatures[0] > 0
        ):
            return []
        momentum = np.linspace(0, 1, 60)
        boundary = {
            "lr": theory.largest_stable_rate(entry.name, momentum, curvatures[1]),
            "momentum": momentum,
        }
        best = dict(
            zip(
                ("lr", "momentum"),
                theory.best_rate_and_momentum(entry.name, *curvatures),
                strict=True,
            )
        )
        x, y = self.names
        marker = {
            "symbol": "star",
            "size": 15,
            "color": "#e5383b",
            "line": {"color": "white", "width": 1},
        }
        star = {
            "type": "scatter",
            "mode": "markers",
            "name": "theory's optimum",
            "x": [best[x]],
            "y": [best[y]],
            "marker": marker,
        }
        return [
            plots.theory_line(
                "theory's stability limit", boundary[x], boundary[y], colour="#e5383b"
            ),
            star,
        ]

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved:
        run = list(self.grids)[figure if len(self.names) == 2 else trace]
        if len(self.names) == 2 and trace:
            star = self._theory(run)[1]
            return with_params(
                self.scenario, run, dict(zip(self.names, star["x"] + star["y"], strict=True))
            )
        places = point[::-1] if len(self.names) == 2 else [point]
        chosen = {
            name: float(values[i])
            for (name, values), i in zip(self.grids[run].items(), places, strict=True)
        }
        return with_params(self.scenario, run, chosen)


def _values(scenario: Resolved, entry: Entry, name: str, size: int) -> Any:
    axis = axis_of(scenario, entry, name)
    if axis.parameter.kind == "near_one":
        return np.round(np.linspace(0, 0.99, size), 4)
    return axis._replace(low=10 * axis.low if name == "lr" else axis.low).value_at(
        np.linspace(0, 1, size)
    )


def _grids(
    scenario: Resolved, runs: dict[int, Entry], names: list[str], size: int
) -> dict[int, Grid]:
    return {
        i: {name: _values(scenario, entry, name, size) for name in names}
        for i, entry in runs.items()
    }


def _measure(scenario: Resolved, entry: Entry, settings: Grid) -> Scores:
    task = task_of(scenario, entry)
    return measure(
        replace(task, settings={**entry.params, **settings}), *scenario.start, scenario.target
    )


def sweep(
    scenario: Resolved,
    crew: Crew,
    x: str = "lr",
    y: str | None = None,
    size: int = 64,
    score: str = "loss",
) -> Study[Sweep]:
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
    crew.accept(work_of(scenario.but(optimizers=list(runs.values())), size ** len(names)), "size")
    score, notes = yield from crew.do(partial(sensible_score, scenario, score))
    for side in (
        [COARSE_SIZE, size] if crew.shows_coarse_first and y and size > COARSE_SIZE else [size]
    ):
        grids = yield from crew.do(partial(_grids, scenario, runs, names, side))
        firsts = range(0, side ** len(names), ROWS_PER_CALL)
        batches = yield from crew.gather(
            [
                partial(
                    _measure,
                    scenario,
                    runs[i],
                    {
                        name: values[first : first + ROWS_PER_CALL]
                        for name, values in _cells(grid).items()
                    },
                )
                for i, grid in grids.items()
                for first in firsts
            ]
        )
        scores = {
            run: joined(batches[k * len(firsts) : (k + 1) * len(firsts)])
            for k, run in enumerate(grids)
        }
        yield Sweep(scenario, score, grids, scores, notes)
