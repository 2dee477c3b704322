"""How each run of a batch finishes, by the measures that the standings rank by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.optimizers.engine.batches import descend
from descent_lab.optimizers.stopping.rounding import true_losses
from descent_lab.optimizers.stopping.verdicts import has_failed, holds_target
from descent_lab.optimizers.task import Task
from descent_lab.surfaces.arrays import Floats, Integers


class Finish(NamedTuple):
    status: Integers
    loss: Floats
    """Infinite for a run that blew up or fell into a hole."""
    steps: Integers
    to_target: Floats
    """Infinite for a run that never got there or did not stay, as is the next."""
    evaluations_to_target: Floats


@np.errstate(all="ignore")
def finish(task: Task, starts: ArrayLike, target: float) -> Finish:
    outcome = descend(task, np.asarray(starts, dtype=float), target)
    loss, is_sound = np.full(len(outcome.steps), np.inf), ~has_failed(outcome.verdict)
    loss[is_sound] = true_losses(task.problem, outcome.point[:, is_sound])
    holds = holds_target(outcome.verdict, loss, target)
    to_target, spent = np.where(holds, [outcome.first_touch, outcome.evaluations_to_touch], np.inf)
    return Finish(outcome.status, loss, outcome.steps, to_target, spent)
