"""Over many starts and seeds: how often each optimizer succeeds, and at what cost."""

from functools import partial
from typing import Any

import numpy as np

from descent_lab.compare.scores import measure
from descent_lab.compare.study import Comparison, Crew, Study, work_of
from descent_lab.figures import studies as plots
from descent_lab.figures.style import Figure, as_text, run_colour
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import surface_of, task_of

MOST_STARTS = 10_000
MOST_SEEDS = 32
MOST_DOTS = 400


def _wilson(share: float, count: int) -> tuple[float, float]:
    """The 95% interval. Seeds share their starts, so only the starts count as independent."""
    z = 1.959964
    centre, half = (
        share + z * z / (2 * count),
        z * np.sqrt(share * (1 - share) / count + z * z / (4 * count**2)),
    )
    return max(float((centre - half) / (1 + z * z / count)), 0), min(
        float((centre + half) / (1 + z * z / count)), 1
    )


class Leaderboard(Comparison):
    """`evaluations[run]` has shape (seeds, starts), and is infinite where the run failed."""

    def __init__(self, scenario: Resolved, starts: Any, evaluations: list[Any]) -> None:
        super().__init__(scenario)
        self.starts, self.evaluations = starts, evaluations
        self.records = list(map(self._record, self.labels, evaluations))
        self.order = sorted(
            range(len(evaluations)),
            key=lambda i: (
                -self.records[i]["success_rate"],
                self.records[i]["median_evaluations"] or 0,
            ),
        )
        self.notes = [
            f"Success is a loss of {scenario.target:g} within {scenario.steps:,} steps, "
            f"from {starts.shape[1]:,} random starts above "
            "it. Runs with noise or batches repeat over the seeds. "
            "Evaluations count successes only."
        ]

    def _record(self, label: str, evaluations: Any) -> dict[str, Any]:
        spent = evaluations[np.isfinite(evaluations)]
        share = spent.size / evaluations.size
        low, high = _wilson(share, self.starts.shape[1])
        lower, median, upper = (
            np.quantile(spent, [0.25, 0.5, 0.75]).tolist() if spent.size else (None,) * 3
        )
        counts = {"median_evaluations": median, "lower_quartile": lower, "upper_quartile": upper}
        return {
            "label": label,
            "runs": evaluations.size,
            "success_rate": share,
            "success_low": low,
            "success_high": high,
        } | counts

    def table(self) -> list[dict[str, Any]]:
        return [self.records[run] for run in self.order]

    def _dots(self, run: int) -> Any:
        succeeded = np.flatnonzero(np.isfinite(self.evaluations[run]))
        return succeeded[:: len(succeeded) // MOST_DOTS + 1]

    def panels(self) -> list[Figure]:
        records, places = self.table(), list(range(len(self.order)))

        def spread(middle: str, low: str, high: str) -> dict[str, Any]:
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
            "marker": {"color": list(map(run_colour, self.order))},
            "hovertemplate": "%{x:.1%}<extra></extra>",
        }
        dots = [
            {
                "type": "scatter",
                "mode": "markers",
                "x": self.evaluations[run].ravel()[shown],
                "y": place + 0.6 * (shown * 0.618 % 1 - 0.5),
                "marker": {"color": run_colour(run), "size": 5, "opacity": 0.4},
                "hoverinfo": "x",
            }
            for place, run in enumerate(self.order)
            for shown in [self._dots(run)]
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

    def race_at(self, figure: int, trace: int, point: Any) -> Resolved:
        """A dot opens its own run; a bar opens a run that failed, if there is one."""
        run = self.order[trace if figure else point]
        index = self._dots(run)[point] if figure else np.argmax(self.evaluations[run])
        seed, start = divmod(int(index), self.starts.shape[1])
        return self.scenario.reseeded(seed).but(start=self.starts[:, start])


def _evaluations(scenario: Resolved, entry: Entry, starts: Any) -> Any:
    return measure(
        task_of(scenario, entry), starts[0], starts[1], scenario.target
    ).evaluations_to_target


def _random_starts(scenario: Resolved, count: int) -> Any:
    view, random = scenario.view, np.random.RandomState([scenario.seed, 3])
    starts = random.uniform((view.left, view.bottom), (view.right, view.top), (4 * count, 2)).T
    with np.errstate(all="ignore"):
        f = surface_of(scenario.surface).value(*starts)
    starts = starts[:, np.isfinite(f) & (f > scenario.target)][:, :count]
    if not starts.size:
        raise ScenarioError("target", "no start in the view lies above it. Choose a lower target.")
    return starts


def leaderboard(
    scenario: Resolved, crew: Crew, starts: int = 400, seeds: int = 5
) -> Study[Leaderboard]:
    count = check.number("starts", starts, 1, MOST_STARTS, whole=True)
    seeds = check.number("seeds", seeds, 1, MOST_SEEDS, whole=True)
    repeats = [seeds if entry.noise or entry.batch_size else 1 for entry in scenario.optimizers]
    crew.accept(max(repeats) * 2 * work_of(scenario, count), "starts")
    points = yield from crew.do(partial(_random_starts, scenario, count))
    results = iter(
        (
            yield from crew.gather(
                [
                    partial(_evaluations, scenario.reseeded(k), entry, points)
                    for entry, times in zip(scenario.optimizers, repeats, strict=True)
                    for k in range(times)
                ]
            )
        )
    )
    yield Leaderboard(
        scenario, points, [np.array([next(results) for _ in range(times)]) for times in repeats]
    )
