"""What may truthfully be said of a run that has ended. Arguments have one entry per run."""

import numpy as np

from descent_lab.optimizers.algebra import dot, every, is_singular, largest, norm, spectrum
from descent_lab.optimizers.arrays import EPSILON, Flag, Number, Vector, along_axes, take
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.stopping.measures import (
    BEYOND_RETURN,
    BLOWN_UP,
    FAR_AWAY,
    NEAR,
    REACH_WHEN_LEVEL,
    REACH_WHEN_STUCK,
    Units,
    distance_from_centre,
    has_not_moved,
)
from descent_lab.optimizers.stopping.rounding import is_lost
from descent_lab.optimizers.stopping.status import Status, Verdict, Verdicts, statuses_of

LOOKOUTS = np.concatenate([2.0 ** np.arange(-5, 7), 10.0 ** np.arange(3, 31, 3)]).tolist()


def reach(is_level: Flag, is_calm: Flag) -> Number:
    """How close a run must be to a stationary point. A steep ravine's floor is level, not calm."""
    return np.where(is_calm, NEAR, np.where(is_level, REACH_WHEN_LEVEL, REACH_WHEN_STUCK))


def has_failed(verdict: Verdicts | Verdict) -> Flag:
    """Such a run has no final loss: its last point is only the last that had one."""
    status = statuses_of(verdict)
    return np.asarray((status == Status.DIVERGED) | (status == Status.UNDEFINED))


def holds_target(verdict: Verdicts | Verdict, final_loss: Number, target: float) -> Flag:
    """A run that brushes the target on its way past has not reached it."""
    return (final_loss <= target) & ~has_failed(verdict)


def is_leaving_saddle(problem: Problem, p: Vector, after: Vector) -> Flag:
    """Whether the next step adds to the slope along the axis that curves down most."""
    curvatures, axes = spectrum(problem.hessian(p))
    move, axis = after - p, axes[0]
    along, slope = dot(move, axis), dot(problem.gradient(p), axis)
    rounding = 4 * EPSILON * dot(abs(p) + abs(move), abs(axis))
    is_leaving: Flag = (np.sign(along) * np.sign(slope) <= 0) & (abs(along) > rounding)
    return np.asarray(is_leaving & (curvatures[0] < 0))


def falls_without_limit(problem: Problem, p: Vector, heading: Vector, relief: Number) -> Flag:
    """Look ahead over 30 orders of magnitude, along the heading and along its main axis."""
    size = along_axes(problem.scale.size, p)
    heading = heading / size
    heading = heading / largest(abs(heading))
    reach = np.maximum(distance_from_centre(problem, p), 1) * size
    endless = _falls_along(problem, p, heading * reach, relief)
    if (rest := np.flatnonzero(~endless)).size:
        endless[rest] = _falls_along(problem, *take((p, np.trunc(heading) * reach, relief), rest))
    return endless


def _falls_along(problem: Problem, p: Vector, stride: Vector, relief: Number) -> Flag:
    """It plunges, or it falls at every lookout and the drops do not dwindle."""
    f = problem.value(p)
    endless, rows = np.zeros(f.shape, bool), np.arange(f.size)
    abyss, earlier_drop, drop = f - BEYOND_RETURN * relief, f, f
    for i, lookout in enumerate(LOOKOUTS):
        ahead = problem.value(p + lookout * stride)
        drop, f = f - ahead, ahead
        if i == len(LOOKOUTS) - 5:
            earlier_drop = drop
        if not (is_open := (drop > 0) & (f >= abyss)).all():
            endless[rows[(drop > 0) & ~is_open]] = True
            state = take((rows, p, stride, f, abyss, earlier_drop, drop), np.flatnonzero(is_open))
            rows, p, stride, f, abyss, earlier_drop, drop = state
            if not rows.size:
                break
    endless[rows] = drop > 0.5 * earlier_drop
    return endless


