"""Each run's loss against its steps."""

from collections.abc import Sequence

import numpy as np

from descent_lab.figures import curves
from descent_lab.figures.looks import looks_of
from descent_lab.figures.paper import sheet
from descent_lab.figures.style import Figure
from descent_lab.race.run import Run
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.view import View

HEIGHT = 290
MARGIN = {"l": 78, "r": 24, "t": 4, "b": 46}
GRID = {"showgrid": True, "gridcolor": "#e4e4e4", "gridwidth": 0.6}


@np.errstate(all="ignore")
def loss_figure(scenario: Resolved, runs: Sequence[Run]) -> Figure:
    surface = surface_of(scenario.surface)
    losses = [curves.LossScale.of(surface).plotted(run.f) for run in runs]
    axis = curves.loss_axis(surface, map(curves.extent, losses), runs[0].f[0])
    if axis["type"] == "linear":  # The player's leaves room for runs that are yet to be tried.
        low, high = np.clip([min(map(np.min, losses)), max(map(np.max, losses))], *axis["range"])
        axis["range"] = (
            [low - 0.05 * (high - low), high + 0.05 * (high - low)] if low < high else axis["range"]
        )
    last = max(1, *(run.steps for run in runs))
    frame = View(-0.015 * last, 1.02 * last, *axis["range"])
    markers, paths = [], []
    for i, (run, look, loss) in enumerate(zip(runs, looks_of(scenario), losses, strict=True)):
        curve = np.array([np.arange(len(loss)), loss])
        drawn = np.array([curve[0], np.log10(loss)]) if axis["type"] == "log" else curve
        steps = sheet.marked_steps(sheet.shares(frame, drawn), i, len(runs))
        marker, line = sheet.run_traces(run.label, look, curve, curve[:, steps])
        markers.append(marker)
        paths.append(line)
    steps_axis = {"range": list(frame[:2]), "title": sheet.axis_title("step"), "tickformat": ",d"}
    layout = {
        "xaxis": sheet.AXIS | steps_axis | ({"dtick": 1} if last < 10 else {}),
        "yaxis": sheet.AXIS | GRID | axis | {"title": sheet.axis_title(axis["title"]["text"])},
        "margin": MARGIN,
        "shapes": [sheet.FRAME],
    }
    return sheet.sheet(scenario.surface, [*markers, *paths], layout, HEIGHT)
