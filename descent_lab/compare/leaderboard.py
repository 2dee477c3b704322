"""Over many starts and seeds: how often each optimizer succeeds, and at what cost."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from descent_lab.compare.cost import work_of
from descent_lab.compare.result import Record, Result
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import measure
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import surface_of, task_of
from descent_lab.surfaces.arrays import Floats

MOST_STARTS = 10_000
MOST_SEEDS = 32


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


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(Result):
    """`evaluations[run]` has shape (seeds, starts), and is infinite where the run failed."""

    starts: Floats
    evaluations: list[Floats]

    @cached_property
    def records(self) -> list[Record]:
        return list(map(self._record, self.labels, self.evaluations))

    @property
    def order(self) -> list[int]:
        """The runs by success, then by cost."""
        ranks = [(-r["success_rate"], r["median_evaluations"] or 0) for r in self.records]
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    def _record(self, label: str, evaluations: Floats) -> Record:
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

    def table(self) -> list[Record]:
        return [self.records[run] for run in self.order]


def _evaluations(scenario: Resolved, entry: Entry, starts: Floats) -> Floats:
    return measure(task_of(scenario, entry), starts, scenario.target).evaluations_to_target


def _random_starts(scenario: Resolved, count: int) -> Floats:
    view, random = scenario.view, np.random.RandomState([scenario.seed, 3])
    starts = random.uniform((view.left, view.bottom), (view.right, view.top), (4 * count, 2)).T
    with np.errstate(all="ignore"):
        f = surface_of(scenario.surface).value(*starts)
    starts = starts[:, np.isfinite(f) & (f > scenario.target)][:, :count]
    if not starts.size:
        raise ScenarioError("target", "no start in the view lies above it. Choose a lower target.")
    return starts


def leaderboard(
    scenario: Resolved, runner: Runner, starts: int, seeds: int
) -> Progress[Leaderboard]:
    count = check.number("starts", starts, 1, MOST_STARTS, whole=True)
    seeds = check.number("seeds", seeds, 1, MOST_SEEDS, whole=True)
    repeats = [seeds if entry.noise or entry.batch_size else 1 for entry in scenario.optimizers]
    runner.admit(scenario, max(repeats) * 2 * work_of(scenario, count), "starts")
    points = yield from runner.call(partial(_random_starts, scenario, count))
    results = yield from runner.gather_groups(
        [
            [partial(_evaluations, scenario.reseeded(k), entry, points) for k in range(times)]
            for entry, times in zip(scenario.optimizers, repeats, strict=True)
        ]
    )
    note = (
        f"Success is a loss of {scenario.target:g} within {scenario.steps:,} steps, "
        f"from {points.shape[1]:,} random starts above it. "
        "Runs with noise or batches repeat over the seeds. Evaluations count successes only."
    )
    yield Leaderboard(scenario, [note], points, list(map(np.array, results)))
