"""Gives each run its verdict, and says at which step it ended."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.arrays import Flag, Floats, Number, Rows, Vector
from descent_lab.optimizers.stopping import verdicts
from descent_lab.optimizers.stopping.early import Stops, stride_of
from descent_lab.optimizers.stopping.measures import Units
from descent_lab.optimizers.stopping.review import Course, Review
from descent_lab.optimizers.stopping.status import Status, Verdict, Verdicts, statuses_of
from descent_lab.optimizers.task import Task

Counts: TypeAlias = NDArray[np.int64]

SPENT = 1e-3
"""With less than this share of its rate left, a schedule has run out."""


class Outcome(NamedTuple):
    """How each run ended, along the last axis."""

    verdict: Verdicts
    steps: Counts
    point: Vector
    evaluations: Counts
    """Values, gradients and Hessians."""
    arrival: Counts
    """For a run that ends at or by a minimum, the step from which it stayed near. Else `steps`."""
    first_touch: Floats
    """The first step at or below the target, or infinity."""
    evaluations_to_touch: Floats

    @property
    def status(self) -> NDArray[np.int8]:
        return statuses_of(self.verdict)


class Record(NamedTuple):
    """What became of a batch. In `review`, a run's numbers have shape (runs,)."""

    last: Number
    stops: Stops
    review: Review
    spent_by: Callable[[Counts], Counts]
    """The evaluations up to a step of each run, shape (3, runs)."""


def _is_spent(task: Task, step: Counts | int) -> Flag:
    if task.factors is None:
        return np.zeros(np.shape(step), bool)
    most_left = np.maximum.accumulate(task.factors[::-1])[::-1]
    return np.asarray(most_left[step - 1] < SPENT)


def course_of(task: Task, last: Number, loss_sum: Number, target: float) -> Course:
    is_spent, landmarks = _is_spent(task, task.steps), len(task.problem.landmarks.kinds)
    numbers = np.array([task.steps, stride_of(task), is_spent, target, landmarks], dtype=float)
    return Course(
        last, last * task.optimizer.is_judged_every_step, loss_sum, *numbers.reshape(-1, 1, 1)
    )


def judge(task: Task, starts: Vector, record: Record) -> Outcome:
    problem, seen, stops = task.problem, record.review, record.stops
    steps = np.minimum(record.last, seen.broke).astype(np.int64)
    is_broken, is_stuck = seen.broke <= record.last, stops.idle_steps > 0
    verdict, point = seen.unfinished.astype(np.int8), seen.p

    is_open = (seen.is_in_doubt | is_stuck) & ~is_broken
    if (rows := np.flatnonzero(is_open & (stops.verdict == 0))).size:
        found = _verdicts(task, starts, record, rows, steps)
        verdict[rows] = np.where(found == Verdict.ON_ITS_WAY, verdict[rows], found)
    verdict = np.where(stops.verdict > 0, stops.verdict, verdict)

    status = statuses_of(verdict)
    is_trimmed = (status >= Status.MINIMUM) & (status <= Status.FLAT) & (task.tolerance > 0)
    is_trimmed &= seen.is_level & ~seen.has_drifted
    if is_trimmed.any():
        steps = np.where(is_trimmed, seen.level_since.astype(np.int64), steps)
        point = np.where(is_trimmed, seen.rest, point)

    if (rows := np.flatnonzero(is_broken)).size:
        good, bad = seen.before.take(rows, axis=1), seen.p.take(rows, axis=1)
        start_loss = problem.value(starts.take(rows, axis=1))
        verdict[rows], keeps_bad = verdicts.after_breaking(problem, good, bad, start_loss)
        steps[rows] = np.maximum(steps[rows] - ~keeps_bad, 0)
        point[:, rows] = np.where(keeps_bad, bad, good)

    if task.may_stop_early and (rows := np.flatnonzero(seen.starts_level)).size:
        rows = rows[_is_minimum(task, starts[:, rows])]
        verdict[rows], steps[rows], point[:, rows] = Verdict.MINIMUM, 0, starts[:, rows]

    evaluations, to_touch = record.spent_by(steps), seen.first_touch
    if (has_touched := np.isfinite(to_touch)).any():
        touch = np.where(has_touched, to_touch, 0).astype(np.int64)
        to_touch = np.where(has_touched, record.spent_by(touch).sum(axis=0), np.inf)
    if is_stuck.any():
        steps = np.where(steps == record.last, steps - stops.idle_steps, steps)
    arrival = np.minimum(seen.arrival.astype(np.int64), steps)
    return Outcome(verdict, steps, point, evaluations, arrival, seen.first_touch, to_touch)


def _is_minimum(task: Task, starts: Vector) -> Flag:
    f, g = task.problem.value_and_gradient(starts)
    is_calm = Units.of(task.problem, starts, task.tolerance).is_calm(g)
    kinds = task.problem.kind_at(starts, verdicts.reach(np.ones_like(is_calm), is_calm))
    return np.asarray(np.isfinite(f) & (kinds == Verdict.MINIMUM))


def _verdicts(task: Task, starts: Vector, record: Record, rows: Rows, steps: Counts) -> Verdicts:
    """ON_ITS_WAY for those of `rows` that are merely unfinished."""
    problem, seen = task.problem, record.review
    verdict, is_stuck = np.zeros(len(steps), np.int8), record.stops.idle_steps > 0

    def of(vector: Vector, which: Rows) -> Vector:
        return vector if len(which) == len(steps) else vector.take(which, axis=1)

    if (which := rows[(seen.is_level | is_stuck)[rows]]).size:
        p, after, is_level = of(seen.p, which), of(seen.after, which), seen.is_level[which]
        verdict[which] = verdicts.at_rest(problem, p, after, is_level, seen.is_calm[which])
    if (which := rows[verdict[rows] == Verdict.ON_ITS_WAY]).size:
        start, before, p, after = (of(v, which) for v in (starts, seen.before, seen.p, seen.after))
        verdict[which] = verdicts.under_way(problem, before, p, after, problem.value(start))
    if (which := which[is_stuck[which] & (verdict[which] == Verdict.ON_ITS_WAY)]).size:
        is_spent = _is_spent(task, steps[which])
        verdict[which] = verdicts.when_stuck(problem, of(seen.p, which), task.optimizer, is_spent)
    return verdicts.unless_lost(problem, of(seen.p, rows), verdict[rows])
