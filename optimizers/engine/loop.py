"""The one loop that runs every method, on one start or on many."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.block import Block
from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.oracle import PLAIN, Conditions, Oracle, gradient_per_step
from descent_lab.optimizers.engine.rows import Flag, Number, some, take
from descent_lab.optimizers.engine.rules import Advance, PerCoordinate, Settings
from descent_lab.optimizers.stopping.judge import DEFAULT_TOLERANCE, Outcome, Referee

STEPS_PER_BLOCK = 32
LARGE_BATCH = 3000

Watcher = Callable[[Block], Flag | None]
"""Sees every block. It may return the live rows that it needs no more; they get no verdict."""


@dataclass(frozen=True)
class Task:
    """A method on a surface. A continuous setting may be an array, with a value for each row."""

    optimizer: Optimizer
    objective: Objective
    settings: Mapping[str, Any]
    steps: int
    tolerance: float = DEFAULT_TOLERANCE
    conditions: Conditions = PLAIN


@np.errstate(all="ignore")  # Overflow and NaN are results here: the referee names them.
def descend(
    task: Task,
    x: Number,
    y: Number,
    watch: Watcher | None = None,
    explanations: list[Any] | None = None,
) -> Outcome:
    """Run from (x, y): floats for one run, arrays for a batch. Each row is as if run alone."""
    optimizer, rule, conditions = task.optimizer, task.optimizer.rule, task.conditions
    is_plain = task.objective.is_elementwise and conditions == Conditions(conditions.seed)
    x, y = _broadcast(x, y, task.settings)
    # Lists are left alone by `take`, so a set of candidate rates is not mistaken for rows.
    s = Settings(**{k: list(v) if isinstance(v, tuple) else v for k, v in task.settings.items()})
    oracle, explain = Oracle(task.objective), explanations is not None
    state = rule.start(x, y, s, oracle)
    gradients = gradient_per_step(task.objective, conditions)
    full_rate = task.settings.get("lr")
    factors = conditions.schedule.factors(task.steps).tolist() if conditions.schedule else None
    stride = 1 if optimizer.is_judged_every_step else STEPS_PER_BLOCK

    block = Block(np.arange(np.size(x)), 0, [x], [y], oracle.spent, oracle.spent)
    referee = Referee(optimizer, task.objective, conditions, task.tolerance, task.steps, block)
    after = None
    advance: Advance | None = None
    while True:
        rows, over = block.rows, referee.review(block, after)
        if watch and (unwanted := watch(block)) is not None:
            over = over | unwanted
        if some(over):
            if over.all():
                return referee.outcome
            keep = np.flatnonzero(~over)
            rows, x, y, state, full_rate = take((rows, x, y, state, full_rate), keep)
            oracle.values, oracle.gradients, oracle.hessians = take(oracle.spent, keep)
            s = Settings(**take(vars(s), keep))
            referee.keep(keep)
            advance = None

        first, spent, xs, ys = block.last, oracle.spent, [x], [y]
        if advance is None:
            advance = rule.advance
            if is_plain and rows.size >= LARGE_BATCH and isinstance(rule, PerCoordinate):
                advance = rule.in_place(x, y, state, first + 1, s, task.objective)
        for t in range(first + 1, min(first + stride, task.steps) + 1):
            oracle.step_gradient = next(gradients)
            if factors:
                s.lr = full_rate * factors[t - 1]
            x, y, state, notes = advance(x, y, state, t, s, oracle, explain)
            xs.append(x)
            ys.append(y)
            if explanations is not None:
                explanations.append(notes)
        block = Block(rows, first, xs, ys, spent, oracle.spent)
        if block.last == task.steps:
            # One step more, never shown, tells resting from passing through.
            oracle.step_gradient = next(gradients)
            after = np.array(advance(x, y, state, task.steps + 1, s, oracle, False)[:2])


def _broadcast(x: Number, y: Number, settings: Mapping[str, Any]) -> tuple[Number, Number]:
    per_row = [value for value in (x, y, *settings.values()) if type(value) is np.ndarray]
    if not per_row:
        return np.float64(x), np.float64(y)
    x, y, *_ = np.broadcast_arrays(x, y, *per_row)
    return np.array(x, dtype=float), np.array(y, dtype=float)
