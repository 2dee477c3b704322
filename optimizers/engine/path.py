"""One run, with every point kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.optimizers.arrays import Floats
from descent_lab.optimizers.engine import fused, loop
from descent_lab.optimizers.stopping.judge import Counts, judge
from descent_lab.optimizers.stopping.rounding import is_lost, true_losses
from descent_lab.optimizers.stopping.status import Status, Verdict
from descent_lab.optimizers.task import Task

MOST_MENDED = 1000
"""Of a path that ends lost in rounding, so many last losses are worked out again."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Index 0 is the start, and all values are finite."""

    verdict: Verdict
    points: Floats
    """Shape (steps + 1, n)."""
    f: Floats
    evaluations: Counts
    """Running totals of values, gradients and Hessians, shape (3, steps + 1)."""
    arrival: int
    """As in `Outcome`."""
    moves: int
    """The steps before it could move no more. Only a run that may never stop has others."""

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def steps(self) -> int:
        return len(self.f) - 1


@np.errstate(all="ignore")  # Overflow and NaN are results here: the judge names them.
def trace(task: Task, start: ArrayLike) -> Trajectory:
    problem, starts = task.problem, np.array(start, dtype=float)[:, None]
    problem.checkpoint()
    if fused.can_fuse(task):
        record, path = fused.recorded(task, starts, np.nan, keeps_paths=True)
    else:
        walked = loop.walk(task, starts[:, 0])
        record, path = loop.recorded(task, walked, np.nan), walked.path
    outcome = judge(task, starts, record)
    verdict, steps = Verdict(int(outcome.verdict[0])), int(outcome.steps[0])
    points, evaluations = path[: steps + 1, :, 0].copy(), record.spent_by(np.arange(steps + 1))
    evaluations[:, -1] = outcome.evaluations[:, 0]
    f = np.array(problem.value(points.T))
    if is_lost(problem, points[-1:].T):
        f[-MOST_MENDED:] = true_losses(problem, points[-MOST_MENDED:].T)

    if task.tolerance == 0 and verdict.status.is_settled:
        # Asked never to stop, a method that cannot move any more stays where it is.
        index = np.minimum(np.arange(task.steps + 1), steps)
        points, f, evaluations = points[index], f[index], evaluations[:, index]
    for array in (points, f, evaluations):
        array.flags.writeable = False
    return Trajectory(verdict, points, f, evaluations, int(outcome.arrival[0]), steps)
