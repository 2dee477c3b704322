"""How well each row of a batch did: its final loss, and its steps to a target."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.compare.result import Record, as_count
from descent_lab.optimizers.engine.batches import descend
from descent_lab.optimizers.stopping.rounding import true_losses
from descent_lab.optimizers.stopping.status import Status
from descent_lab.optimizers.stopping.verdicts import has_failed, holds_target
from descent_lab.optimizers.task import Task
from descent_lab.scenario import validation as check
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import has_minimum
from descent_lab.surfaces.arrays import Floats, Integers

SCORES = ("loss", "steps")


class Scores(NamedTuple):
    status: Integers
    loss: Floats
    """Infinite for a run that blew up or fell into a hole."""
    steps: Integers
    to_target: Floats
    """Infinite for a run that never got there or did not stay, as is the next."""
    evaluations_to_target: Floats

    def record(self, row: int) -> Record:
        loss = self.loss[row]
        return {
            "status": Status(int(self.status[row])).key,
            "final_loss": float(loss) if np.isfinite(loss) else None,
            "steps_to_target": as_count(self.to_target[row]),
        }


def joined(batches: list[Scores]) -> Scores:
    return Scores(*map(np.concatenate, zip(*batches, strict=True)))


@np.errstate(all="ignore")
def measure(task: Task, starts: ArrayLike, target: float) -> Scores:
    outcome = descend(task, np.asarray(starts, dtype=float), target)
    loss, is_sound = np.full(len(outcome.steps), np.inf), ~has_failed(outcome.verdict)
    loss[is_sound] = true_losses(task.problem, outcome.point[:, is_sound])
    holds = holds_target(outcome.verdict, loss, target)
    to_target, spent = np.where(holds, [outcome.first_touch, outcome.evaluations_to_touch], np.inf)
    return Scores(outcome.status, loss, outcome.steps, to_target, spent)


def sensible_score(scenario: Resolved, score: str) -> tuple[str, list[str]]:
    """The score to use, and a note if it is not the one asked for."""
    score = check.known_name("score", score, SCORES, "a score")
    if score == "loss" and not has_minimum(scenario.surface):
        return "steps", [
            "This surface has no minimum, so the lowest loss would only reward the largest rate. "
            f"Runs are scored on their steps down to the target loss, {scenario.target:g}."
        ]
    return score, []
