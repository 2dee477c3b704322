"""Runs any method on any problem in NumPy, on one start or on many."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.arrays import Floats, Number, Vector, some
from descent_lab.optimizers.engine.stepping import Stepper
from descent_lab.optimizers.kernel.scans import Table
from descent_lab.optimizers.stopping.early import EarlyStopping, Stops
from descent_lab.optimizers.stopping.judge import Counts, Record, course_of
from descent_lab.optimizers.stopping.measures import Units
from descent_lab.optimizers.stopping.review import (
    STEPS_BETWEEN_LOOKS,
    Review,
    Tables,
    landmark_tables,
    review,
)
from descent_lab.optimizers.task import Task


class Walk(NamedTuple):
    path: Floats
    """Shape (steps + 2, n, runs). After a run's `last` point comes the one it would go on to."""
    spent: Counts
    """Running totals of evaluations, shape (steps + 2, 3, runs)."""
    last: Number
    stops: Stops


def walk(task: Task, starts: Vector) -> Walk:
    """Runs that are over leave the batch."""
    n, runs = len(starts), starts[0].size
    path, spent = np.zeros((task.steps + 2, n, runs)), np.zeros((task.steps + 2, 3, runs), np.int32)
    last, rows = np.full(runs, float(task.steps)), np.arange(runs)
    stepper, stopping = Stepper(task, starts), EarlyStopping(task, starts)
    p, live = starts, slice(None) if starts.ndim > 1 else 0

    def note(t: int) -> None:
        path[t][:, live] = p
        spent[t, 0][live], spent[t, 1][live], spent[t, 2][live] = stepper.oracle.spent

    note(0)
    for t in range(1, task.steps + 2):
        previous, p = p, stepper.advance()["p"]
        note(t)
        if t % STEPS_BETWEEN_LOOKS == 0:
            task.problem.checkpoint()
        if t % stopping.stride or t > task.steps:
            continue
        if some(over := stopping.are_over(rows, previous, p, t < task.steps)):
            done = rows[np.ravel(over)]
            last[done], path[t + 1][:, done] = t, path[t][:, done]
            if not (keep := np.flatnonzero(~over)).size:
                break
            p, rows = p[:, keep], rows[keep]
            live = rows  # type: ignore[assignment]
            stepper.keep(keep)
            stopping.keep(keep)
    return Walk(path, spent, last, stopping.stops)


def recorded(task: Task, walked: Walk, target: float) -> Record:
    problem, path, last = task.problem, Table(walked.path), walked.last[:, None]
    tables = Tables(path, *map(Table, landmark_tables(problem)))
    course = course_of(task, last, np.array(np.inf), target)
    units = Units.of(problem, path[0], task.tolerance)
    findings = review(problem.value_and_gradient, tables, course, units)
    return Record(
        walked.last,
        walked.stops,
        Review(*(finding[..., 0] for finding in findings)),  # type: ignore[arg-type]
        lambda steps: walked.spent[steps, :, np.arange(len(last))].T.astype(np.int64),
    )
