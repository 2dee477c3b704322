"""Plain Plotly figures with the paths as traces, for users to restyle."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from descent_lab.figures import curves, terrain
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure, Trace, as_text, template
from descent_lab.race.run import Run
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.scenario.validation import known_name


def as_plotly(figure: Figure) -> go.Figure:
    return go.Figure(figure["data"], figure["layout"] | {"template": template("light")})


def race_figure(scenario: Resolved, runs: Sequence[Run], kind: str) -> go.Figure:
    surface, view = surface_of(scenario.surface), scenario.view
    kind = known_name("view", kind, ("contour", "surface3d", "loss"), "a view")
    paths: list[Trace]
    if kind == "contour":
        figure = terrain.contour_figure(surface, view, view)
        for axis in ("xaxis", "yaxis"):
            figure["layout"][axis]["constrain"] = "domain"
        paths = [{"type": "scatter", "x": run.x, "y": run.y} for run in runs]
    elif kind == "surface3d":
        figure, relief = (
            terrain.landscape_figure(surface, view),
            terrain.landscape_relief(surface, view),
        )
        paths = [
            {
                "type": "scatter3d",
                "x": run.x,
                "y": run.y,
                "z": np.where(view.contains(run.x, run.y), relief.height(run.f) + 0.005, np.nan),
            }
            for run in runs
        ]
    else:
        losses = [curves.LossScale.of(surface).plotted(run.f) for run in runs]
        axis_y = curves.loss_axis(surface, map(curves.extent, losses), runs[0].f[0])
        figure = {
            "data": [],
            "layout": {
                "xaxis": {"title": {"text": "step"}},
                "yaxis": axis_y,
                "margin": curves.MARGIN,
            },
        }
        paths = [{"type": "scatter", "x": np.arange(len(loss)), "y": loss} for loss in losses]
    for path, run, look in zip(paths, runs, looks_of(scenario), strict=True):
        path |= {
            "name": as_text(run.label),
            "mode": "lines",
            "line": {"color": look.colour, "width": 4 if kind == "surface3d" else 2},
        }
    return as_plotly(
        {
            "data": figure["data"] + paths,
            "layout": figure["layout"] | {"showlegend": True, "hovermode": "closest"},
        }
    )
