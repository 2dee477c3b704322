"""How well each row of a batch did: its final loss, and its steps to a target."""

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.compare.result import Record, as_count
from descent_lab.optimizers.stopping.status import Status
from descent_lab.optimizers.task import Task
from descent_lab.scenario import validation as check
from descent_lab.scenario.finish import Finish, finish
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import has_minimum

SCORES = ("loss", "steps")


class Scores(Finish):
    def record(self, row: int) -> Record:
        loss = self.loss[row]
        return {
            "status": Status(int(self.status[row])).key,
            "final_loss": float(loss) if np.isfinite(loss) else None,
            "steps_to_target": as_count(self.to_target[row]),
        }


def joined(batches: list[Scores]) -> Scores:
    return Scores(*map(np.concatenate, zip(*batches, strict=True)))


def measure(task: Task, starts: ArrayLike, target: float) -> Scores:
    return Scores(*finish(task, starts, target))


def sensible_score(scenario: Resolved, score: str) -> tuple[str, list[str]]:
    """The score to use, and a note if it is not the one asked for."""
    score = check.known_name("score", score, SCORES, "a score")
    if score == "loss" and not has_minimum(scenario.surface):
        return "steps", [
            "This surface has no minimum, so the lowest loss would only reward the largest rate. "
            f"Runs are scored on their steps down to the target loss, {scenario.target:g}."
        ]
    return score, []
