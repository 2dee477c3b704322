"""Decides after each block of steps which runs are over, and keeps their results.

A run is stopped early only where it provably stays. Any other uses its whole budget, and the steps
that it spent at rest are trimmed afterwards: Adam can lie still for long, and then leave.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.block import Block, Rows, select, start_of_final_stretch
from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.oracle import Conditions
from descent_lab.optimizers.engine.rows import Flag, Number, Vector, pick, some, take
from descent_lab.optimizers.stopping import verdicts
from descent_lab.optimizers.stopping.status import Status, Verdict, statuses_of

DEFAULT_TOLERANCE = 1e-8


class Outcome(NamedTuple):
    """How each run ended, along the last axis."""

    verdict: NDArray[np.int8]
    steps: NDArray[np.int64]
    point: NDArray[np.float64]
    evaluations: NDArray[np.int64]
    """Values, gradients and Hessians."""

    @property
    def status(self) -> NDArray[np.int8]:
        return np.asarray(statuses_of(self.verdict))


class Referee:
    def __init__(
        self,
        optimizer: Optimizer,
        objective: Objective,
        conditions: Conditions,
        tolerance: float,
        steps: int,
        start: Block,
    ) -> None:
        self.optimizer, self.objective = optimizer, objective
        self.tolerance, self.trims = tolerance, tolerance > 0
        self.level_gradient = verdicts.level_gradient(objective, tolerance or DEFAULT_TOLERANCE)
        self.calm_gradient = verdicts.calm_gradient(objective, tolerance or DEFAULT_TOLERANCE)
        self.steps, self.schedule = steps, conditions.schedule
        self.last_blocks: list[Block] = []
        self.may_stop_at_start = self.trims and not conditions.is_random
        steady = self.may_stop_at_start and conditions.schedule is None
        self.patience = optimizer.patience if steady or optimizer.is_judged_every_step else None
        count = start.rows.size
        self.outcome = Outcome(
            np.zeros(count, np.int8),
            np.zeros(count, np.int64),
            np.zeros((2, count)),
            np.zeros((3, count), np.int64),
        )
        # From here on, one entry per live row.
        self.start_loss = objective.value(start.xs[0], start.ys[0])
        self.absurd_change = verdicts.BEYOND_RETURN * verdicts.relief_from(
            objective, self.start_loss
        )
        self.was_level: Flag = np.False_
        self.steps_still: Number = 0

    def keep(self, which: Rows) -> None:
        live = self.start_loss, self.absurd_change, self.was_level, self.steps_still
        self.start_loss, self.absurd_change, self.was_level, self.steps_still = take(live, which)

    def review(self, block: Block, after: Vector | None = None) -> Flag:
        """Which live rows are over. At the budget's end, `after` is where each would go next."""
        x, y, moves = block.xs[-1], block.ys[-1], block.last - block.first
        if moves and block.last > self.steps - verdicts.LAST_STEPS:
            self.last_blocks.append(block)
        f, gx, gy = self.objective.value_and_gradient(x, y)
        sound = self._is_sound(x, y, f, self.start_loss, self.absurd_change)
        level = self._is_level(gx, gy) & sound
        if moves == 0:
            level = level | (sound & np.isnan(gx + gy))  # Perhaps the tip of a cone.
        if some(level & ~self.was_level):
            self._note_arrival(block, np.flatnonzero(level & ~self.was_level))
        stayed_level, self.was_level = level & self.was_level, level
        over = ~sound
        if some(over):
            self._close_broken(block, np.flatnonzero(over))

        stuck = self._is_stuck(block, level) & sound
        if after is not None:
            self._close(block, np.flatnonzero(sound), level, stuck, after)
            return sound | over
        if some(stuck):
            self._close(block, np.flatnonzero(stuck), level, stuck, np.array([x, y]))
            over = over | stuck
        if self.may_stop_at_start if moves == 0 else self.trims and self.optimizer.descends:
            # A run that strides along a level tail need not be asked about at every step.
            is_striding = (
                stayed_level & self._has_moved_far(block) if some(stayed_level) else np.False_
            )
            over = over | self._close_at_minimum(block, level & ~over & ~is_striding)
        if self.optimizer.descends and moves:
            far = verdicts.distance_from_centre(self.objective, x, y) > verdicts.FAR_AWAY
            over = over | self._close_escaped(block, far & ~over)
        return over

    def record(self, block: Block, which: Rows, index: Number, point: Vector) -> None:
        rows = block.rows[which]
        self.outcome.steps[rows] = block.first + index
        self.outcome.point[:, rows] = point
        self.outcome.evaluations[:, rows] = block.spent_at(which, index)

    @staticmethod
    def _is_sound(x: Number, y: Number, f: Number, start_loss: Number, absurd: Number) -> Flag:
        return (abs(f - start_loss) <= absurd) & (abs(x) + abs(y) < np.inf)

    def _is_level(self, gx: Number, gy: Number) -> Flag:
        gx, gy = gx / self.level_gradient, gy / self.level_gradient
        return gx * gx + gy * gy <= 1

    def _is_calm(self, p: Vector) -> Flag:
        return np.hypot(*self.objective.gradient(*p)) <= self.calm_gradient

    def _rate_left(self, step: int) -> float:
        """The most that the schedule leaves of the rate, from this step on."""
        return float(self.schedule.factors(self.steps)[step - 1 :].max()) if self.schedule else 1.0

    def _is_within(self, share: float, p: Vector, q: Vector) -> Flag:
        size = np.array(self.objective.scale.size)[:, None]
        return (abs(p - q) <= max(share, self.tolerance) * size).all(axis=0)

    def _has_moved_far(self, block: Block) -> Flag:
        width, height = self.objective.scale.size
        dx, dy = block.xs[-1] - block.xs[0], block.ys[-1] - block.ys[0]
        return np.maximum(abs(dx) / width, abs(dy) / height) > verdicts.NEAR

    def _is_stuck(self, block: Block, level: Flag) -> Flag:
        if self.patience is None or block.last == block.first:
            return level & False
        x, y = block.xs[-1], block.ys[-1]
        if not self.optimizer.is_judged_every_step:
            still = (
                (x == block.xs[0]) & (y == block.ys[0]) & (x == block.xs[-2]) & (y == block.ys[-2])
            )
            return still & level & (block.last - block.first >= self.patience)
        still = verdicts.has_not_moved(x, y, block.xs[0], block.ys[0])
        self.steps_still = pick(still, self.steps_still + 1, 0)
        return still & (self.steps_still >= self.patience)

    def _note_arrival(self, block: Block, which: Rows) -> None:
        """Record the step at which rows became level. It stands if they are level to the end."""
        xs, ys = block.trail(which)
        index = start_of_final_stretch(self._is_level(*self.objective.gradient(xs, ys)))
        index, columns = np.minimum(index, len(xs) - 1), np.arange(which.size)
        self.record(block, which, index, (xs[index, columns], ys[index, columns]))

    def _close_broken(self, block: Block, which: Rows) -> None:
        xs, ys = block.trail(which)
        start_loss, absurd = select(self.start_loss, which), select(self.absurd_change, which)
        bad = np.argmin(self._is_sound(xs, ys, self.objective.value(xs, ys), start_loss, absurd), 0)
        good, columns, trail = np.maximum(bad - 1, 0), np.arange(which.size), np.array([xs, ys])
        verdict, keeps_bad = verdicts.after_breaking(
            self.objective, trail[:, good, columns], trail[:, bad, columns], start_loss
        )
        index = np.where(keeps_bad, bad, good)
        self.record(block, which, index, trail[:, index, columns])
        self.outcome.verdict[block.rows[which]] = np.where(
            np.isfinite(start_loss), verdict, Verdict.HOLE
        )

    def _close(self, block: Block, which: Rows, level: Flag, stuck: Flag, after: Vector) -> None:
        before, p = self._points(block, which, 0), self._points(block, which, -1)
        after, stuck = after.reshape(2, -1)[:, which], select(stuck, which)
        level = select(level, which) & self._is_level(*self.objective.gradient(*after))
        # Level ground is no rest for a run that coasts over it.
        level &= self._is_within(verdicts.REACH_WHEN_STUCK, after, p)
        verdict = self._verdicts(block, which, before, after, level, stuck)
        self.outcome.verdict[block.rows[which]] = verdict

        settled = (statuses_of(verdict) >= Status.MINIMUM) & (statuses_of(verdict) <= Status.FLAT)
        arrival = self.outcome.point[:, block.rows[which]]
        untrimmed = ~(settled & level & self.trims & self._is_within(verdicts.DRIFT, arrival, p))
        self.record(block, which[untrimmed], block.last - block.first, p[:, untrimmed])
        idle = which[untrimmed & stuck]
        self.outcome.steps[block.rows[idle]] -= select(self.steps_still, idle)

    def _verdicts(
        self, block: Block, which: Rows, before: Vector, after: Vector, level: Flag, stuck: Flag
    ) -> verdicts.Verdicts:
        objective, p = self.objective, self._points(block, which, -1)
        verdict, start_loss = np.zeros(which.size, np.int8), select(self.start_loss, which)
        if (rows := np.flatnonzero(level | stuck)).size:
            is_calm = level[rows] & self._is_calm(p[:, rows])
            verdict[rows] = verdicts.at_rest(
                objective, p[:, rows], after[:, rows], level[rows], is_calm
            )
        if (rows := np.flatnonzero(verdict == Verdict.ON_ITS_WAY)).size:
            verdict[rows] = verdicts.under_way(
                objective, before[:, rows], p[:, rows], after[:, rows], start_loss[rows]
            )
        if (rows := np.flatnonzero(stuck & (verdict == Verdict.ON_ITS_WAY))).size:
            verdict[rows] = verdicts.when_stuck(
                objective, p[:, rows], self.optimizer, self._rate_left(block.last)
            )
        verdict = verdicts.unless_lost(objective, p, verdict)
        if (rows := np.flatnonzero(verdict == Verdict.ON_ITS_WAY)).size:
            trail = self._last_points(block.rows[which[rows]])
            verdict[rows] = verdicts.unfinished(
                objective, trail, start_loss[rows], self._rate_left(block.last)
            )
        return verdict

    def _last_points(self, rows: Rows) -> Vector:
        """Of runs that have used their whole budget, shape (2, points, rows)."""
        trails = [block.trail(np.searchsorted(block.rows, rows)) for block in self.last_blocks]
        first, *later = (np.array(trail) for trail in trails)
        points = np.concatenate([first, *(trail[:, 1:] for trail in later)], axis=1)
        return points[:, -verdicts.LAST_STEPS :]

    def _close_at_minimum(self, block: Block, level: Flag) -> Flag:
        if not some(level):
            return level
        which = np.flatnonzero(level)
        p = self._points(block, which, -1)
        kinds = self.objective.kind_at(p[0], p[1], verdicts.reach(np.True_, self._is_calm(p)))
        which, p = which[kinds == Verdict.MINIMUM], p[:, kinds == Verdict.MINIMUM]
        # Level at two looks in a row, it may still have come a long way between them.
        has_moved = ~self._is_within(verdicts.DRIFT, self.outcome.point[:, block.rows[which]], p)
        self.record(block, which[has_moved], block.last - block.first, p[:, has_moved])
        return self._award(block, which, Verdict.MINIMUM, level)

    def _close_escaped(self, block: Block, far: Flag) -> Flag:
        if not some(far):
            return far
        which = np.flatnonzero(far)
        before, p = self._points(block, which, 0), self._points(block, which, -1)
        verdict = verdicts.under_way(self.objective, before, p, p, select(self.start_loss, which))
        gone = verdict == Verdict.ESCAPED
        self.record(block, which[gone], block.last - block.first, p[:, gone])
        return self._award(block, which[gone], Verdict.ESCAPED, far)

    def _award(self, block: Block, which: Rows, verdict: Verdict, like: Flag) -> Flag:
        self.outcome.verdict[block.rows[which]] = verdict
        over = np.zeros(block.rows.size, dtype=bool)
        over[which] = True
        return over.reshape(np.shape(like))[()]

    @staticmethod
    def _points(block: Block, which: Rows, index: int) -> Vector:
        return np.array([select(block.xs[index], which), select(block.ys[index], which)])
