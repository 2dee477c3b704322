"""Every optimizer's best settings for this race."""

from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare.results import plottable
from descent_lab.compare.scores import sensible_score
from descent_lab.compare.search import BUDGET, SPREADS, Tuned, best_settings
from descent_lab.compare.study import Comparison, Crew, Study, with_params, work_of
from descent_lab.figures import studies as plots
from descent_lab.figures.style import Figure, as_text, run_colour
from descent_lab.scenario.model import Resolved


def described(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


class Tuning(Comparison):
    """`tuned` is the scenario with the best settings."""

    def __init__(
        self, scenario: Resolved, score: str, results: list[Tuned], notes: list[str]
    ) -> None:
        super().__init__(scenario)
        self.score, self.results, self.tuned = score, results, scenario
        self.notes = [
            *notes,
            f"Each method had {BUDGET} trials, or every line search if it has no rate.",
        ]
        for i, (label, result) in enumerate(zip(self.labels, results, strict=True)):
            self.tuned = with_params(self.tuned, i, result.trials[result.best])
            if np.isinf(plottable(scenario, result.scores, score)[0][result.best]):
                failure = "reached the target" if score == "steps" else "survived"
                self.notes.append(f"{label}: no trial {failure} within {scenario.steps:,} steps.")
            elif result.edges:
                self.notes.append(
                    f"{label}: the best {' and '.join(result.edges)} lies at the edge of the "
                    "range searched."
                )

    def table(self) -> list[dict[str, Any]]:
        return [
            {
                "label": label,
                "best": described(result.trials[result.best]),
                **result.scores.record(result.best),
                "trials": len(result.trials),
                "at_edge": " ".join(result.edges),
            }
            for label, result in zip(self.labels, self.results, strict=True)
        ]

    def panels(self) -> list[Figure]:
        values = [plottable(self.scenario, result.scores, self.score)[0] for result in self.results]
        name = plottable(self.scenario, self.results[0].scores, self.score)[1]
        places, colours = list(range(len(values))), [run_colour(i) for i in range(len(values))]
        ends = {
            "as set": [v[0] for v in values],
            "tuned": [v[r.best] for v, r in zip(values, self.results, strict=True)],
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
            ticktext=list(map(as_text, self.labels)),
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
        for i, (label, result, value) in enumerate(
            zip(self.labels, self.results, values, strict=True)
        ):
            key = (
                next(iter(result.trials[0]))
                if "line_search" not in result.trials[0]
                else "line_search"
            )
            x, is_best = (
                [trial[key] for trial in result.trials],
                np.arange(len(value)) == result.best,
            )
            marker = {
                "color": run_colour(i),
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
                "text": list(map(described, result.trials)),
                "hoverinfo": "y+text",
            }
            title = f"{label}: {described(result.trials[result.best])}"
            panels.append(
                plots.panel(
                    title,
                    [trials],
                    plots.axis(key, log=key != "line_search"),
                    plots.axis(name, log=True),
                    wide=False,
                )
            )
        return panels

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved:
        if figure == 0:
            return self.tuned if trace else self.scenario
        return with_params(self.tuned, figure - 1, self.results[figure - 1].trials[point])


def tuning(scenario: Resolved, crew: Crew, score: str = "loss") -> Study[Tuning]:
    crew.accept((1 + len(SPREADS)) * 2 * work_of(scenario, 1), "steps")
    score, notes = yield from crew.do(partial(sensible_score, scenario, score))
    results = yield from crew.gather(
        [partial(best_settings, scenario, entry, score) for entry in scenario.optimizers]
    )
    yield (yield from crew.do(partial(Tuning, scenario, score, results, notes)))
