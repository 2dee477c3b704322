"""Steps to escape against the distance from the ridge, without noise and with it."""

import numpy as np

from descent_lab.compare.saddles import DISTANCES, SEEDS, Saddles
from descent_lab.figures.comparisons import plots
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure
from descent_lab.scenario.model import Resolved


def panels(result: Saddles) -> list[Figure]:
    longest = max(
        steps[np.isfinite(steps)].max(initial=10) for steps in (result.calm, result.median)
    )
    axes = (
        plots.axis("distance from the ridge", log=True),
        plots.axis("steps to escape", range=[0, 1.08 * longest]),
    )
    return [
        plots.panel(
            title,
            [
                plots.run_line(looks_of(result.scenario)[run], label, DISTANCES, steps[run])
                for run, label in enumerate(result.labels)
            ],
            *axes,
            False,
            showlegend=True,
        )
        for title, steps in (
            ("Without noise", result.calm),
            (f"With noise: the median of {SEEDS} seeds", result.median),
        )
    ]


def race_at(result: Saddles, figure: int, trace: int, point: int) -> Resolved:
    race = result.scenario
    if figure:
        race = result.with_noise.reseeded(int(result.median_seed[trace, point]))
    return race.but(start=result.starts[:, point])
