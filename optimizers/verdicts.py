"""What may truthfully be said of a run that has ended. Arguments have one entry per run."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from optimizers.algebra import dot, spectrum
from optimizers.objective import Objective
from optimizers.oracle import hessian_at
from optimizers.rows import EPSILON, Flag, Number, Vector
from optimizers.status import Status

Statuses = NDArray[Any]

# Changes of the loss are in units of the surface's relief, lengths in units of its size.
BLOWN_UP = 30
BEYOND_RETURN = 1e60
FAR_AWAY = 1e9
REACH_WHEN_LEVEL = 0.02
REACH_WHEN_STUCK = 1e-6
DRIFT = 2e-3
LOOKOUTS = np.concatenate([2.0 ** np.arange(-5, 7), 10.0 ** np.arange(3, 31, 3)])[:, None]


def level_gradient(objective: Objective, tolerance: float) -> float:
    """The gradient norm that counts as level: `tolerance`, unless f is on a tiny or huge scale."""
    slope = objective.scale.slope
    return tolerance * max(min(slope, 1.0), slope * 1e-5)


def relief_from(objective: Objective, start_loss: Number) -> Number:
    return objective.scale.relief + abs(start_loss - objective.scale.lowest)


def distance_from_centre(objective: Objective, x: Number, y: Number) -> Number:
    """Above 0.5, the point is outside the region of interest."""
    (centre_x, centre_y), (width, height) = objective.scale.centre, objective.scale.size
    return np.maximum(abs(x - centre_x) / width, abs(y - centre_y) / height)


def has_not_moved(x: Number, y: Number, before_x: Number, before_y: Number) -> Flag:
    return (abs(x - before_x) <= 4 * EPSILON * abs(x)) & (abs(y - before_y) <= 4 * EPSILON * abs(y))


def is_leaving_saddle(objective: Objective, p: Vector, after: Vector) -> Flag:
    """Whether the next step adds to the slope along the axis that curves down most."""
    axis = spectrum(hessian_at(objective, p)).low_axis
    slope_now, slope_after = (np.array(objective.gradient(*point)) for point in (p, after))
    grows = abs(dot(slope_after, axis)) > abs(dot(slope_now, axis))
    move = after - p
    rounding = 4 * EPSILON * dot(abs(p) + abs(move), abs(axis))
    return grows & (abs(dot(move, axis)) > rounding)


def falls_without_limit(objective: Objective, p: Vector, heading: Vector, relief: Number) -> Flag:
    """Look ahead over 30 orders of magnitude, along the heading and along its main axis."""
    size = np.array(objective.scale.size)[:, None]
    heading = heading / size
    heading = heading / abs(heading).max(axis=0)
    reach = np.maximum(distance_from_centre(objective, *p), 1) * LOOKOUTS
    f = objective.value(*p)
    endless = np.zeros(f.shape, dtype=bool)
    for dx, dy in (heading * size, np.trunc(heading) * size):
        ahead = objective.value(p[0] + reach * dx, p[1] + reach * dy)
        drops = -np.diff(ahead, axis=0, prepend=f[None])
        falling = np.logical_and.accumulate(drops > 0, axis=0)
        plunges = (falling & (f - ahead > BEYOND_RETURN * relief)).any(axis=0)
        endless |= plunges | (falling[-1] & (drops[-1] > 0.5 * drops[-5]))
    return endless


def after_breaking(
    objective: Objective, good: Vector, bad: Vector, start_loss: Number
) -> tuple[Statuses, Flag]:
    """The verdict when the loss at `bad` is absurd or missing, and whether to keep that point."""
    good_loss, bad_loss = objective.value(*good), objective.value(*bad)
    placed = np.isfinite(bad).all(axis=0)
    nudge = 1e-6 * np.array(objective.scale.size)[:, None]
    on_pole = np.isfinite(objective.value(*(bad + nudge))) & ~np.isfinite(bad_loss)
    measured = placed & ~np.isnan(bad_loss) & ~on_pole
    was_running_off = abs(good_loss - start_loss) > BLOWN_UP * relief_from(objective, start_loss)
    overflowed = placed & (distance_from_centre(objective, *bad) > 1e30)
    overflowed |= was_running_off & (distance_from_centre(objective, *good) > FAR_AWAY)
    fell = np.where(measured, bad_loss < start_loss, was_running_off & (good_loss < start_loss))
    status = np.where(fell, Status.UNBOUNDED, Status.DIVERGED)
    status = np.where(measured | overflowed, status, Status.UNDEFINED)
    # The tip of a cone has no gradient, and is a minimum all the same.
    on_tip = np.flatnonzero((status == Status.UNDEFINED) & ~placed)
    if on_tip.size:
        kinds = objective.kind_at(good[0, on_tip], good[1, on_tip], REACH_WHEN_STUCK)
        status[on_tip[kinds == Status.MINIMUM]] = Status.MINIMUM
    return status, placed & np.isfinite(bad_loss)


def at_rest(objective: Objective, p: Vector, after: Vector, level: Flag) -> Statuses:
    """The kind of place at which the runs stay, or OUT_OF_STEPS where they do not."""
    status = objective.kind_at(p[0], p[1], np.where(level, REACH_WHEN_LEVEL, REACH_WHEN_STUCK))
    unstable = np.flatnonzero((status == Status.SADDLE) | (status == Status.MAXIMUM))
    if unstable.size:
        leaving = is_leaving_saddle(objective, p[:, unstable], after[:, unstable])
        status[unstable[leaving]] = Status.OUT_OF_STEPS
    status[(status == Status.OUT_OF_STEPS) & level & has_not_moved(*after, *p)] = Status.FLAT
    return status


def under_way(
    objective: Objective, before: Vector, p: Vector, after: Vector, start_loss: Number
) -> Statuses:
    """Whether runs that have not settled are blowing up, escaping, or merely unfinished."""
    f, relief = objective.value(*p), relief_from(objective, start_loss)
    status = np.full(f.shape, Status.OUT_OF_STEPS)
    high = np.flatnonzero(f - start_loss > BLOWN_UP * relief)
    if high.size:
        f_before, f_after = objective.value(*before[:, high]), objective.value(*after[:, high])
        recovering = (f_before > f[high]) & (f[high] > f_after)
        status[high[~recovering]] = Status.DIVERGED
    out = np.flatnonzero((f < start_loss) & (distance_from_centre(objective, *p) > 0.5))
    if out.size:
        endless = falls_without_limit(objective, p[:, out], (after - before)[:, out], relief[out])
        status[out[endless]] = Status.UNBOUNDED
    return status


def when_stuck(objective: Objective, p: Vector, needs_hessian: bool) -> Statuses:
    derivatives = objective.gradient(*p) + (objective.hessian(*p) if needs_hessian else ())
    status = np.where(np.isfinite(derivatives).all(axis=0), Status.STALLED, Status.UNDEFINED)
    # A line search dives into a pole until it runs out of digits.
    scale = objective.scale
    deep = objective.value(*p) < scale.lowest - 2 * scale.relief
    return np.where(
        deep & ~(np.hypot(*derivatives[:2]) < 1e6 * scale.slope), Status.UNBOUNDED, status
    )
