"""Basin maps: where each start ends, the shares, and the steps to arrive."""

from collections.abc import Sequence

import numpy as np

from descent_lab.compare.basins import Basins
from descent_lab.compare.ends import COMMON_ENDS
from descent_lab.figures import basin_colours
from descent_lab.figures.comparisons import plots
from descent_lab.figures.marks import line_traces
from descent_lab.figures.style import Figure, Pixels, Trace, as_text
from descent_lab.scenario.model import Resolved
from descent_lab.surfaces.arrays import Floats

MOST_NAMED = 12


def panels(result: Basins) -> list[Figure]:
    steps = result.scenario.steps
    key = list(map(basin_colours.greyed_if_unsettled, basin_colours.key(result.census)))
    colour_bar = {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": {"color": [0]} | plots.log_colours("steps", 0, basin_colours.decades(steps)),
    }
    runs = list(zip(result.labels, result.maps, strict=True))
    ends = [
        _map(result, f"{label}: where it ends", basin_colours.end_pixels(run, key, steps))
        | {"key": _legend(key, shares)}
        for (label, run), shares in zip(runs, result.shares, strict=True)
    ]
    times = [
        _map(
            result,
            f"{label}: steps to arrive",
            basin_colours.arrival_pixels(run, steps),
            colour_bar,
        )
        for label, run in runs
    ]
    return [*ends, _share_bars(result, key), *times]


def _legend(key: list[basin_colours.Swatch], shares: Floats) -> list[dict[str, str]]:
    """The ends that occur on one map, the commonest first."""
    ends = [end for end in np.argsort(-shares, kind="stable") if shares[end]]
    entries = [
        {"colour": key[end].colour, "label": f"{key[end].name} {_percent(shares[end])}"}
        for end in ends[:MOST_NAMED]
    ]
    if rest := ends[MOST_NAMED:]:
        label = f"and {len(rest):,} rarer {_percent(shares[rest].sum())}"
        entries.append({"colour": "transparent", "label": label})
    return entries


def _percent(share: float) -> str:
    return f"· {share:.0%}" if 0.01 <= share <= 0.99 or share == 1 else f"· {share:.2%}"


def _map(result: Basins, title: str, pixels: Pixels, *more: Trace) -> Figure:
    view = result.scenario.view
    marker = {
        "symbol": "star",
        "size": 12 if len(result.census.places) < 10 else 6,
        "color": "white",
        "line": {"color": "#1b2430", "width": 1},
    }
    stars = {
        "type": "scatter",
        "mode": "markers",
        "x": [point.x for point in result.census.points],
        "y": [point.y for point in result.census.points],
        "marker": marker,
        "hoverinfo": "skip",
    }
    lines = [trace | {"line": {"color": "white"}} for trace in line_traces(result.census)]
    xaxis, yaxis = (
        plots.axis("", range=list(ends), autorange=False, showgrid=False, constrain="domain")
        for ends in (view[:2], view[2:])
    )
    yaxis["scaleanchor"] = "x" if view.has_equal_units else False
    return plots.panel(
        title, [plots.picture(pixels, view), stars, *lines, *more], xaxis, yaxis, wide=False
    )


def _share_bars(result: Basins, key: list[basin_colours.Swatch]) -> Figure:
    places, first = list(range(len(result.maps))), len(COMMON_ENDS)
    order = [
        end for end in [*range(first, len(key)), *range(1, first), 0] if result.shares[:, end].any()
    ]
    named = np.argsort(-result.shares.sum(axis=0), kind="stable")[:MOST_NAMED]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": key[end].name,
            "y": places,
            "x": result.shares[:, end],
            "marker": {"color": key[end].colour, "line": {"width": 0}},
            "showlegend": end in named,
            "hovertemplate": "%{x:.1%}",
        }
        for end in order
    ]
    names = plots.axis(
        "", tickvals=places, ticktext=list(map(as_text, result.labels)), autorange="reversed"
    )
    return plots.panel(
        "Share of starts",
        bars,
        plots.axis("", tickformat=".0%", range=[0, 1]),
        names,
        barmode="stack",
    )


def race_at(result: Basins, figure: int, trace: int, point: Sequence[int]) -> Resolved | None:
    if figure == len(result.maps):
        return None
    row, column = point
    return result.scenario.but(start=(result.x[row, column], result.y[row, column]))
