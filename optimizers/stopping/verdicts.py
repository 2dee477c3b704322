"""What may truthfully be said of a run that has ended. Arguments have one entry per run."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.algebra import dot, is_singular, spectrum
from descent_lab.optimizers.engine.block import Rows
from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.oracle import hessian_at
from descent_lab.optimizers.engine.rows import EPSILON, Flag, Number, Vector
from descent_lab.optimizers.stopping.rounding import is_lost
from descent_lab.optimizers.stopping.status import Status, Verdict, statuses_of

Verdicts = NDArray[Any]

# Changes of the loss are in units of the surface's relief, lengths in units of its size.
BLOWN_UP = 30
BEYOND_RETURN = 1e60
FAR_AWAY = 1e9
NEAR = 0.02
REACH_WHEN_LEVEL = 1e-4
REACH_WHEN_STUCK = 1e-6
DRIFT = 2e-3
SPENT = 1e-3
"""With less than this share of its rate left, a schedule has run out."""
LAST_STEPS = 40
"""So many points show how an unfinished run was moving."""
LOOKOUTS = np.concatenate([2.0 ** np.arange(-5, 7), 10.0 ** np.arange(3, 31, 3)])[:, None]


def calm_gradient(objective: Objective, tolerance: float) -> float:
    """The gradient norm that is small by any measure: `tolerance`, or less on a tiny scale."""
    return tolerance * min(objective.scale.slope, 1.0)


def level_gradient(objective: Objective, tolerance: float) -> float:
    """The gradient norm that counts as level. On a huge scale, rounding alone is more than calm."""
    return max(calm_gradient(objective, tolerance), tolerance * objective.scale.slope * 1e-5)


def reach(is_level: Flag, is_calm: Flag) -> Number:
    """How close a run must be to a stationary point. A steep ravine's floor is level, not calm."""
    return np.select([is_calm, is_level], [NEAR, REACH_WHEN_LEVEL], REACH_WHEN_STUCK)


def relief_from(objective: Objective, start_loss: Number) -> Number:
    return objective.scale.relief + abs(start_loss - objective.scale.lowest)


def distance_from_centre(objective: Objective, x: Number, y: Number) -> Number:
    """Above 0.5, the point is outside the region of interest."""
    (centre_x, centre_y), (width, height) = objective.scale.centre, objective.scale.size
    return np.maximum(abs(x - centre_x) / width, abs(y - centre_y) / height)


def has_not_moved(x: Number, y: Number, before_x: Number, before_y: Number) -> Flag:
    return (abs(x - before_x) <= 4 * EPSILON * abs(x)) & (abs(y - before_y) <= 4 * EPSILON * abs(y))


def has_failed(verdict: Any) -> Flag:
    """Such a run has no final loss: its last point is only the last that had one."""
    status = statuses_of(verdict)
    return (status == Status.DIVERGED) | (status == Status.UNDEFINED)


def holds_target(verdict: Any, final_loss: Number, target: float) -> Flag:
    """A run that brushes the target on its way past has not reached it."""
    return (final_loss <= target) & ~has_failed(verdict)


def is_leaving_saddle(objective: Objective, p: Vector, after: Vector) -> Flag:
    """Whether the next step adds to the slope along the axis that curves down most."""
    curvature, _, axis, _ = spectrum(hessian_at(objective, p))
    move = after - p
    along, slope = dot(move, axis), dot(np.array(objective.gradient(*p)), axis)
    rounding = 4 * EPSILON * dot(abs(p) + abs(move), abs(axis))
    return (curvature < 0) & (np.sign(along) * np.sign(slope) <= 0) & (abs(along) > rounding)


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
) -> tuple[Verdicts, Flag]:
    """The verdict when the loss at `bad` is absurd or missing, and whether to keep that point."""
    good_loss, bad_loss = objective.value(*good), objective.value(*bad)
    placed, measured = np.isfinite(bad).all(axis=0), np.isfinite(bad_loss)
    was_running_off = abs(good_loss - start_loss) > BLOWN_UP * relief_from(objective, start_loss)
    fell = np.where(was_running_off & ~measured, good_loss, bad_loss) < start_loss
    verdict = np.where(fell, Verdict.ESCAPED, Verdict.BLEW_UP)
    if (rows := np.flatnonzero(~(placed & measured))).size:
        # A step that is no number comes from the gradient at the point before.
        culprit = np.where(placed[rows], bad[:, rows], good[:, rows])
        is_far = was_running_off[rows] & (
            distance_from_centre(objective, *good[:, rows]) > FAR_AWAY
        )
        overflowed = np.where(is_far | fell[rows], verdict[rows], Verdict.OVERFLOWED)
        verdict[rows] = np.where(is_far | objective.overflows(*culprit), overflowed, Verdict.HOLE)
    # The tip of a cone has no gradient, and is a minimum all the same.
    if (on_tip := np.flatnonzero((verdict == Verdict.HOLE) & ~placed)).size:
        kinds = objective.kind_at(good[0, on_tip], good[1, on_tip], REACH_WHEN_STUCK)
        verdict[on_tip[kinds == Verdict.MINIMUM]] = Verdict.MINIMUM
    return verdict, placed & measured


def at_rest(
    objective: Objective, p: Vector, after: Vector, is_level: Flag, is_calm: Flag
) -> Verdicts:
    """The kind of place at which the runs stay, or ON_ITS_WAY where they do not."""
    verdict = objective.kind_at(p[0], p[1], reach(is_level, is_calm))
    unstable = np.flatnonzero((verdict == Verdict.SADDLE) | (verdict == Verdict.MAXIMUM))
    if unstable.size:
        leaving = is_leaving_saddle(objective, p[:, unstable], after[:, unstable])
        verdict[unstable[leaving]] = Verdict.ON_ITS_WAY
    is_still = is_calm & has_not_moved(*after, *p)
    verdict[(verdict == Verdict.ON_ITS_WAY) & is_still] = Verdict.LEVEL_GROUND
    return verdict