def after_breaking(
    problem: Problem, good: Vector, bad: Vector, start_loss: Number
) -> tuple[Verdicts, Flag]:
    """The verdict when the loss at `bad` is absurd or missing, and whether to keep that point."""
    good_loss, bad_loss = problem.value(good), problem.value(bad)
    placed, measured = every(np.isfinite(bad)), np.isfinite(bad_loss)
    was_running_off = abs(good_loss - start_loss) > BLOWN_UP * Units.of(problem, good).relief_from(
        start_loss
    )
    fell = np.where(was_running_off & ~measured, good_loss, bad_loss) < start_loss
    verdict = np.where(fell, Verdict.ESCAPED, Verdict.BLEW_UP)
    if (rows := np.flatnonzero(~(placed & measured))).size:
        # A step that is no number comes from the gradient at the point before.
        culprit = np.where(placed[rows], bad[:, rows], good[:, rows])
        is_far = was_running_off[rows] & (distance_from_centre(problem, good[:, rows]) > FAR_AWAY)
        overflowed = np.where(is_far | fell[rows], verdict[rows], Verdict.OVERFLOWED)
        verdict[rows] = np.where(is_far | problem.overflows(culprit), overflowed, Verdict.HOLE)
    # The tip of a cone has no gradient, and is a minimum all the same.
    if (on_tip := np.flatnonzero((verdict == Verdict.HOLE) & ~placed)).size:
        kinds = problem.kind_at(good[:, on_tip], REACH_WHEN_STUCK)
        verdict[on_tip[kinds == Verdict.MINIMUM]] = Verdict.MINIMUM
    return np.where(np.isfinite(start_loss), verdict, Verdict.HOLE), placed & measured


def at_rest(problem: Problem, p: Vector, after: Vector, is_level: Flag, is_calm: Flag) -> Verdicts:
    """The kind of place at which the runs stay, or ON_ITS_WAY where they do not."""
    verdict = problem.kind_at(p, reach(is_level, is_calm))
    unstable = np.flatnonzero((verdict == Verdict.SADDLE) | (verdict == Verdict.MAXIMUM))
    if unstable.size:
        leaving = is_leaving_saddle(problem, p[:, unstable], after[:, unstable])
        verdict[unstable[leaving]] = Verdict.ON_ITS_WAY
    if (rows := np.flatnonzero((verdict == Verdict.ON_ITS_WAY) & is_calm)).size:
        verdict[rows[has_not_moved(after[:, rows], p[:, rows])]] = Verdict.LEVEL_GROUND
    return verdict


def under_way(
    problem: Problem, before: Vector, p: Vector, after: Vector, start_loss: Number
) -> Verdicts:
    """Whether runs that have not settled are blowing up, escaping, or merely unfinished."""
    f, relief = problem.value(p), Units.of(problem, p).relief_from(start_loss)
    verdict = np.full(f.shape, Verdict.ON_ITS_WAY, np.int8)
    high = np.flatnonzero(f - start_loss > BLOWN_UP * relief)
    if high.size:
        f_before, f_after = problem.value(before[:, high]), problem.value(after[:, high])
        recovering = (f_before > f[high]) & (f[high] > f_after)
        verdict[high[~recovering]] = Verdict.BLEW_UP
    out = np.flatnonzero((f < start_loss) & (distance_from_centre(problem, p) > 0.5))
    if out.size:
        endless = falls_without_limit(problem, *take((p, after - before, relief), out))
        verdict[out[endless]] = Verdict.ESCAPED
    return verdict


def when_stuck(problem: Problem, p: Vector, optimizer: Optimizer, is_spent: Flag) -> Verdicts:
    """Why runs that are at no stationary point cannot move."""
    gradient = problem.gradient(p)
    verdict = np.where(is_spent, Verdict.FROZEN, Verdict.NO_STEP_HELPS)
    is_known = np.isfinite(gradient).all(axis=0)
    if optimizer.needs_hessian:
        hessian = problem.hessian(p)
        is_known &= np.isfinite(hessian).all(axis=(0, 1))
        verdict[is_singular(hessian) & (not optimizer.descends)] = Verdict.SINGULAR
    if (rows := np.flatnonzero(~is_known)).size:
        verdict[rows] = np.where(problem.overflows(p[:, rows]), Verdict.OVERFLOWED, Verdict.HOLE)
    # A line search dives into a pole until it runs out of digits.
    scale = problem.scale
    deep = problem.value(p) < scale.lowest - 2 * scale.relief
    return np.where(deep & ~(norm(gradient) < 1e6 * scale.slope), Verdict.ESCAPED, verdict)


def unless_lost(problem: Problem, p: Vector, verdict: Verdicts) -> Verdicts:
    """Short of a proved point, nothing can be said of a run whose loss is only rounding."""
    is_open = (statuses_of(verdict) == Status.STALLED) | (verdict == Verdict.LEVEL_GROUND)
    if (rows := np.flatnonzero(verdict == Verdict.ON_ITS_WAY)).size:
        is_open[rows] = distance_from_centre(problem, p[:, rows]) > 0.5
    if (rows := np.flatnonzero(is_open)).size:
        verdict[rows[is_lost(problem, p[:, rows])]] = Verdict.LOST
    return verdict
