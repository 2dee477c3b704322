"""Each optimizer before and after tuning, and all of its trials."""

import numpy as np

from descent_lab.compare.result import with_params
from descent_lab.compare.tuning import Tuning, described
from descent_lab.figures.comparisons import plots
from descent_lab.figures.comparisons.scores import plottable
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import Figure, as_text
from descent_lab.scenario.model import Resolved


def panels(result: Tuning) -> list[Figure]:
    values = [
        plottable(result.scenario, search.scores, result.score)[0] for search in result.searches
    ]
    name = plottable(result.scenario, result.searches[0].scores, result.score)[1]
    places, colours = list(range(len(values))), [look.colour for look in looks_of(result.scenario)]
    ends = {
        "as set": [v[0] for v in values],
        "tuned": [v[r.best] for v, r in zip(values, result.searches, strict=True)],
    }
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": kind,
            "y": places,
            "x": plots.gaps(x),
            "hoverinfo": "x+name",
            "marker": {
                "color": colours,
                "size": 15,
                "symbol": symbol,
                "line": {"width": 2 * (kind != "tuned")},
            },
        }
        for (kind, x), symbol in zip(ends.items(), ("circle-open", "star"), strict=True)
    ]
    names = plots.axis(
        "",
        tickvals=places,
        ticktext=list(map(as_text, result.labels)),
        range=[len(places) - 0.5, -0.5],
    )
    panels = [
        plots.panel(
            "Before and after tuning (further left is better)",
            dots,
            plots.axis(name, log=True),
            names,
        )
    ]
    for i, (label, search, value) in enumerate(
        zip(result.labels, result.searches, values, strict=True)
    ):
        optimizer = result.scenario.optimizers[i].optimizer
        varied = list(map(optimizer.parameter, search.trials[0]))
        parameter = varied[0] if varied[0].is_continuous else varied[-1]
        key = parameter.name
        x, is_best = (
            [trial[key] for trial in search.trials],
            np.arange(len(value)) == search.best,
        )
        marker = {
            "color": looks_of(result.scenario)[i].colour,
            "size": np.where(is_best, 16, 5 if len(x) > 20 else 9).tolist(),
            "symbol": np.where(is_best, "star", "circle").tolist(),
            "opacity": np.where(is_best, 1, 0.45).tolist(),
            "line": {"width": 0},
        }
        trials = {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": plots.gaps(value),
            "marker": marker,
            "text": list(map(described, search.trials)),
            "hoverinfo": "y+text",
        }
        title = f"{label}: {described(search.trials[search.best])}"
        panels.append(
            plots.panel(
                title,
                [trials],
                plots.axis(key, log=parameter.kind == "log"),
                plots.axis(name, log=True),
                wide=False,
            )
        )
    return panels


def race_at(result: Tuning, figure: int, trace: int, point: int) -> Resolved:
    if figure == 0:
        return result.tuned if trace else result.scenario
    return with_params(result.tuned, figure - 1, result.searches[figure - 1].trials[point])
