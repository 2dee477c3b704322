"""Finds a method's best settings, with the same budget for every method."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from descent_lab.compare.ranges import Range, searched_range
from descent_lab.compare.scores import Scores, joined, measure
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.stopping.status import Status
from descent_lab.optimizers.task import Task
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import task_of
from descent_lab.surfaces.arrays import Floats, Integers

TRIALS_PER_ROUND = 96
SPREADS = (0.07, 0.02)
"""After a first round over the whole range, each of these looks closer around the best."""
BUDGET = TRIALS_PER_ROUND * (1 + len(SPREADS))
FIRST_GUESS = 16
MARGIN = 4
FINALISTS = 16
EDGE = 0.03
"""The share of a range that counts as its edge."""

Trial = dict[str, float | str]
Columns = dict[str, Floats]
"""Each continuous parameter's value in each trial of a batch."""


class Search(NamedTuple):
    trials: list[Trial]
    """The settings of each trial. The first are the scenario's own."""
    scores: Scores
    best: int
    edges: list[str]


def _order(scores: Scores, score: str, relief: float) -> Integers:
    if score == "steps":
        return np.lexsort((scores.loss, scores.to_target))
    # Runs that settled in one minimum differ by rounding alone, so the quickest of them wins.
    grain = 1e-12 * relief
    loss = np.where(
        scores.status == Status.MINIMUM, np.round(scores.loss / grain) * grain, scores.loss
    )
    return np.lexsort((scores.steps, loss))


def _slowest(task: Task, columns: Columns, starts: Floats, target: float) -> Scores:
    """For each trial, the scores of its worst start."""
    count, trials = starts.shape[1], max(map(len, columns.values()), default=1)
    settings = {name: values.repeat(count) for name, values in columns.items()}
    rows = np.tile(starts, trials) if count * trials > 1 else starts[:, 0]
    scores = measure(replace(task, settings={**task.settings, **settings}), rows, target)
    order = np.lexsort((scores.loss.reshape(-1, count), scores.to_target.reshape(-1, count)))
    worst = order[:, -1] + count * np.arange(trials)
    return Scores._make(column[worst] for column in scores)


@np.errstate(all="ignore")
def best_settings(
    scenario: Resolved,
    entry: Entry,
    score: str,
    in_short: bool = False,
    spreads: tuple[float, ...] = SPREADS,
    starts: Floats | None = None,
) -> Search:
    """With `in_short`, trials run only a few times as long as the quickest needs, and the result is
    the best few, run again in full. With `starts`, a trial is as good as its slowest run from them.
    """
    task, parameters = task_of(scenario, entry), entry.optimizer.parameters
    tunable = [p for p in parameters if p.is_continuous and not p.is_guard]
    ranges = {p.name: searched_range(scenario, entry, p) for p in tunable}
    options = {
        p.name: dict.fromkeys([entry.params[p.name], *p.choices]) for p in parameters if p.choices
    }
    variants = [dict(zip(options, chosen, strict=True)) for chosen in product(*options.values())]
    points = np.reshape(scenario.start, (-1, 1)) if starts is None else starts
    trials: list[Trial] = []
    batches: list[Scores] = []

    def attempt(columns: Columns, variant: dict[str, str], is_short: bool = in_short) -> None:
        steps = task.steps
        if is_short:
            quickest = min((batch.to_target.min() for batch in batches), default=FIRST_GUESS)
            steps = int(min(MARGIN * max(quickest, FIRST_GUESS), steps))
        while True:
            changed = replace(task, settings={**entry.params, **variant}, steps=steps)
            scores = _slowest(changed, columns, points, scenario.target)
            if batches or steps == task.steps or np.isfinite(scores.to_target).any():
                break
            steps = min(MARGIN * steps, task.steps)
        batches.append(scores)
        trials.extend(
            {name: float(values[row]) for name, values in columns.items()} | variant
            for row in range(len(batches[-1].loss))
        )

    def leaders(count: int = 3) -> list[int]:
        return list(_order(joined(batches), score, task.problem.scale.relief)[:count].tolist())

    random, count = RandomState(0), TRIALS_PER_ROUND // len(variants)
    everywhere = _spread_out(ranges, entry, count, random)
    for variant in variants:
        attempt(everywhere, variant)
    for spread in spreads if ranges else ():
        ahead = [trials[i] for i in leaders()]
        attempt(_around(ahead, ranges, spread, random), {n: str(ahead[0][n]) for n in options})
    if in_short:
        finalists = [trials[i] for i in leaders(FINALISTS if ranges else 1)]
        trials[:], batches[:] = [], []
        columns = {name: np.array([trial[name] for trial in finalists]) for name in ranges}
        attempt(columns, {name: str(finalists[0][name]) for name in options}, is_short=False)
    scores, best = joined(batches), leaders()[0]
    edges = [p.name for p in tunable if _is_at_edge(p, ranges[p.name], float(trials[best][p.name]))]
    if score == "steps" and tunable and (lead := tunable[0]).name not in edges:
        largest = ranges[lead.name].high
        tied = np.flatnonzero(scores.to_target == scores.to_target[best])
        # The largest rate tried did as well, so the best may lie beyond.
        if largest < lead.high and any(trials[i][lead.name] == largest for i in tied):
            edges.insert(0, lead.name)
    return Search(trials, scores, best, edges)


def _spread_out(ranges: dict[str, Range], entry: Entry, count: int, random: RandomState) -> Columns:
    """A Latin hypercube. Trial 0 is the run as set, and every second one varies the rate alone."""
    columns = {}
    for i, (name, span) in enumerate(ranges.items()):
        shares = (random.permutation(count) + 0.5) / count
        columns[name] = span.values_at(shares if i else np.linspace(0, 1, count))
        columns[name][:: 2 if i else count] = entry.params[name]
    return columns


def _around(
    trials: list[Trial], ranges: dict[str, Range], spread: float, random: RandomState
) -> Columns:
    columns = {}
    for i, (name, span) in enumerate(ranges.items()):
        centres = span.shares_of(np.array([trial[name] for trial in trials]))
        offsets = spread * (2 if i else 1) * random.standard_normal(TRIALS_PER_ROUND)
        columns[name] = span.values_at(
            np.clip(np.resize(centres, TRIALS_PER_ROUND) + offsets, 0, 1)
        )
    return columns


def _is_at_edge(parameter: Parameter, span: Range, value: float) -> bool:
    """Only where the search ended and the parameter goes on. Zero is where a weight ends."""
    share = span.shares_of(np.array([value]))[0]
    if share > 1 - EDGE:
        return span.high < parameter.high
    return bool(share < EDGE) and not span.has_zero and span.low not in (0, parameter.low)
