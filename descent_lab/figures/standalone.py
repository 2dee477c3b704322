"""Plain Plotly figures with the paths as traces, for users to restyle and for print."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from descent_lab.figures import terrain
from descent_lab.figures.looks import looks_of
from descent_lab.figures.paper.contour import contour_figure
from descent_lab.figures.paper.landscape import landscape_figure
from descent_lab.figures.paper.loss import loss_figure
from descent_lab.figures.style import Figure, as_text, template
from descent_lab.race.run import Run
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.scenario.validation import known_name
from descent_lab.surfaces.view import View

VIEWS = ("contour", "surface3d", "loss")


def as_plotly(figure: Figure) -> go.Figure:
    return go.Figure(figure["data"], figure["layout"] | {"template": template("light")})


def paper_figure(
    scenario: Resolved,
    runs: Sequence[Run],
    view: str,
    zoom: View | None = None,
    camera: tuple[float, float] | None = None,
    has_true_heights: bool = False,
) -> go.Figure:
    match known_name("view", view, VIEWS, "a view"):
        case "contour":
            return as_plotly(contour_figure(scenario, runs, zoom or scenario.view))
        case "surface3d":
            return as_plotly(landscape_figure(scenario, runs, camera, has_true_heights))
    return as_plotly(loss_figure(scenario, runs))


def race_figure(scenario: Resolved, runs: Sequence[Run], view: str) -> go.Figure:
    """As for print, except that each run is one trace, and the 3D view can be turned."""
    if view != "surface3d":
        flat = paper_figure(scenario, runs, view)
        flat.data = [trace for trace in flat.data if trace.meta != "markers"]
        return flat.update_traces(showlegend=True, selector={"meta": "path"})
    surface, box = surface_of(scenario.surface), scenario.view
    figure, relief = terrain.landscape_figure(surface, box), terrain.landscape_relief(surface, box)
    paths = [
        {
            "type": "scatter3d",
            "x": run.x,
            "y": run.y,
            "z": np.where(box.contains(run.x, run.y), relief.height(run.f) + 0.005, np.nan),
            "name": as_text(run.label),
            "mode": "lines",
            "line": {"color": look.colour, "width": 4},
        }
        for run, look in zip(runs, looks_of(scenario), strict=True)
    ]
    layout = figure["layout"] | {"showlegend": True, "hovermode": "closest"}
    return as_plotly({"data": figure["data"] + paths, "layout": layout})
