"""The page of a figure: its heading, its key, and how each run is told from the others."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.figures.caption import caption, plain
from descent_lab.figures.looks import Look
from descent_lab.figures.style import Figure, Trace, as_text
from descent_lab.scenario.model import SurfaceSpec
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.view import View

WIDTH = 576
"""Six inches."""
FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif'
INK, RULE, CONTOUR = "#111111", "#555555", "#8797ab"
SHADES = ("#ffffff", "#f1f4f7", "#dbe3ec", "#bccad9")
LINE = 21
LETTER = 7.2
"""A generous mean width, in pixels."""
MOST_FORMULA_LINES = 12
# Plotly's own lengths are too coarse for a short path, and for the key.
DASH_LENGTHS = {
    "dash": "6px,3px",
    "dot": "1.7px,2.2px",
    "dashdot": "7px,2.2px,1.7px,2.2px",
    "longdash": "13px,3px",
    "longdashdot": "11px,2px,1.7px,2px,1.7px,2px",
}
MARKS_PER_RUN = 5
FRAME = {"type": "rect", "xref": "paper", "yref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 1} | {
    "line": {"color": INK, "width": 0.9}
}
AXIS = {
    "ticks": "outside",
    "ticklen": 4,
    "tickcolor": INK,
    "tickfont": {"color": INK},
    "showgrid": False,
}


def axis_title(text: str) -> dict[str, Any]:
    return {"text": text, "font": {"color": INK, "size": 14}, "standoff": 8}


def line_trace(points: Floats, colour: str, width: float) -> Trace:
    """Scenery, which the key leaves out."""
    trace = {"type": "scatter", "mode": "lines", "showlegend": False, "hoverinfo": "skip"}
    return trace | {"x": points[0], "y": points[1], "line": {"color": colour, "width": width}}


def run_traces(label: str, look: Look, line: Floats, marks: Floats) -> tuple[Trace, Trace]:
    """Markers, which also stand in the key, and the path."""
    name = "<br>".join(map(as_text, textwrap.wrap(label, 62)))
    stroke = {"color": look.colour, "width": 1.7, "dash": DASH_LENGTHS.get(look.dash, look.dash)}
    shared = {"type": "scatter", "name": name, "line": stroke, "legendrank": 1}
    apart = np.insert(marks, np.arange(marks.shape[1]) + 1, np.nan, axis=1)
    marker = {
        "symbol": look.shape,
        "size": 7.5 if look.shape in ("circle", "square") else 10,
        "color": look.colour,
        "line": {"color": "white", "width": 0.7},
    }
    x, y = apart if apart.size else ([None], [None])
    return (
        shared
        | {
            "x": x,
            "y": y,
            "mode": "lines+markers",
            "marker": marker,
            "zorder": 1,
            "meta": "markers",
        },
        shared | {"x": line[0], "y": line[1], "mode": "lines", "showlegend": False, "meta": "path"},
    )


@np.errstate(all="ignore")
def shares(view: View, points: Floats) -> Floats:
    """From 0 to 1 across the view."""
    return np.asarray((points - [[view.left], [view.bottom]]) / np.reshape(view.size, (2, 1)))


def marked_steps(path: Floats, index: int, count: int) -> list[int]:
    """A few, spread along what shows of a path in `shares`, and staggered from run to run."""
    shown = np.flatnonzero((abs(path - 0.5) <= 0.5).all(0))
    if len(shown) < 2:
        return [int(step) for step in shown]
    covered = np.cumsum(np.hypot(*np.diff(path[:, shown])))
    wanted = int(np.clip(covered[-1] / 0.12, 1, MARKS_PER_RUN))
    places = (np.arange(wanted) + (index + 0.5) / count) / wanted * covered[-1]
    return sorted({*shown[1 + np.searchsorted(covered, places)].tolist(), int(shown[-1])})


def start_trace(starts: Floats) -> Trace:
    x, y = np.unique(starts, axis=1)
    marker = {"size": 8, "color": "white", "line": {"color": INK, "width": 1.6}}
    trace = {"type": "scatter", "mode": "markers", "name": "start", "zorder": 2, "legendrank": 2}
    return trace | {"x": x, "y": y, "marker": marker}


def _heading(spec: SurfaceSpec) -> list[str]:
    name, terms = caption(spec)
    room, lines = (WIDTH - 24) / LETTER, [""]
    for term in terms:
        if lines[-1] and len(plain(lines[-1] + term)) > room * 1.1:
            lines.append("")
        lines[-1] += term
    if len(lines) > MOST_FORMULA_LINES:
        lines[MOST_FORMULA_LINES - 1 :] = [lines[MOST_FORMULA_LINES - 1] + "…"]
    return [f"<b>{as_text(line)}</b>" for line in textwrap.wrap(name, int(room * 0.85))] + lines


def sheet(
    spec: SurfaceSpec, data: Sequence[Trace], layout: dict[str, Any], height: float
) -> Figure:
    """Puts the heading above a plot of this height and the key below it, clear of its margins."""
    names = [trace["name"].split("<br>") for trace in data if trace.get("showlegend", True)]
    widest = max(len(plain(line)) for name in names for line in name) * 0.92 * LETTER + 62
    columns = int(np.clip((WIDTH - 24) // widest, 1, len(names)))
    rows = (names[i : i + columns] for i in range(0, len(names), columns))
    key = 12 + sum(3 + 17 * max(map(len, row)) for row in rows)
    heading, margin = _heading(spec), layout["margin"]
    top, bottom = margin["t"] + 12 + LINE * len(heading), margin["b"] + key
    total = round(top + height + bottom)
    lines = [
        {
            "text": line,
            "font": {"size": 14},
            "showarrow": False,
            "xref": "paper",
            "yref": "paper",
            "x": 0,
            "y": 1,
            "xanchor": "center",
            "yanchor": "middle",
            "xshift": WIDTH / 2 - margin["l"],
            "yshift": top - 6 - LINE * (i + 0.5),
        }
        for i, line in enumerate(heading)
    ]
    legend = {
        "orientation": "h",
        "traceorder": "normal",
        "xref": "container",
        "yref": "container",
        "x": 0.5,
        "xanchor": "center",
        "y": key / total,
        "yanchor": "top",
        "itemwidth": 44,
        "entrywidth": widest - 60,
        "maxheight": 2 * key,
        "bgcolor": "rgba(0,0,0,0)",
    }
    return {
        "data": list(data),
        "layout": layout
        | {
            "width": WIDTH,
            "height": total,
            "margin": margin | {"t": top, "b": bottom, "autoexpand": False},
            "annotations": [*layout.get("annotations", ()), *lines],
            "font": {"family": FONT, "size": 13, "color": INK},
            "showlegend": True,
            "legend": legend,
            "hovermode": "closest",
        },
    }
