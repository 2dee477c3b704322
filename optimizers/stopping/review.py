"""Reads from each run's path all that its verdict needs, in NumPy or in the kernel.

A run's numbers have shape (runs, 1) here, and its vectors (n, runs, 1): see `kernel/scans.py`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.algebra import dot, total
from descent_lab.optimizers.arrays import Flag, Floats, Number, Vector, where
from descent_lab.optimizers.kernel.scans import Table, first, lowest
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.stopping.measures import DRIFT, NEAR, REACH_WHEN_STUCK, Units
from descent_lab.optimizers.stopping.status import Verdict

STEPS_BETWEEN_LOOKS = 32
LAST_STEPS = 40
"""So many points show how an unfinished run was moving."""

Evaluate = Callable[[Vector], tuple[Number, Vector]]


class Course(NamedTuple):
    """What is known of the runs beforehand."""

    last: Number
    """The index of a path's last point. The next is where the run would go on to."""
    sound_until: Number
    """An index before which the points are known to be sound."""
    loss_sum: Number
    """Of the sizes of all its losses, or infinity. A modest sum shows that they are all sound."""
    budget: Number
    stride: Number
    """Steps between looks at the gradient."""
    is_spent: Number
    """Whether the schedule has run out by the budget's end."""
    target: Number
    """A loss, or NaN if none is asked about."""
    landmarks: Number
    """Their number."""


class Tables(NamedTuple):
    path: Table
    kinds: Table
    points: Table
    tangents: Table


def landmark_tables(problem: Problem) -> tuple[Floats, ...]:
    """For `Tables`, with a spare entry so that none is empty."""
    tables = (np.asarray(table.T, dtype=float) for table in problem.landmarks)
    return tuple(np.concatenate([t, np.zeros((1, *t.shape[1:]))])[..., None] for t in tables)


class Review(NamedTuple):
    before: Vector
    """At the look before the end or, for a run that broke, its last sound point."""
    p: Vector
    after: Vector
    rest: Vector
    """Where the gradient became level for good."""
    broke: Number
    """The index of its first point that is not sound, or else one beyond the last."""
    level_since: Number
    is_level: Flag
    """At the end, and also after one step more."""
    is_calm: Flag
    has_drifted: Flag
    """Since `rest`."""
    starts_level: Flag
    is_in_doubt: Flag
    """Whether `unfinished` may not be the whole story."""
    unfinished: Number
    """The verdict, should the run turn out to be merely on its way."""
    arrival: Number
    """The step from which it stayed near the minimum by which it ends."""
    first_touch: Number
    """The first step at or below the target, or infinity."""


VECTORS = ("before", "p", "after", "rest")
FLAGS = ("is_level", "is_calm", "has_drifted", "starts_level", "is_in_doubt")


def review(evaluate: Evaluate, tables: Tables, course: Course, units: Units) -> Review:
    path, last, stride = tables.path, course.last, course.stride
    start_loss, start_slope = evaluate(path[0])
    broke = _first_unsound(evaluate, path, course, units, start_loss)
    is_whole, end = broke > last, np.minimum(last, broke)
    p, after = path[end], path[last + 1]
    before = path[np.maximum(where(is_whole, np.floor((last - 1) / stride) * stride, end - 1), 0)]
    f, g = evaluate(p)

    ends_level = is_whole & units.is_level(g)
    level_since = _since(lambda q: units.is_level(evaluate(q)[1]), ends_level, path, last, stride)
    # Level ground is no rest for a run that coasts over it.
    stays = units.is_level(evaluate(after)[1]) & units.is_within(REACH_WHEN_STUCK, after, p)
    is_level, rest = ends_level & stays, path[level_since]

    kind, place = _nearest_landmark(tables, course.landmarks, p, units)
    is_by_minimum = is_whole & (ends_level | (kind == Verdict.MINIMUM.value))
    arrival = _since(
        lambda q: units.squared_distance(q, place) < NEAR**2,
        is_by_minimum,
        path,
        last,
        STEPS_BETWEEN_LOOKS,
    )

    tried = where(np.isnan(course.target), 0, end + 1)
    touch = first(tried, lambda k: evaluate(path[np.minimum(k, last)])[0] <= course.target)

    is_outside = units.from_centre(p) > 0.5
    far_out = where(units.from_centre(p) > 1, Verdict.THROWN_OUT.value, Verdict.GOING_NOWHERE.value)
    progress = where(f == start_loss, Verdict.GOING_NOWHERE.value, Verdict.ON_ITS_WAY.value)
    progress = where(f > start_loss, far_out, progress)
    return Review(
        before,
        p,
        after,
        rest,
        broke,
        level_since,
        is_level,
        is_level & units.is_calm(g),
        ~units.is_within(DRIFT, rest, p),
        # No slope may be the tip of a cone.
        units.is_level(start_slope) | np.isnan(total(start_slope)),
        is_level | is_outside | (f > start_loss),
        _unfinished(path, course, units, is_whole, progress, kind, place),
        where(is_by_minimum, arrival, end),
        where(touch < tried, touch, np.inf),
    )


