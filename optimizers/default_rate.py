"""Chooses a learning rate for a surface: the gentlest one that arrives in good time.

The fastest rate would sit at the edge of stability and blow up as soon as the start moved.
"""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.algebra import norm
from descent_lab.optimizers.arrays import Flag, Floats
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.batches import descend, paths
from descent_lab.optimizers.methods.bfgs import BFGS
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.stopping.measures import distance_from_centre
from descent_lab.optimizers.stopping.status import Status
from descent_lab.optimizers.task import PLAIN, Conditions, Task

Point = tuple[float, ...]

TRIAL_STEPS = 480
DEADLINES = (60, 110, 200)
SAMPLING = 5  # Odd, so that it sees both ends of a two-step oscillation.
CLOSE_ENOUGH = 1e-3
"""The share of the possible fall that may be left."""
ROUND_DIGITS = (1, 1.5, 2, 3, 5, 7)


def natural_rate(optimizer: Optimizer, problem: Problem, start: Point) -> float:
    """The rate at which the first step would cross the whole surface."""
    tiny = 1e-3 * min(problem.scale.size) / max(problem.scale.slope, 1.0)
    task = Task(optimizer, problem, optimizer.defaults | {"lr": tiny}, 1, 0)
    length = norm((paths(task, np.array(start))[-1, :, 0] - start) / problem.scale.size)
    return float(np.clip(tiny / length, 1e-90, 1e90)) if 0 < length < np.inf else 1.0


def round_rates(low: float, high: float) -> Floats:
    decades = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    rates = np.array([float(f"{digit}e{decade}") for decade in decades for digit in ROUND_DIGITS])
    return rates[(low <= rates) & (rates <= high)]


class Bottom(NamedTuple):
    """The bottom of a start's own valley. Where there is none, the lowest loss in view."""

    loss: float
    point: Point | None


def bottom_below(problem: Problem, start: Point) -> Bottom:
    end = descend(
        Task(BFGS, problem, BFGS.defaults | {"line_search": "exact"}, 60), np.array(start)
    )
    p = end.point[:, 0]
    if distance_from_centre(problem, p) > 1 or end.status[0] == Status.UNBOUNDED:
        return Bottom(problem.scale.lowest, None)
    return Bottom(float(problem.value(p)), tuple(p.tolist()))


def default_target(problem: Problem, start: Point, bottom: Bottom, is_fit: bool = False) -> float:
    """Nearly all the way down from the start; with no bottom, an escape."""
    fall = abs(problem.value(np.array(start, dtype=float)) - bottom.loss) or 1.0
    margin = CLOSE_ENOUGH * fall if bottom.point else 0.1 * fall
    if is_fit:
        # On unscaled data, nearly all of the fall is over while the fit is still useless.
        margin = min(margin, max(0.05 * bottom.loss, 1e-9 * fall))
    return round(float(bottom.loss + margin), -int(np.floor(np.log10(margin / 2))))


def _settling(left: Floats, reach: Floats, left_from_bottom: Floats) -> tuple[Flag, Floats]:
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


def _jittering(left: Floats, reach: Floats) -> tuple[Flag, Floats]:
    """On batches no rate stays at the bottom. The best weighs its jitter against its progress."""
    score = np.where(reach <= 0.9, left[len(left) // 2 :].mean(axis=0), np.inf)
    is_safe = np.append(np.isfinite(score[1:]), False)
    worst_from_here = np.maximum.accumulate(left[::-1])[::-1]
    return (worst_from_here <= CLOSE_ENOUGH) & is_safe, np.where(is_safe, score, np.inf)


def _escaping(left: Floats, is_outside: Flag, is_in_hole: Flag) -> tuple[Flag, Floats]:
    """With no bottom, arriving is leaving downhill, be it out of the view or into a hole."""
    leaves = is_outside & (left < 1) | (left <= 0) | is_in_hole & np.roll(left < 1, 1, axis=0)
    arrived = np.logical_or.accumulate(leaves)
    return arrived, np.where(arrived[-1], np.argmax(arrived, axis=0) - TRIAL_STEPS, left[-1])


@np.errstate(all="ignore")
def default_rate(
    optimizer: Optimizer,
    problem: Problem,
    start: Point,
    bottom: Bottom,
    conditions: Conditions = PLAIN,
) -> float:
    problem = problem.for_trials()
    natural = natural_rate(optimizer, problem, start)
    if not optimizer.rate_can_vary:
        return float(round_rates(natural / 500, natural / 50)[-1])
    rates = round_rates(1e-6 * natural, natural / 2)
    starts = [np.array(start, dtype=float)]
    settles = bottom.point is not None and not conditions.is_random
    if settles:
        # Each rate also runs from just beside the bottom, to show whether it could stay there.
        starts.append(np.average(np.array([start, bottom.point]), axis=0, weights=(1, 999)))
    task = Task(
        optimizer,
        problem,
        optimizer.defaults | {"lr": np.tile(rates, len(starts))},
        TRIAL_STEPS,
        conditions=conditions,
    )
    p = paths(task, np.repeat(starts, len(rates), axis=0).T).swapaxes(0, 1)
    f = problem.value(p[:, ::SAMPLING])
    left = np.nan_to_num((f - bottom.loss) / (abs(f[0, 0] - bottom.loss) + 1e-300), nan=np.inf)
    left, left_from_bottom = np.hsplit(left, [len(rates)])
    distance = np.nan_to_num(distance_from_centre(problem, p[..., : len(rates)]), nan=np.inf)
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
