"""Chooses a learning rate for a surface: the gentlest one that arrives in good time.

The fastest rate would sit at the edge of stability and blow up as soon as the start moved.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.block import Block
from descent_lab.optimizers.engine.loop import STEPS_PER_BLOCK, Task, descend
from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.oracle import PLAIN, Conditions
from descent_lab.optimizers.stopping.status import Status
from descent_lab.optimizers.stopping.verdicts import distance_from_centre

TRIAL_STEPS = 480
DEADLINES = (60, 110, 200)
SAMPLING = 5  # Odd, so that it sees both ends of a two-step oscillation.
CLOSE_ENOUGH = 1e-3
"""The share of the possible fall that may be left."""
ROUND_DIGITS = (1, 1.5, 2, 3, 5, 7)


def natural_rate(optimizer: Optimizer, objective: Objective, start: tuple[float, float]) -> float:
    """The rate at which the first step would cross the whole surface."""
    tiny = 1e-3 * min(objective.scale.size) / max(objective.scale.slope, 1.0)
    task = Task(optimizer, objective, optimizer.defaults | {"lr": tiny}, 1, 0)
    x, y = _trials(task, np.array(start, dtype=float))[..., -1, 0]
    width, height = objective.scale.size
    length = np.hypot((x - start[0]) / width, (y - start[1]) / height)
    return float(np.clip(tiny / length, 1e-90, 1e90)) if 0 < length < np.inf else 1.0


def round_rates(low: float, high: float) -> Any:
    decades = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    rates = np.array([float(f"{digit}e{decade}") for decade in decades for digit in ROUND_DIGITS])
    return rates[(low <= rates) & (rates <= high)]


class Bottom(NamedTuple):
    """The bottom of a start's own valley. Where there is none, the lowest loss in view."""

    loss: float
    point: tuple[float, float] | None


def bottom_below(objective: Objective, start: tuple[float, float]) -> Bottom:
    careful = OPTIMIZERS["bfgs"]
    end = descend(Task(careful, objective, careful.defaults | {"line_search": "exact"}, 60), *start)
    x, y = end.point[:, 0]
    if distance_from_centre(objective, x, y) > 1 or end.status[0] == Status.UNBOUNDED:
        return Bottom(objective.scale.lowest, None)
    return Bottom(float(objective.value(x, y)), (x, y))


def default_target(
    objective: Objective, start: tuple[float, float], bottom: Bottom, is_fit: bool = False
) -> float:
    """Nearly all the way down from the start; with no bottom, an escape."""
    fall = abs(objective.value(*np.array(start)) - bottom.loss) or 1.0
    margin = CLOSE_ENOUGH * fall if bottom.point else 0.1 * fall
    if is_fit:
        # On unscaled data, nearly all of the fall is over while the fit is still useless.
        margin = min(margin, max(0.05 * bottom.loss, 1e-9 * fall))
    return round(float(bottom.loss + margin), -int(np.floor(np.log10(margin / 2))))


def _trials(task: Task, starts: Any) -> Any:
    """x and y at every step, shape (2, steps + 1, rows). A run that has ended stays where it is."""
    trails, last = np.empty((2, task.steps + 1, starts[0].size)), np.zeros(starts[0].size, int)

    def record(block: Block) -> Any:
        last[block.rows] = step = min(block.last, task.steps)
        points = np.reshape([block.xs, block.ys], (2, len(block.xs), -1))
        trails[:, block.first : step + 1, block.rows] = points[:, : step + 1 - block.first]
        return np.full(np.shape(block.xs[0]), step == task.steps)[()]

    # Stopped short of their budget, the trials cost no verdicts.
    descend(replace(task, steps=task.steps + 2 * STEPS_PER_BLOCK), starts[0], starts[1], record)
    for row in np.flatnonzero(last < task.steps):
        trails[:, last[row] :, row] = trails[:, last[row], row, None]
    return trails