def _first_unsound(
    evaluate: Evaluate, path: Table, course: Course, units: Units, start_loss: Number
) -> Number:
    """Every step counts, since a run may cross a hole and come out again."""
    last, known = course.last, course.sound_until

    def is_unsound(k: Number) -> Flag:
        p = path[np.minimum(known + k, last)]
        return ~units.is_sound(p, evaluate(p)[0], start_loss)

    # A point that is no number stays so to the end.
    is_clear = units.is_sound(
        path[last], start_loss + abs(start_loss) + course.loss_sum, start_loss
    )
    broke = known + first(where(is_clear, 0, last + 1 - known), is_unsound)
    return where(is_clear, last + 1, where(abs(start_loss) < np.inf, broke, 0))


def _since(
    holds: Callable[[Vector], Flag],
    holds_last: Flag,
    path: Table,
    last: Number,
    stride: Number | int,
) -> Number:
    """The step from which something holds to the end: at every look, and then at every step."""
    looks = np.ceil(last / stride)

    def fails(index: Number) -> Flag:
        return ~holds(path[np.maximum(index, 0)])

    back = first(where(holds_last, looks, 0), lambda k: fails((looks - 1 - k) * stride))
    look = np.minimum((looks - back) * stride, last)
    between = where(holds_last & (back < looks), stride - 1, 0)
    return look - first(between, lambda k: fails(look - 1 - k))


def _nearest_landmark(
    tables: Tables, count: Number, p: Vector, units: Units
) -> tuple[Number, Vector]:
    """Its kind and place, which on a line is the foot of `p`. If none is near, 0 and `p` itself."""
    distance, nearest = lowest(count, lambda k: units.squared_distance(p, tables.points[k]))
    point, tangent = tables.points[nearest], tables.tangents[nearest]
    along, offset = tangent * units.per_size, (p - point) * units.per_size
    share = dot(along, offset) / np.maximum(dot(along, along), 1e-300)
    foot = point + np.minimum(np.maximum(share, -1), 1) * tangent
    return where(distance < NEAR**2, tables.kinds[nearest], 0), where(distance < NEAR**2, foot, p)


def _unfinished(
    path: Table,
    course: Course,
    units: Units,
    is_whole: Flag,
    progress: Number,
    kind: Number,
    place: Vector,
) -> Number:
    """What runs were doing when their steps ran out."""
    last, count = course.budget, np.minimum(course.budget + 1, LAST_STEPS)
    oldest, p, previous = last + 1 - count, path[last], path[last - 1]
    is_open = (course.last == last) & is_whole
    kind = where(units.squared_distance(previous, place) < NEAR**2, kind, 0)
    is_by_minimum = kind == Verdict.MINIMUM.value

    def happens(among: Flag, tries: Number, holds: Callable[[Number], Flag]) -> Flag:
        tries = where(is_open & among, tries, 0)
        return first(tries, holds) < tries

    def distance(k: Number | int) -> Number:
        return units.squared_distance(path[oldest + k], place)

    def farthest(start: Number | int, stop: Number) -> Number:
        tries = where(is_open & is_by_minimum, stop - start, 0)
        return -lowest(tries, lambda k: -distance(start + k))[0]

    half, least_gain = np.ceil(count / 2), -2e-6 * distance(0)
    falters = happens(
        is_by_minimum, half - 1, lambda k: ~(distance(2 * k + 2) - distance(2 * k) < least_gain)
    )
    is_closing = ~falters | (farthest(half, count) < 0.9**2 * farthest(0, half))

    within = 1e-6 * units.gap(previous, p)

    def repeats(k: Number) -> Flag:
        gaps = units.gap(path[oldest + k], previous), units.gap(path[oldest + k + 1], p)
        return (gaps[0] < within) & (gaps[1] < within)

    is_spent = course.is_spent > 0
    moves = happens(is_spent, count, lambda k: units.gap(path[oldest + k], p) > REACH_WHEN_STUCK)
    verdict = progress
    for holds, finding in (
        (kind == Verdict.SADDLE.value, Verdict.BY_A_SADDLE),
        (kind == Verdict.MAXIMUM.value, Verdict.BY_A_MAXIMUM),
        (happens(~is_by_minimum, count - 3, repeats), Verdict.CYCLING),
        (is_by_minimum, Verdict.HOVERING),
        (is_by_minimum & is_closing, Verdict.CLOSING_IN),
        (is_spent & ~moves, Verdict.FROZEN),
    ):
        verdict = where(holds, finding.value, verdict)
    return verdict
