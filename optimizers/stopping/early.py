"""Decides which runs need no more steps.

A run is stopped early only where it provably stays. Any other uses its whole budget, and the steps
that it spent at rest are trimmed afterwards: Adam can lie still for long, and then leave.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.arrays import Flag, Number, Rows, Vector, some, take, where
from descent_lab.optimizers.stopping import verdicts
from descent_lab.optimizers.stopping.measures import (
    FAR_AWAY,
    NEAR,
    Units,
    has_not_moved,
)
from descent_lab.optimizers.stopping.review import STEPS_BETWEEN_LOOKS
from descent_lab.optimizers.stopping.status import Verdict, Verdicts
from descent_lab.optimizers.task import Task


def stride_of(task: Task) -> int:
    return 1 if task.optimizer.is_judged_every_step else STEPS_BETWEEN_LOOKS


class Stops(NamedTuple):
    """Why each run was stopped, if it was."""

    verdict: Verdicts
    """Where that settled it."""
    idle_steps: NDArray[np.int64]
    """Where it was stuck."""

    @classmethod
    def none(cls, runs: int) -> "Stops":
        return cls(np.zeros(runs, np.int8), np.zeros(runs, np.int64))


class _Memory(NamedTuple):
    """Of the runs that are still going, at the last look."""

    start_loss: Number
    p: Vector
    was_level: Flag
    idle_steps: Number


class EarlyStopping:
    def __init__(self, task: Task, starts: Vector) -> None:
        self.task, self.problem, self.stride = task, task.problem, stride_of(task)
        self.units = Units.of(task.problem, starts, task.tolerance)
        is_steady = task.may_stop_early and task.conditions.schedule is None
        self.patience = task.optimizer.patience if is_steady or self.stride == 1 else None
        f, g = self._at(starts)
        self.memory = _Memory(f, starts, self.units.is_level(g), 0 * f)
        self.stops = Stops.none(np.size(f))

    def _at(self, p: Vector) -> tuple[Number, Vector]:
        """Only a method that can be stopped on level ground needs the gradient."""
        if self.stride == 1:
            return self.problem.value_and_gradient(p)
        return self.problem.value(p), self.problem.gradient(p) if self.patience else np.full(
            p.shape, np.inf
        )

    def keep(self, which: Rows) -> None:
        self.memory = take(self.memory, which)

    def are_over(self, rows: Rows, previous: Vector, p: Vector, has_steps_left: bool) -> Flag:
        """`rows` numbers the runs that are still going."""
        start_loss, before, was_level, idle_steps = self.memory
        f, g = self._at(p)
        sound = self.units.is_sound(p, f, start_loss)
        level, over = sound & self.units.is_level(g), ~sound
        if self.patience:
            still = has_not_moved(p, before)
            if self.stride > 1:
                still = still & level & has_not_moved(p, previous)
            idle_steps = where(still, idle_steps + self.stride, 0.0)
            if some(stuck := sound & (idle_steps >= self.patience)):
                self.stops.idle_steps[rows[np.ravel(stuck)]] = np.extract(stuck, idle_steps)
                over = over | stuck
        self.memory = _Memory(start_loss, p, level, idle_steps)
        if not (self.task.optimizer.descends and has_steps_left):
            return over

        if self.task.tolerance and some(level):
            # A run that strides along a level tail need not be asked about at every step.
            is_striding = was_level & (self.units.gap(p, before) > NEAR)
            if (which := np.flatnonzero(level & ~over & ~is_striding)).size:
                reach = verdicts.reach(level, self.units.is_calm(g)).take(which)
                kinds = self.problem.kind_at(_columns(p, which), reach)
                over = over | self._award(rows, which[kinds == Verdict.MINIMUM], Verdict.MINIMUM, f)
        if some(far := ~over & (self.units.from_centre(p) > FAR_AWAY)):
            which = np.flatnonzero(far)
            ends = _columns(before, which), _columns(p, which), _columns(p, which)
            verdict = verdicts.under_way(self.problem, *ends, start_loss.take(which))
            over = over | self._award(rows, which[verdict == Verdict.ESCAPED], Verdict.ESCAPED, f)
        return over

    def _award(self, rows: Rows, which: Rows, verdict: Verdict, like: Number) -> Flag:
        self.stops.verdict[rows[which]] = verdict
        return np.reshape(self.stops.verdict[rows] == verdict, np.shape(like))[()]


def _columns(p: Vector, which: Rows) -> Vector:
    return p.reshape(len(p), -1)[:, which]
