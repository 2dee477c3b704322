"""What the inspector shows of each step, read from the rule's own variables."""

from typing import Any

import numpy as np

from descent_lab.optimizers.declaration import Optimizer, Step
from descent_lab.optimizers.engine import fused
from descent_lab.optimizers.engine.compiled_problem import AsCompiled
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.path import Trajectory
from descent_lab.optimizers.engine.stepping import Stepper, step
from descent_lab.optimizers.rules import Variables
from descent_lab.optimizers.task import Task

RAGGED = "trials"
"""A list for each step, where other notes are arrays."""


@np.errstate(all="ignore")
def explain(task: Task, trajectory: Trajectory) -> dict[str, Any]:
    """The parts, readouts and drawings by name, with one row for each step."""
    points, optimizer = trajectory.points, task.optimizer
    notes: dict[str, Any] = {part.name: np.zeros((0, points.shape[1])) for part in optimizer.parts}
    if trajectory.moves:
        notes |= (_at_once if fused.can_fuse(task) else _in_turn)(task, trajectory)
    if idle := trajectory.steps - trajectory.moves:
        notes = {name: _padded(column, idle) for name, column in notes.items()}
    has_moved = np.diff(points, axis=0).any(axis=1)
    for part in optimizer.parts:
        notes[part.name][~has_moved & ~np.isfinite(notes[part.name]).all(axis=1)] = 0
    return notes


def _read(optimizer: Optimizer, before: Variables, after: Variables) -> dict[str, Any]:
    taken = Step(**after | {"old": Step(**before)})
    terms = (*optimizer.parts, *optimizer.readouts)
    notes = {term.name: term.of(taken) if term.of else after[term.name] for term in terms}
    return notes | {name: of(taken) for name, of in optimizer.drawn.items()}


def _in_turn(task: Task, trajectory: Trajectory) -> dict[str, Any]:
    stepper, rows = Stepper(task, trajectory.points[0].copy()), []
    for _ in range(trajectory.moves):
        task.problem.checkpoint()
        rows.append(_read(task.optimizer, stepper.state, stepper.advance()))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {k: v if k == RAGGED else np.array(v, dtype=float) for k, v in columns.items()}


def _at_once(task: Task, trajectory: Trajectory) -> dict[str, Any]:
    """The kernel gives the state before each step, and the steps are then taken as one batch."""
    rule, start = task.optimizer.rule, trajectory.points[:1].T
    states = fused.history(task, start, ("p", *rule.state))
    before = {name: array[..., 0].T[:, None] for name, array in states.items()}
    oracle = Oracle(AsCompiled(task.problem), task.conditions.clip)
    t, settings = fused.timed_inputs(task, oracle, len(start))
    notes = _read(task.optimizer, before, step(rule, before, t, settings, oracle))
    columns = {name: np.broadcast_arrays(note, t[None])[0] for name, note in notes.items()}
    return {name: column[..., 0, : trajectory.moves].T.copy() for name, column in columns.items()}


def _padded(column: Any, count: int) -> Any:
    if isinstance(column, list):
        return column + [[]] * count
    return np.concatenate([column, np.full((count, *column.shape[1:]), np.nan)])
