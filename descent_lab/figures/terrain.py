"""The surface as a contour map and as a 3D landscape."""

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from descent_lab.figures import levels
from descent_lab.figures.marks import line_traces, point_traces
from descent_lab.figures.relief import Relief
from descent_lab.figures.style import Figure
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View

LEVELS = 16
READINGS = 80
"""At most, along each side of a map."""
_latest_relief: WeakKeyDictionary[Surface, tuple[View, Relief]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def _relief(surface: Surface, view: View, median_height: float) -> Relief:
    floors = [place.f for place in surface.prover.census(view).of_kind(Kind.MINIMUM).places]
    return Relief.fitted(
        surface.value(*view.cells(48, 48)), median_height, min(floors, default=np.inf)
    )


def _heights(surface: Surface, relief: Relief, x: Floats, y: Floats) -> NDArray[np.float32]:
    with np.errstate(all="ignore"):
        return np.clip(relief.height(surface.value(x, y)), 0, 1).astype(np.float32)


def contour_figure(surface: Surface, view: View, sampled: View) -> Figure:
    """Levels suit `view`. The grid covers `sampled`, which leaves room for a pane's own shape."""
    shape = sampled.size[0] / sampled.size[1] if surface.view.has_equal_units else 1.5
    cells = 21_000 if surface.cost < 100 else 5_000
    rows = int(np.clip(np.sqrt(cells / shape), 40, 250))
    x, y = sampled.grid(cells // rows, rows)
    relief, census = _relief(surface, view, 0.58), surface.prover.census(view)
    losses = levels.round_losses(relief, LEVELS)
    with np.errstate(all="ignore"):
        heights = np.clip(relief.height(surface.value(x, y)), -0.5, 1.5)
        z = levels.in_levels(heights, relief.height(losses))
        labels = levels.label_trace(x, y, z, losses, view, census.points)
    stride = 2 if len(losses) > 9 else 1
    named = np.arange(np.argmin(abs(losses)) % stride, len(losses), stride)
    contour: dict[str, Any] = {
        "type": "contour",
        "x": x[0],
        "y": y[:, 0],
        "z": z.astype(np.float32),
        "autocontour": False,
        "contours": {"start": 0, "end": len(losses) - 1, "size": 1},
        "line": {"width": 0.9, "smoothing": 0},
        "connectgaps": False,
        "colorbar": levels.ticks(named.astype(float), losses[named])
        | {"title": {"text": "loss"}, "thickness": 11, "x": 1, "xpad": 7, "ypad": 0},
        "hoverinfo": "skip",
    }
    if census.lines:  # Cut off at the view's edge, a line would seem to end there.
        census = replace(census, lines=surface.prover.census(sampled).lines or census.lines)
    layout: dict[str, Any] = plane_layout(surface, view) | {
        "showlegend": False,
        "dragmode": "pan",
        "hovermode": False,
    }
    widest = max(map(len, contour["colorbar"]["ticktext"]))
    layout["margin"]["r"] = 25 + 7.2 * max(widest, 3)
    return {
        "data": [contour, labels, *line_traces(census), *point_traces(census)],
        "layout": layout,
    }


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
    margin = {"l": 58 if is_named else 43, "r": 6, "t": 9, "b": 40 if is_named else 24}
    return {"xaxis": axes[0], "yaxis": axes[1], "margin": margin}


def landscape_relief(surface: Surface, view: View) -> Relief:
    """Every run of a race asks for it."""
    latest = _latest_relief.get(surface)
    if not latest or latest[0] != view:
        latest = _latest_relief[surface] = view, _relief(surface, view, 0.36)
    return latest[1]


def _floor_axis(name: str, low: float, high: float) -> dict[str, Any]:
    values = levels.even_values(low, high, 6)
    return {"range": [low, high], "title": {"text": name}} | levels.ticks(values, values)


def _height_axis(relief: Relief) -> dict[str, Any]:
    losses = levels.round_losses(relief, 4)
    title = "loss, stretched" if relief.is_warped else "loss"
    return {"range": [-0.01, 1.01], "title": {"text": title}} | levels.ticks(
        relief.height(losses), losses
    )


def true_heights(surface: Surface, view: View, figure: Figure) -> dict[str, Any]:
    """What takes the place of a landscape's heights and their axis, to show them unwarped."""
    relief, trace = landscape_relief(surface, view).unwarped, figure["data"][0]
    x, y = np.meshgrid(trace["x"], trace["y"])
    return {"z": _heights(surface, relief, x, y), "axis": _height_axis(relief)}


def landscape_figure(surface: Surface, view: View) -> Figure:
    relief = landscape_relief(surface, view)
    x, y = view.grid(*[81 if surface.cost < 100 else 51] * 2)
    no_lines = {"highlight": False}
    trace = {
        "type": "surface",
        "x": x[0],
        "y": y[:, 0],
        "z": _heights(surface, relief, x, y),
        "cmin": 0,
        "cmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
        "lighting": {
            "ambient": 0.56,
            "diffuse": 0.46,
            "specular": 0.06,
            "roughness": 0.6,
            "fresnel": 0.05,
        },
        "lightposition": {"x": -110, "y": 170, "z": 0},
        "contours": {
            "x": no_lines,
            "y": no_lines,
            "z": no_lines | {"show": True, "start": 0.04, "end": 1, "size": 0.08, "width": 1},
        },
    }
    depth = view.size[1] / view.size[0] if view.has_equal_units else 1
    scene = {
        "xaxis": _floor_axis(surface.axes[0], *view[:2]),
        "yaxis": _floor_axis(surface.axes[1], *view[2:]),
        "zaxis": _height_axis(relief),
        "aspectmode": "manual",
        "aspectratio": {"x": 1.25 / max(depth, 1), "y": 1.25 * min(depth, 1), "z": 0.56},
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
def readings(surface: Surface, sampled: View) -> dict[str, NDArray[np.floating]]:
    """The loss and the gradient on a lattice of round places, for the pointer to snap to."""
    most = READINGS if surface.cost < 100 else READINGS // 2
    xs, ys = levels.even_values(*sampled[:2], most), levels.even_values(*sampled[2:], most)
    x, y = np.meshgrid(xs, ys)
    gx, gy = surface.gradient(x, y)
    values = {"f": surface.value(x, y), "gx": gx, "gy": gy}
    return {"x": xs, "y": ys} | {name: _compact(array) for name, array in values.items()}


def _compact(values: Floats) -> NDArray[np.floating]:
    """Single precision has digits enough for a readout, but not always the range."""
    single = values.astype(np.float32)
    return single if np.allclose(single, values, rtol=1e-6, atol=0, equal_nan=True) else values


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
