"""Steps against the condition number, beside theory's slopes."""

import numpy as np

from descent_lab.compare.ravines import CONDITIONS, Ravines
from descent_lab.figures.comparisons import plots
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure
from descent_lab.scenario.model import Resolved


def panels(result: Ravines) -> list[Figure]:
    lines = [
        plots.run_line(
            looks_of(result.scenario)[run],
            label if (slope := result.slope(run)) is None else f"{label} (slope {slope + 0:.2f})",
            result.conditions,
            result.steps[:, run],
        )
        for run, label in enumerate(result.labels)
    ]
    k = np.array([CONDITIONS[0], CONDITIONS[-1]], dtype=float)
    guides = [
        plots.theory_line("k: theory for descent", k, 9 * k),
        plots.theory_line("√k: theory for momentum", k, 2.2 * np.sqrt(k), "dot"),
    ]
    xaxis = plots.axis("condition number k", log=True, tickvals=CONDITIONS)
    return [
        plots.panel(
            "The cost of a narrower ravine",
            lines + guides,
            xaxis,
            plots.axis("steps, at the best settings", log=True, dtick=1),
        )
    ]


def race_at(result: Ravines, figure: int, trace: int, point: int) -> Resolved:
    """A line of theory opens the first run's start."""
    run = trace if trace < len(result.labels) else 0
    return result.races[point].but(start=result.starts[point, run])
