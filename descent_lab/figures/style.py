"""Colours, markers and the two themes."""

import html
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Figure = dict[str, Any]
Trace = dict[str, Any]
Pixels = NDArray[np.uint8]
"""Of shape (rows, columns, 3), with the lowest y first."""

# Each holds its own on both the light and the dark terrain.
RUN_COLOURS = (
    "#e5383b",
    "#2a7de1",
    "#e08600",
    "#12a150",
    "#a550e6",
    "#00a3b4",
    "#e0479e",
    "#9c6b3c",
    "#859900",
    "#6a7fa0",
)
RUN_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star")
PART_COLOURS = {
    "light": ("#6d28d9", "#047857", "#b45309"),
    "dark": ("#c4a7ff", "#4ade9b", "#fbbf24"),
}
QUICK_TO_SLOW = ("#fff3b0", "#7fd1ae", "#2a9bb5", "#2b55a2", "#241a5c")
FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'


class Theme(NamedTuple):
    paper: str
    ink: str
    muted: str
    grid: str
    contour_line: str
    terrain: tuple[str, ...]
    """From low to high."""


THEMES = {
    "light": Theme(
        "#ffffff",
        "#1b2430",
        "#566274",
        "#e6eaf0",
        "rgba(24,48,84,0.42)",
        ("#fffbdc", "#e9f4d6", "#c4e6d8", "#9bcbdb", "#76a2d0", "#5a6fb0"),
    ),
    "dark": Theme(
        "#141a23",
        "#e8edf4",
        "#9fadc0",
        "#27303d",
        "rgba(190,215,240,0.34)",
        ("#06080f", "#101a36", "#172f50", "#1d4763", "#2c6474", "#4a8584"),
    ),
}


def run_colour(index: int) -> str:
    return RUN_COLOURS[index % len(RUN_COLOURS)]


def run_shape(index: int) -> str:
    return RUN_SHAPES[index % len(RUN_SHAPES)]


def as_text(text: str) -> str:
    """Plotly reads tags, TeX between dollars, and %{...} templates in labels."""
    text = re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)  # No SVG file may hold these.
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def scale_of(colours: tuple[str, ...]) -> list[list[Any]]:
    return [[i / (len(colours) - 1), colour] for i, colour in enumerate(colours)]


def template(name: str) -> dict[str, Any]:
    """Figures name no theme colour of their own: this supplies them."""
    theme = THEMES[name]
    text = {
        "tickfont": {"color": theme.muted},
        "title": {"font": {"color": theme.muted}},
    }
    axis = text | {
        "gridcolor": theme.grid,
        "zeroline": False,
        "exponentformat": "e",
        "automargin": False,
    }
    axis_3d = text | {
        "gridcolor": theme.grid,
        "zeroline": False,
        "showbackground": False,
        "showspikes": False,
        "tickfont": {"color": theme.muted, "size": 11},
    }
    relief = theme.terrain if name == "light" else ("#1b2850", "#21466f", "#2f7189", "#7fb5aa")
    lines = {"z": {"color": "#3c5578" if name == "light" else "#a9c6dc"}}
    halo = ", ".join([f"0 0 3px {theme.paper}"] * 3)
    key = {"outlinewidth": 0, "ticks": "", "tickfont": {"color": theme.muted}}
    return {
        "layout": {
            "font": {"family": FONT, "size": 13, "color": theme.ink},
            "paper_bgcolor": theme.paper,
            "plot_bgcolor": theme.paper,
            "xaxis": axis,
            "yaxis": axis,
            "scene": {"xaxis": axis_3d, "yaxis": axis_3d, "zaxis": axis_3d},
            "hoverlabel": {"font": {"family": FONT}, "namelength": -1},
            "colorway": [theme.ink],
        },
        "data": {
            "contour": [
                {
                    "colorscale": scale_of(theme.terrain),
                    "line": {"color": theme.contour_line},
                    "colorbar": key,
                }
            ],
            "scatter": [{"textfont": {"color": theme.ink, "shadow": halo}}],
            "surface": [{"colorscale": scale_of(relief), "contours": lines}],
        },
    }
