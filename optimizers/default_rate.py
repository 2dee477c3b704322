"""Chooses a learning rate for a surface: the gentlest one that arrives in good time.

The fastest rate would sit at the edge of stability and blow up as soon as the start moved.
"""

from typing import Any

import numpy as np

from optimizers import OPTIMIZERS
from optimizers.block import Block
from optimizers.declaration import Optimizer
from optimizers.loop import Task, descend
from optimizers.objective import Objective
from optimizers.oracle import PLAIN, Conditions
from optimizers.status import Status
from optimizers.verdicts import distance_from_centre

TRIAL_STEPS = 480
DEADLINES = (60, 110, 200)
SAMPLING = 5  # Odd, so that it sees both ends of a two-step oscillation.
CLOSE_ENOUGH = 1e-3
"""The share of the possible fall that may be left."""
ROUND_DIGITS = (1, 1.5, 2, 3, 5, 7)


def natural_rate(optimizer: Optimizer, objective: Objective, start: tuple[float, float]) -> float:
    """The rate at which the first step would cross the whole surface."""
    tiny = 1e-3 * min(objective.scale.size) / max(objective.scale.slope, 1.0)
    blocks: list[Block] = []
    descend(
        Task(optimizer, objective, optimizer.defaults | {"lr": tiny}, 1, 0), *start, blocks.append
    )
    width, height = objective.scale.size
    length = np.hypot(
        (blocks[-1].xs[-1] - start[0]) / width, (blocks[-1].ys[-1] - start[1]) / height
    )
    return float(np.clip(tiny / length, 1e-90, 1e90)) if 0 < length < np.inf else 1.0


def round_rates(low: float, high: float) -> Any:
    decades = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    rates = np.array([float(f"{digit}e{decade}") for decade in decades for digit in ROUND_DIGITS])
    return rates[(low <= rates) & (rates <= high)]


def reachable_loss(objective: Objective, start: tuple[float, float]) -> tuple[float, bool]:
    """The loss at the bottom of the start's own valley, and whether there is such a bottom."""
    careful = OPTIMIZERS["bfgs"]
    end = descend(Task(careful, objective, careful.defaults | {"line_search": "exact"}, 60), *start)
    if distance_from_centre(objective, *end.point)[0] > 1 or end.status[0] == Status.UNBOUNDED:
        return objective.scale.lowest, False
    return float(objective.value(*end.point)[0]), True


@np.errstate(all="ignore")
def default_rate(
    optimizer: Optimizer,
    objective: Objective,
    start: tuple[float, float],
    goal: tuple[float, bool],
    conditions: Conditions = PLAIN,
) -> float:
    """`goal` is the surface's `reachable_loss`, which all methods share."""
    natural = natural_rate(optimizer, objective, start)
    if not optimizer.rate_can_vary:
        return float(round_rates(natural / 500, natural / 50)[-1])
    rates = round_rates(1e-6 * natural, natural / 2)
    x, y = np.full((2, TRIAL_STEPS + 1, len(rates)), np.nan)

    def record(block: Block) -> None:
        for trail, points in ((x, block.xs), (y, block.ys)):
            trail[block.first : block.last + 1, block.rows] = points
            trail[block.last + 1 :, block.rows] = points[-1]

    descend(
        Task(
            optimizer,
            objective,
            optimizer.defaults | {"lr": rates},
            TRIAL_STEPS,
            conditions=conditions,
        ),
        *start,
        record,
    )
    sampled = np.arange(0, TRIAL_STEPS + 1, SAMPLING)
    f = objective.value(x[sampled], y[sampled])
    bottom, is_bounded = goal
    left = np.nan_to_num((f - bottom) / (abs(f[0] - bottom) + 1e-300), nan=np.inf)
    outside = ~(distance_from_centre(objective, x, y) <= 0.5)
    if is_bounded:
        worst_from_here = np.maximum.accumulate(left[::-1])[::-1]
        score = np.where(outside.any(axis=0), np.inf, worst_from_here[-20])
        # Leave a margin: the next rate up must be safe too.
        is_safe = np.isfinite(score) & np.append(score[1:] <= 30 * CLOSE_ENOUGH, False)
        arrived = (worst_from_here <= CLOSE_ENOUGH) & is_safe
    else:
        # With no bottom, arriving is leaving downhill, be it out of the view or into a hole.
        in_hole = np.isnan(f) & np.roll(left < 1, 1, axis=0)
        arrived = np.logical_or.accumulate(outside[sampled] & (left < 1) | (left <= 0) | in_hole)
        score = np.where(arrived[-1], np.argmax(arrived, axis=0) - TRIAL_STEPS, left[-1])
    for deadline in DEADLINES if is_bounded else DEADLINES[1:]:
        if (in_time := arrived[deadline // SAMPLING]).any():
            return float(rates[np.argmax(in_time)])
    best = score.min()
    if not np.isfinite(best):
        return float(rates[len(rates) // 2])
    # Among those about as good as the best, again the gentlest.
    near_best = score <= (min(2 * best, (1 + best) / 2) if best > 0 else best) + CLOSE_ENOUGH / 10
    return float(rates[np.argmax(near_best | (score == best))])
