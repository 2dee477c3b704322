"""Stationary points and lines, as traces for a map."""

import numpy as np

from descent_lab.figures.style import Trace
from descent_lab.race.stationary import PLURALS
from descent_lab.surfaces.stationary.census import Census, Kind

SYMBOLS = {
    Kind.MINIMUM: "star-open",
    Kind.SADDLE: "x-thin-open",
    Kind.MAXIMUM: "triangle-up-open",
    Kind.UNDECIDED: "circle-open-dot",
}
DASHES = {Kind.MINIMUM: "solid", Kind.SADDLE: "dashdot", Kind.MAXIMUM: "dash"}
GLYPHS = {
    "minimum": "☆",
    "saddle": "×",
    "maximum": "△",
    "undecided": "⊙",
    "line of minima": "──",
    "line of saddles": "─·",
    "line of maxima": "╌╌",
}
MOST_MARKS = 500


def key(traces: list[Trace]) -> str:
    """The key to the marks among these traces."""
    names = {trace.get("name") for trace in traces}
    return "  ".join(f"{glyph} {name}" for name, glyph in GLYPHS.items() if name in names)


def point_traces(census: Census) -> list[Trace]:
    points = census.points[:MOST_MARKS]
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": kind.name.lower(),
            "x": [point.x for point in own],
            "y": [point.y for point in own],
            "marker": {
                "symbol": symbol,
                "size": (13 if kind == Kind.MINIMUM else 8) * (0.65 if len(points) > 20 else 1),
                "line": {"width": 1.4},
                "opacity": 0.75,
            },
            "hoverinfo": "skip",
        }
        for kind, symbol in SYMBOLS.items()
        if (own := [point for point in points if point.kind == kind])
    ]


def line_traces(census: Census) -> list[Trace]:
    traces = []
    for kind, dash in DASHES.items():
        if lines := census.of_kind(kind).lines:
            x, y = np.hstack([np.insert(line.vertices, 0, np.nan, axis=1) for line in lines])
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "name": f"line of {PLURALS[kind]}",
                    "x": x,
                    "y": y,
                    "line": {"width": 2.2, "dash": dash},
                    "opacity": 0.75,
                    "hoverinfo": "skip",
                }
            )
    return traces