def _settling(left: Any, reach: Any, left_from_bottom: Any) -> tuple[Any, Any]:
    """When each rate has arrived, and its score. `left` is the share of the fall still to go."""
    worst_from_here = np.maximum.accumulate(left[::-1])[::-1]
    score = worst_from_here[-20]
    # Staying in view matters unless that means getting nowhere.
    is_fit = reach <= (0.5 if score[reach <= 0.5].min(initial=np.inf) < 0.1 else 0.9)
    holds_bottom = left_from_bottom[-20:].max(axis=0) <= CLOSE_ENOUGH
    if (is_fit & holds_bottom & (score < 0.1)).any():
        is_fit &= holds_bottom
    score = np.where(is_fit, score, np.inf)
    # Leave a margin: the next rate up must be safe too.
    is_safe = is_fit & np.append(score[1:] <= 30 * CLOSE_ENOUGH, False)
    return (worst_from_here <= CLOSE_ENOUGH) & is_safe, score


def _jittering(left: Any, reach: Any) -> tuple[Any, Any]:
    """On batches no rate stays at the bottom. The best weighs its jitter against its progress."""
    score = np.where(reach <= 0.9, left[len(left) // 2 :].mean(axis=0), np.inf)
    is_safe = np.append(np.isfinite(score[1:]), False)
    worst_from_here = np.maximum.accumulate(left[::-1])[::-1]
    return (worst_from_here <= CLOSE_ENOUGH) & is_safe, np.where(is_safe, score, np.inf)


def _escaping(left: Any, is_outside: Any, is_in_hole: Any) -> tuple[Any, Any]:
    """With no bottom, arriving is leaving downhill, be it out of the view or into a hole."""
    leaves = is_outside & (left < 1) | (left <= 0) | is_in_hole & np.roll(left < 1, 1, axis=0)
    arrived = np.logical_or.accumulate(leaves)
    return arrived, np.where(arrived[-1], np.argmax(arrived, axis=0) - TRIAL_STEPS, left[-1])


@np.errstate(all="ignore")
def default_rate(
    optimizer: Optimizer,
    objective: Objective,
    start: tuple[float, float],
    bottom: Bottom,
    conditions: Conditions = PLAIN,
) -> float:
    objective = objective.for_trials()
    natural = natural_rate(optimizer, objective, start)
    if not optimizer.rate_can_vary:
        return float(round_rates(natural / 500, natural / 50)[-1])
    rates = round_rates(1e-6 * natural, natural / 2)
    starts: list[Any] = [start]
    settles = bottom.point is not None and not conditions.is_random
    if settles:
        # Each rate also runs from just beside the bottom, to show whether it could stay there.
        starts.append(np.average(np.array([start, bottom.point]), axis=0, weights=(1, 999)))
    task = Task(
        optimizer,
        objective,
        optimizer.defaults | {"lr": np.tile(rates, len(starts))},
        TRIAL_STEPS,
        conditions=conditions,
    )
    x, y = _trials(task, np.repeat(starts, len(rates), axis=0).T)
    f = objective.value(x[::SAMPLING], y[::SAMPLING])
    left = np.nan_to_num((f - bottom.loss) / (abs(f[0, 0] - bottom.loss) + 1e-300), nan=np.inf)
    left, left_from_bottom = np.hsplit(left, [len(rates)])
    distance = np.nan_to_num(distance_from_centre(objective, x, y), nan=np.inf)[:, : len(rates)]
    if settles:
        arrived, score = _settling(left, distance.max(axis=0), left_from_bottom)
    elif bottom.point:
        arrived, score = _jittering(left, distance.max(axis=0))
    else:
        arrived, score = _escaping(left, distance[::SAMPLING] > 0.5, np.isnan(f[:, : len(rates)]))
    for deadline in DEADLINES if bottom.point else DEADLINES[1:]:
        if (in_time := arrived[deadline // SAMPLING]).any():
            return float(rates[np.argmax(in_time)])
    best = score.min()
    if not np.isfinite(best):
        return float(rates[len(rates) // 2])
    # Among those about as good as the best, again the gentlest.
    near_best = score <= (min(2 * best, (1 + best) / 2) if best > 0 else best) + CLOSE_ENOUGH / 10
    return float(rates[np.argmax(near_best | (score == best))])
