"""Many runs at once. Each is as if run alone, to the last bit."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.optimizers.arrays import Floats, Vector
from descent_lab.optimizers.engine import fused, loop
from descent_lab.optimizers.kernel.lowering import LANES
from descent_lab.optimizers.stopping.judge import Outcome, judge
from descent_lab.optimizers.task import Task

T = TypeVar("T")

MOST_RUNS = 16384
"""The most whose arrays stay in the processor's cache."""
MOST_FLOATS = 1 << 23
"""In one array that has all the steps of all the runs."""
TABLES = 8
"""About so many of them hold what a rule makes of its settings and of t."""
MOST_STEPS = 2e7
"""The kernel cannot be interrupted, so it is never given more than a moment's work."""


def _for_each_run(task: Task, starts: Vector) -> Vector:
    """One start may serve for many settings."""
    shapes = [value.shape for value in task.settings.values() if type(value) is np.ndarray]
    starts = np.asarray(starts, dtype=float).reshape(len(starts), -1)
    runs = np.broadcast_shapes(starts.shape[1:], *shapes)
    return np.ascontiguousarray(np.broadcast_to(starts, (len(starts), *runs)))


def _in_pieces(
    work: Callable[[Task, Vector], T], task: Task, starts: Vector, keeps_paths: bool
) -> list[T]:
    n, runs = starts.shape
    most = (MOST_FLOATS / n if keeps_paths else MOST_STEPS) / task.steps
    if fused.can_fuse(task) and task.varies_by_run:
        most = min(most, MOST_FLOATS / (TABLES * task.steps))
    pieces = np.ceil(runs / np.clip(most, LANES, MOST_RUNS))
    size, results = LANES * int(np.ceil(runs / pieces / LANES)), []
    for rows in (slice(first, first + size) for first in range(0, runs, size)):
        task.problem.checkpoint()
        with np.errstate(all="ignore"):  # Overflow and NaN are results here: the judge names them.
            results.append(work(task.of_runs(rows), starts[:, rows]))
    return results


def descend(task: Task, starts: Vector, target: float = np.nan) -> Outcome:
    """How the runs end. `starts` has shape (n, runs), or (n,) for all."""

    def outcome_of(task: Task, starts: Vector) -> Outcome:
        if fused.can_fuse(task):
            return judge(task, starts, fused.recorded(task, starts, target)[0])
        walked = loop.walk(task, starts[:, 0] if is_alone else starts)
        outcome = judge(task, starts, loop.recorded(task, walked, target))
        return outcome._replace(point=walked.path[outcome.steps, :, np.arange(starts.shape[1])].T)

    is_alone = np.ndim(starts) == 1 and not task.varies_by_run
    outcomes = _in_pieces(outcome_of, task, _for_each_run(task, starts), not fused.can_fuse(task))
    return Outcome(*(np.concatenate(column, axis=-1) for column in zip(*outcomes, strict=True)))


def paths(task: Task, starts: Vector, steps: ArrayLike | None = None) -> Floats:
    """The points after some steps or all, shape (steps, n, runs). Verdicts are not asked for."""
    wanted = np.arange(task.steps + 1) if steps is None else np.asarray(steps)

    def paths_of(task: Task, starts: Vector) -> Floats:
        if fused.can_fuse(task):
            return fused.history(task, starts)["p"][wanted]
        points, _, last, _ = loop.walk(task, starts)
        held = np.minimum(wanted[:, None, None], last).astype(np.intp)
        return np.take_along_axis(points, held, axis=0)

    pieces = _in_pieces(paths_of, task, _for_each_run(task, starts), keeps_paths=True)
    return np.concatenate(pieces, axis=-1)
