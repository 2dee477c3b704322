"""The surface as a contour map and as a 3D landscape."""

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from descent_lab.figures.marks import line_traces, point_traces
from descent_lab.figures.relief import Relief
from descent_lab.figures.style import Figure
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View, tidy

LEVELS = 18
_latest_relief: WeakKeyDictionary[Surface, tuple[View, Relief]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def _relief(surface: Surface, view: View, median_height: float) -> Relief:
    floors = [place.f for place in surface.prover.census(view).of_kind(Kind.MINIMUM).places]
    return Relief.fitted(
        surface.value(*view.cells(48, 48)), median_height, min(floors, default=np.inf)
    )


def _heights(
    surface: Surface, relief: Relief, x: Floats, y: Floats, spill: float
) -> NDArray[np.float32]:
    with np.errstate(all="ignore"):
        return np.clip(relief.height(surface.value(x, y)), -spill, 1 + spill).astype(np.float32)


def contour_figure(surface: Surface, view: View, sampled: View) -> Figure:
    """Levels suit `view`. The grid covers `sampled`, which leaves room for a pane's own shape."""
    shape = sampled.size[0] / sampled.size[1] if surface.view.has_equal_units else 1.5
    cells = 21_000 if surface.cost < 100 else 5_000
    rows = int(np.clip(np.sqrt(cells / shape), 40, 250))
    x, y = sampled.grid(cells // rows, rows)
    contour = {
        "type": "contour",
        "x": x[0],
        "y": y[:, 0],
        "z": _heights(surface, _relief(surface, view, 0.62), x, y, 0.5),
        "autocontour": False,
        "contours": {"start": 0.5 / LEVELS, "end": 1.0, "size": 1 / LEVELS},
        "line": {"width": 0.8, "smoothing": 0},
        "connectgaps": False,
        "showscale": False,
        "hoverinfo": "skip",
    }
    census = surface.prover.census(view)
    if census.lines:  # Cut off at the view's edge, a line would seem to end there.
        census = replace(census, lines=surface.prover.census(sampled).lines or census.lines)
    layout = plane_layout(surface, view) | {
        "showlegend": False,
        "dragmode": "pan",
        "hovermode": False,
    }
    return {"data": [contour, *line_traces(census), *point_traces(census)], "layout": layout}


def plane_layout(surface: Surface, view: View) -> dict[str, Any]:
    is_named = surface.axes != ("x", "y")
    axes = [
        {
            "range": list(ends),
            "showgrid": False,
            "title": {"text": name if is_named else "", "standoff": 4},
        }
        for ends, name in zip((view[:2], view[2:]), surface.axes, strict=True)
    ]
    if surface.view.has_equal_units:
        axes[1] |= {"scaleanchor": "x"}
    margin = {"l": 58 if is_named else 40, "r": 6, "t": 6, "b": 40 if is_named else 24}
    return {"xaxis": axes[0], "yaxis": axes[1], "margin": margin}


def landscape_relief(surface: Surface, view: View) -> Relief:
    """Every run of a race asks for it."""
    latest = _latest_relief.get(surface)
    if not latest or latest[0] != view:
        latest = _latest_relief[surface] = view, _relief(surface, view, 0.36)
    return latest[1]


def landscape_figure(surface: Surface, view: View) -> Figure:
    relief = landscape_relief(surface, view)
    x, y = view.grid(*[81 if surface.cost < 100 else 51] * 2)
    no_lines = {"highlight": False}
    trace = {
        "type": "surface",
        "x": x[0],
        "y": y[:, 0],
        "z": _heights(surface, relief, x, y, 0),
        "cmin": 0,
        "cmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
        "lighting": {
            "ambient": 0.72,
            "diffuse": 0.42,
            "specular": 0.03,
            "roughness": 0.9,
            "fresnel": 0.05,
        },
        "lightposition": {"x": -2000, "y": 3000, "z": 6000},
        "contours": {
            "x": no_lines,
            "y": no_lines,
            "z": no_lines | {"show": True, "start": 0.04, "end": 1, "size": 0.08, "width": 1},
        },
    }
    ticks = np.array([0, 0.5, 1])
    losses = [
        f"{float(f'{tidy(loss, (relief.high - relief.low) / 100):.3g}'):g}"
        for loss in relief.loss(ticks)
    ]
    depth = view.size[1] / view.size[0] if view.has_equal_units else 1
    scene = {
        "xaxis": {"range": list(view[:2]), "title": {"text": surface.axes[0]}, "nticks": 5},
        "yaxis": {"range": list(view[2:]), "title": {"text": surface.axes[1]}, "nticks": 5},
        "zaxis": {
            "range": [-0.01, 1.01],
            "tickvals": ticks.tolist(),
            "ticktext": losses,
            "title": {"text": "loss"},
        },
        "aspectmode": "manual",
        "aspectratio": {"x": 1.25 / max(depth, 1), "y": 1.25 * min(depth, 1), "z": 0.5},
        "camera": {
            "eye": {"x": 0.35, "y": -1.28, "z": 1.42},
            "center": {"x": 0, "y": 0, "z": -0.2},
        },
        "dragmode": "turntable",
        "hovermode": False,
    }
    return {
        "data": [trace],
        "layout": {"scene": scene, "margin": dict.fromkeys("lrtb", 0), "showlegend": False},
    }


@np.errstate(all="ignore")
def gradient_field(surface: Surface, sampled: View) -> dict[str, NDArray[np.floating]]:
    """Downhill directions on a lattice. Slopes span decades, so strength is their rank."""
    shape = sampled.size[0] / sampled.size[1] if surface.view.has_equal_units else 1.5
    rows = int(np.clip(np.sqrt(560 / shape), 8, 40))
    x, y = (axis.ravel() for axis in sampled.cells(560 // rows, rows))
    gx, gy = surface.gradient(x, y)
    slope = np.hypot(gx, gy)
    keep = np.isfinite(slope) & (slope > 0)
    strength = np.argsort(np.argsort(slope[keep])) / max(keep.sum(), 1)
    directions = {
        "dx": -gx[keep] / slope[keep],
        "dy": -gy[keep] / slope[keep],
        "strength": strength,
    }
    return {"x": x[keep], "y": y[keep]} | {
        key: value.astype(np.float32) for key, value in directions.items()
    }
