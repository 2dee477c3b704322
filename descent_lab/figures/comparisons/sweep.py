"""The score against one parameter, or as a map over two."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.compare import theory
from descent_lab.compare.result import with_params
from descent_lab.compare.sweep import Sweep
from descent_lab.figures.comparisons import plots
from descent_lab.figures.comparisons.scores import plottable
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure, Trace
from descent_lab.scenario.model import Resolved
from descent_lab.surfaces.arrays import Floats


def panels(result: Sweep) -> list[Figure]:
    shown = {
        run: plottable(result.scenario, scores, result.score)
        for run, scores in result.scores.items()
    }
    _, title = next(iter(shown.values()))
    if len(result.names) == 1:
        lines = [
            plots.run_line(
                looks_of(result.scenario)[run],
                result.labels[run],
                result.grids[run][result.names[0]],
                values,
                5,
            )
            for run, (values, _) in shown.items()
        ]
        return [
            plots.panel(
                "Lower is better, and a wide dip is easy to tune",
                lines,
                _axis(result, list(shown), result.names[0]),
                plots.axis(title, log=True),
            )
        ]
    logs = {run: plots.gaps(np.log10(values)) for run, (values, _) in shown.items()}
    known = np.concatenate([values[np.isfinite(values)] for values in logs.values()])
    colours = plots.log_colours(
        title, *((float(known.min()), float(known.max())) if known.size else (0, 1))
    )
    return [_map(result, run, values, colours) for run, values in logs.items()]


def _axis(result: Sweep, runs: list[int], name: str) -> plots.Axis:
    title = "learning rate" if name == "lr" else name
    kinds = {result.scenario.optimizers[run].optimizer.parameter(name).kind for run in runs}
    values = np.unique([result.grids[run][name] for run in runs])
    is_log = kinds == {"log"} and values[0] >= 0
    if is_log and values[0] == 0:  # As names, the values keep their spacing and 0 has a place.
        return plots.axis(title, type="category", categoryarray=values.tolist(), nticks=8)
    return plots.axis(title, log=is_log)


def _map(result: Sweep, run: int, logs: Floats, colours: dict[str, Any]) -> Figure:
    x, y = result.grids[run].values()
    hover = f"{result.names[0]} %{{x:.4g}}, {result.names[1]} %{{y:.4g}}<extra></extra>"
    cells = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": logs.reshape(len(y), len(x)),
        "coloraxis": "coloraxis",
        "hovertemplate": hover,
    }
    lines = _theory(result, run)
    axes = [_axis(result, [run], name) | {"showgrid": False} for name in result.names]
    for axis, values in zip(axes, (x, y), strict=True):
        if axis.get("type") != "category":
            ends = values[[0, -1]]
            axis["range"] = (np.log10(ends) if axis.get("type") == "log" else ends).tolist()
    return plots.panel(
        result.labels[run],
        [cells, *lines],
        axes[0],
        axes[1],
        len(result.grids) == 1,
        coloraxis=colours,
        showlegend=bool(lines),
    )


def _theory(result: Sweep, run: int) -> list[Trace]:
    if not (curvatures := result.curvatures_for_theory(run)):
        return []
    entry = result.scenario.optimizers[run]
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
    x, y = result.names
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
        plots.theory_line("theory's stability limit", boundary[x], boundary[y], colour="#e5383b"),
        star,
    ]


def race_at(result: Sweep, figure: int, trace: int, point: int | Sequence[int]) -> Resolved:
    run = list(result.grids)[figure if len(result.names) == 2 else trace]
    if len(result.names) == 2 and trace:
        star = _theory(result, run)[1]
        return with_params(
            result.scenario, run, dict(zip(result.names, star["x"] + star["y"], strict=True))
        )
    places = point[::-1] if isinstance(point, Sequence) else [point]
    chosen = {
        name: float(values[i])
        for (name, values), i in zip(result.grids[run].items(), places, strict=True)
    }
    return with_params(result.scenario, run, chosen)
