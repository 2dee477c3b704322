"""Building blocks for the comparisons' plots."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from descent_lab.figures.looks import Look
from descent_lab.figures.style import (
    QUICK_TO_SLOW,
    Figure,
    Pixels,
    Trace,
    as_text,
    scale_of,
)
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.view import View

THEORY = "#8a94a6"

Axis = dict[str, Any]


def axis(title: str, log: bool = False, **more: Any) -> Axis:
    scale = {"type": "log", "exponentformat": "power", "minexponent": 3} if log else {}
    return {"title": {"text": title, "standoff": 6}, "automargin": True} | scale | more


def panel(
    title: str, data: Sequence[Trace], xaxis: Axis, yaxis: Axis, wide: bool = True, **more: Any
) -> Figure:
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "margin": {"l": 44, "r": 14, "t": 10, "b": 32},
        "legend": legend,
    }
    return {
        "title": title,
        "wide": wide,
        "data": list(data),
        "layout": layout | {"showlegend": wide, "hovermode": "closest"} | more,
    }


def gaps(values: ArrayLike) -> Floats:
    values = np.asarray(values, dtype=float)
    return np.where(np.isfinite(values), values, np.nan)


def run_line(
    look: Look, label: str, x: ArrayLike, y: ArrayLike, size: int = 7, dash: str = "solid"
) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": as_text(label),
        "x": np.asarray(x, dtype=float),
        "y": gaps(y),
        "line": {"color": look.colour, "width": 2, "dash": dash},
        "marker": {"symbol": look.shape, "size": size},
    }


def theory_line(
    name: str, x: ArrayLike, y: ArrayLike, dash: str = "dash", colour: str = THEORY
) -> Trace:
    line = {"color": colour, "width": 2, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": np.asarray(x),
        "y": np.asarray(y),
        "line": line,
        "hoverinfo": "skip",
    }


def picture(pixels: Pixels, view: View) -> Trace:
    """A PNG draws a million cells at once, where a heatmap would paint each."""
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG", compress_level=2)
    dx, dy = view.size[0] / pixels.shape[1], view.size[1] / pixels.shape[0]
    source = "data:image/png;base64," + base64.b64encode(content.getvalue()).decode()
    place = {"x0": view.left + dx / 2, "dx": dx, "y0": view.bottom + dy / 2, "dy": dy}
    return {
        "type": "image",
        "source": source,
        "hovertemplate": "start (%{x:.4g}, %{y:.4g})<extra></extra>",
    } | place


def log_colours(title: str, low: float, high: float) -> dict[str, Any]:
    """Settings for colouring by log10 of a value, with the bar labelled in the value itself."""
    stride = max(int(np.ceil((high - low) / 7)), 1)
    ticks = [
        d * 10.0**k
        for k in range(int(np.floor(low)), int(high) + 1, stride)
        for d in ((1, 3) if high - low < 3.5 else (1,))
    ]
    bar = {"title": {"text": title, "side": "right"}, "thickness": 10, "outlinewidth": 0, "xpad": 2}
    bar |= {"tickvals": np.log10(ticks).tolist(), "ticktext": [f"{tick:g}" for tick in ticks]}
    return {"colorscale": scale_of(QUICK_TO_SLOW), "cmin": low, "cmax": high, "colorbar": bar}