def under_way(
    objective: Objective, before: Vector, p: Vector, after: Vector, start_loss: Number
) -> Verdicts:
    """Whether runs that have not settled are blowing up, escaping, or merely unfinished."""
    f, relief = objective.value(*p), relief_from(objective, start_loss)
    verdict = np.full(f.shape, Verdict.ON_ITS_WAY)
    high = np.flatnonzero(f - start_loss > BLOWN_UP * relief)
    if high.size:
        f_before, f_after = objective.value(*before[:, high]), objective.value(*after[:, high])
        recovering = (f_before > f[high]) & (f[high] > f_after)
        verdict[high[~recovering]] = Verdict.BLEW_UP
    out = np.flatnonzero((f < start_loss) & (distance_from_centre(objective, *p) > 0.5))
    if out.size:
        endless = falls_without_limit(objective, p[:, out], (after - before)[:, out], relief[out])
        verdict[out[endless]] = Verdict.ESCAPED
    return verdict


def when_stuck(objective: Objective, p: Vector, optimizer: Optimizer, rate_left: float) -> Verdicts:
    """Why runs that are at no stationary point cannot move."""
    gradient = np.array(objective.gradient(*p))
    verdict = np.full(p.shape[1], Verdict.FROZEN if rate_left < SPENT else Verdict.NO_STEP_HELPS)
    is_known = np.isfinite(gradient).all(axis=0)
    if optimizer.needs_hessian:
        hessian = hessian_at(objective, p)
        is_known &= np.isfinite(hessian).all(axis=(0, 1))
        verdict[is_singular(hessian) & (not optimizer.descends)] = Verdict.SINGULAR
    if (rows := np.flatnonzero(~is_known)).size:
        overflowed = objective.overflows(*p[:, rows])
        verdict[rows] = np.where(overflowed, Verdict.OVERFLOWED, Verdict.HOLE)
    # A line search dives into a pole until it runs out of digits.
    scale = objective.scale
    deep = objective.value(*p) < scale.lowest - 2 * scale.relief
    return np.where(deep & ~(np.hypot(*gradient) < 1e6 * scale.slope), Verdict.ESCAPED, verdict)


def unless_lost(objective: Objective, p: Vector, verdict: Verdicts) -> Verdicts:
    """Short of a proved point, nothing can be said of a run whose loss is only rounding."""
    is_open = (statuses_of(verdict) == Status.STALLED) | (verdict == Verdict.LEVEL_GROUND)
    is_open |= (verdict == Verdict.ON_ITS_WAY) & (distance_from_centre(objective, *p) > 0.5)
    if (rows := np.flatnonzero(is_open)).size:
        verdict[rows[is_lost(objective, *p[:, rows])]] = Verdict.LOST
    return verdict


def unfinished(
    objective: Objective, trail: Vector, start_loss: Number, rate_left: float
) -> Verdicts:
    """What runs were doing when their steps ran out. `trail` has shape (2, last points, runs)."""
    size, p = np.array(objective.scale.size)[:, None], trail[:, -1]
    f = objective.value(*p)
    verdict = np.where(f < start_loss, Verdict.ON_ITS_WAY, Verdict.GOING_NOWHERE)
    verdict[(f > start_loss) & (distance_from_centre(objective, *p) > 1)] = Verdict.THROWN_OUT
    kind, place = objective.stationary_near(*p)
    is_near = (((trail[:, -2] - place) / size) ** 2).sum(axis=0) < NEAR**2
    kind = np.where(is_near, kind, 0)
    verdict[kind == Verdict.SADDLE] = Verdict.BY_A_SADDLE
    verdict[kind == Verdict.MAXIMUM] = Verdict.BY_A_MAXIMUM
    verdict[_cycling(trail, np.flatnonzero(kind != Verdict.MINIMUM), size)] = Verdict.CYCLING
    if (rows := np.flatnonzero(kind == Verdict.MINIMUM)).size:
        dx, dy = ((trail[i][:, rows] - place[i, rows]) / size[i] for i in (0, 1))
        verdict[rows] = np.where(
            _is_closing(dx * dx + dy * dy), Verdict.CLOSING_IN, Verdict.HOVERING
        )
    if rate_left < SPENT:
        verdict[(np.ptp(trail, axis=1) <= REACH_WHEN_STUCK * size).all(axis=0)] = Verdict.FROZEN
    return verdict


def _is_closing(squared_distance: Number) -> Flag:
    earlier, later = np.array_split(squared_distance, 2)
    gains = np.diff(squared_distance[::2], axis=0)
    is_steady = (gains < -2e-6 * squared_distance[0]).all(axis=0)
    return is_steady | (later.max(axis=0) < 0.9**2 * earlier.max(axis=0))


def _cycling(trail: Vector, rows: Rows, size: Vector) -> Rows:
    """Those of `rows` whose last two points are those of a few steps before."""
    last = trail[:, -2:, rows] / size[:, None]
    within = 1e-6 * abs(last[:, 0] - last[:, -1]).max(axis=0)
    gaps = abs(trail[0, 1:-2, rows].T / size[0] - last[0, -1])
    before, column = np.nonzero(gaps < within)
    earlier = trail[:, [before, before + 1], rows[column]] / size[:, None]
    repeats = abs(earlier - last[..., column]).max(axis=(0, 1)) < within[column]
    return np.asarray(rows[column[repeats]])
