"""The paths on a contour map."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.figures import levels, terrain
from descent_lab.figures.caption import variable
from descent_lab.figures.looks import looks_of
from descent_lab.figures.paper import sheet
from descent_lab.figures.paper.solid import within_box
from descent_lab.figures.style import Figure, Trace, scale_of
from descent_lab.race.run import Run
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.view import View

TALLEST = 400
LABEL_ROOM = (0.045, 0.03)
MARGIN = {"t": 4, "b": 46}
KEY = {
    "title": {"text": "loss", "side": "right", "font": {"size": 14, "color": sheet.INK}},
    "tickfont": {"size": 12, "color": sheet.INK},
    "outlinewidth": 0.8,
    "outlinecolor": sheet.INK,
    "xpad": 12,
}


def _clear_of(labels: Trace, runs: Sequence[Run], view: View) -> Trace:
    """Without those that a path would cross."""
    places = sheet.shares(view, np.array([labels["x"], labels["y"]]))
    paths = np.hstack([within_box(sheet.shares(view, r.path.T)) for r in runs])
    kept = [
        i
        for i, place in enumerate(places.T)
        if not (abs(paths.T - place) < LABEL_ROOM).all(1).any()
    ]
    font = {"size": 10.5, "color": "#333c48", "shadow": "none"}
    return (
        labels
        | {key: [labels[key][i] for i in kept] for key in ("x", "y", "text")}
        | {"textfont": font}
    )


def _axis(name: str, low: float, high: float) -> dict[str, Any]:
    values = levels.even_values(low, high, 8)
    title = sheet.axis_title(variable(name))
    return sheet.AXIS | levels.ticks(values, values) | {"range": [low, high], "title": title}


def contour_figure(scenario: Resolved, runs: Sequence[Run], view: View) -> Figure:
    surface = surface_of(scenario.surface)
    ground, level_labels, *places = terrain.contour_figure(surface, view, view)["data"]
    ground |= {
        "colorscale": scale_of(sheet.SHADES),
        "line": {"color": sheet.CONTOUR, "width": 0.6, "smoothing": 0},
        "colorbar": ground["colorbar"] | KEY,
        "showlegend": False,
    }
    level_labels = _clear_of(level_labels, runs, view)
    markers, paths = [], []
    for i, (run, look) in enumerate(zip(runs, looks_of(scenario), strict=True)):
        path = np.array([run.x, run.y])
        steps = sheet.marked_steps(sheet.shares(view, path), i, len(runs))
        marker, line = sheet.run_traces(run.label, look, path, path[:, steps])
        markers.append(marker)
        paths.append(line)
    axes = [
        _axis(name, *ends) for name, ends in zip(surface.axes, (view[:2], view[2:]), strict=True)
    ]
    left = 42 + sheet.LETTER * max(map(len, axes[1]["ticktext"]))
    right = 58 + sheet.LETTER * max(map(len, ground["colorbar"]["ticktext"]))
    room = sheet.WIDTH - left - right
    shape = view.size[1] / view.size[0] if surface.view.has_equal_units else 0.75
    shape = float(np.clip(shape, 0.5, 2)) if not view.has_equal_units else shape
    width = min(room, TALLEST / shape)
    spare = (room - width) / 2
    margin = MARGIN | {"l": left + spare, "r": right + spare}
    starts = sheet.start_trace(np.array([run.path[0] for run in runs]).T)
    return sheet.sheet(
        scenario.surface,
        [
            ground,
            level_labels,
            *(place | {"zorder": 3} for place in places),
            starts,
            *markers,
            *paths,
        ],
        {"xaxis": axes[0], "yaxis": axes[1], "margin": margin, "shapes": [sheet.FRAME]},
        width * shape,
    )
