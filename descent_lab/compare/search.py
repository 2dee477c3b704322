"""Finds a method's best settings, with the same budget for every method."""

from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from descent_lab.compare.scores import Scores, joined, measure
from descent_lab.optimizers.default_rate import natural_rate
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.stopping.status import Status
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import surface_of, task_of
from descent_lab.surfaces.arrays import Floats, Integers

TRIALS_PER_ROUND = 96
SPREADS = (0.07, 0.02)
"""After a first round over the whole range, each of these looks closer around the best."""
BUDGET = TRIALS_PER_ROUND * (1 + len(SPREADS))
EDGE = 0.03
LONGEST_MEMORY = 0.999


class Axis(NamedTuple):
    """A parameter's range, laid over the unit interval."""

    parameter: Parameter
    low: float
    high: float

    def value_at(self, share: Floats) -> Floats:
        if self.parameter.kind == "near_one":
            return np.round(
                1 - _rounded((1 - self.low) ** (1 - share) * (1 - self.high) ** share), 8
            )
        if self.parameter.kind == "log":
            return _rounded(self.low ** (1 - share) * self.high**share)
        return _rounded(self.low + share * (self.high - self.low))

    def share_of(self, value: float) -> float:
        shares = np.linspace(0, 1, 201)
        return float(np.interp(value, self.value_at(shares), shares))


def _rounded(values: Floats) -> Floats:
    """To four digits, so that what is reported is exactly what was tried."""
    return np.array([float(f"{value:.4g}") for value in values])


def axis_of(scenario: Resolved, entry: Entry, name: str) -> Axis:
    parameter = entry.optimizer.parameter(name)
    if name == "lr" and parameter.default is None:
        surface = surface_of(scenario.surface)
        natural = natural_rate(entry.optimizer, surface, surface.start)
        return Axis(
            parameter, max(1e-6 * natural, parameter.low), min(10 * natural, parameter.high)
        )
    low, high = parameter.useful_range
    return Axis(parameter, low, min(high, LONGEST_MEMORY) if parameter.kind == "near_one" else high)


class Search(NamedTuple):
    trials: list[dict[str, Any]]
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


@np.errstate(all="ignore")
def best_settings(
    scenario: Resolved,
    entry: Entry,
    score: str,
    first_touch: bool = False,
    spreads: tuple[float, ...] = SPREADS,
) -> Search:
    """With `first_touch`, a round ends as soon as one trial touches the target."""
    task, parameters = task_of(scenario, entry), entry.optimizer.parameters

    def ranked(scores: Scores) -> Integers:
        return _order(scores, score, task.objective.scale.relief)

    def tried(settings: dict[str, Any], steps: int = task.steps) -> Scores:
        changed = replace(task, settings={**entry.params, **settings}, steps=steps)
        return measure(changed, *scenario.start, scenario.target, first_touch)

    tunable = [
        p.name
        for p in parameters
        if p.name in ("lr", "radius", "size") or p.kind in ("near_one", "linear")
    ]
    if "line_search" in entry.params:
        options = {
            p.name: dict.fromkeys([entry.params[p.name], *p.choices])
            for p in parameters
            if p.choices
        }
        trials = [dict(zip(options, chosen, strict=True)) for chosen in product(*options.values())]
        batches: list[Scores] = []
        for trial in trials:
            record = (
                min((batch.to_target[0] for batch in batches), default=np.inf)
                if first_touch
                else np.inf
            )
            batches.append(tried(trial, int(np.clip(record, 1, task.steps))))
        scores = joined(batches)
        return Search(trials, scores, int(ranked(scores)[0]), [])

    axes = [axis_of(scenario, entry, name) for name in tunable]
    random = np.random.RandomState(0)
    # A Latin hypercube. Half its trials keep the other settings, so the rate alone is searched too.
    shares = np.array(
        [(random.permutation(TRIALS_PER_ROUND) + 0.5) / TRIALS_PER_ROUND for _ in axes]
    )
    shares[0] = np.linspace(0, 1, TRIALS_PER_ROUND)
    columns = np.array([axis.value_at(row) for axis, row in zip(axes, shares, strict=True)])
    own = np.array([[entry.params[name]] for name in tunable])
    columns[1:, ::2], columns[:, :1] = own[1:], own
    scores = tried(dict(zip(tunable, columns, strict=True)))
    for spread in spreads:
        leaders = columns[:, ranked(scores)[:3]]
        closer = np.array(
            [
                axis.value_at(
                    np.clip(
                        np.resize([axis.share_of(v) for v in values], TRIALS_PER_ROUND)
                        + spread * (2 if i else 1) * random.standard_normal(TRIALS_PER_ROUND),
                        0,
                        1,
                    )
                )
                for i, (axis, values) in enumerate(zip(axes, leaders, strict=True))
            ]
        )
        columns = np.concatenate([columns, closer], axis=1)
        scores = joined([scores, tried(dict(zip(tunable, closer, strict=True)))])
    best = int(ranked(scores)[0])
    edges = [
        axis.parameter.name
        for axis, value in zip(axes, columns[:, best], strict=True)
        # Zero is where a weight ends, not where the search did.
        if axis.share_of(value) > 1 - EDGE or (axis.share_of(value) < EDGE and axis.low > 0)
    ]
    is_tied = scores.to_target[TRIALS_PER_ROUND - 1] == scores.to_target[best]
    if score == "steps" and is_tied and tunable[0] not in edges:
        edges.insert(
            0, tunable[0]
        )  # The largest rate tried did as well, so the best may lie beyond.
    return Search(
        [dict(zip(tunable, trial, strict=True)) for trial in columns.T.tolist()],
        scores,
        best,
        edges,
    )
