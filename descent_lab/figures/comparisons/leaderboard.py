"""Success rates, and the evaluations that the successes took."""

import numpy as np

from descent_lab.compare.leaderboard import Leaderboard
from descent_lab.figures.comparisons import plots
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure, Trace, as_text
from descent_lab.scenario.model import Resolved
from descent_lab.surfaces.arrays import Integers

MOST_DOTS = 400


def _dots(result: Leaderboard, run: int) -> Integers:
    succeeded = np.flatnonzero(np.isfinite(result.evaluations[run]))
    return succeeded[:: len(succeeded) // MOST_DOTS + 1]


def panels(result: Leaderboard) -> list[Figure]:
    records, places = result.table(), list(range(len(result.order)))

    def spread(middle: str, low: str, high: str) -> Trace:
        centre, lows, highs = (
            np.array([record[key] for record in records], dtype=float)
            for key in (middle, low, high)
        )
        return {
            "x": centre,
            "y": places,
            "error_x": {"array": highs - centre, "arrayminus": centre - lows, "thickness": 2},
        }

    names = plots.axis(
        "",
        tickvals=places,
        ticktext=[as_text(record["label"]) for record in records],
        range=[len(places) - 0.5, -0.5],
        showgrid=False,
    )
    bars = {
        "type": "bar",
        "orientation": "h",
        "width": 0.6,
        "marker": {"color": [looks_of(result.scenario)[run].colour for run in result.order]},
        "hovertemplate": "%{x:.1%}<extra></extra>",
    }
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": result.evaluations[run].ravel()[shown],
            "y": place + 0.6 * (shown * 0.618 % 1 - 0.5),
            "marker": {"color": looks_of(result.scenario)[run].colour, "size": 5, "opacity": 0.4},
            "hoverinfo": "x",
        }
        for place, run in enumerate(result.order)
        for shown in [_dots(result, run)]
    ]
    medians = {
        "type": "scatter",
        "mode": "markers",
        "marker": {"symbol": "diamond", "size": 10},
        "hoverinfo": "skip",
    }
    return [
        plots.panel(
            "Success rate, with its 95% interval",
            [bars | spread("success_rate", "success_low", "success_high")],
            plots.axis("", tickformat=".0%", range=[0, 1.03]),
            names,
            False,
        ),
        plots.panel(
            "Evaluations to succeed: median and quartiles",
            [*dots, medians | spread("median_evaluations", "lower_quartile", "upper_quartile")],
            plots.axis("", log=True),
            names,
            False,
        ),
    ]


def race_at(result: Leaderboard, figure: int, trace: int, point: int) -> Resolved:
    """A dot opens its own run; a bar opens a run that failed, if there is one."""
    run = result.order[trace if figure else point]
    index = _dots(result, run)[point] if figure else np.argmax(result.evaluations[run])
    seed, start = divmod(int(index), result.starts.shape[1])
    return result.scenario.reseeded(seed).but(start=result.starts[:, start])
