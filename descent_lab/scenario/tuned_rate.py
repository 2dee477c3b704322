"""Finds the rate that puts one run highest in the standings, with its other settings as given."""

from dataclasses import replace

import numpy as np

from descent_lab.optimizers.default_rate import Point, natural_rate
from descent_lab.optimizers.task import Task
from descent_lab.scenario.finish import finish

TRIALS_PER_ROUND = 96
DECADES = 7
"""The first round spans these, up to ten times the rate that crosses the surface in one step."""
LEADERS = 3
"""The second looks between the neighbours of each of these."""


def tuned_rate(task: Task, start: Point, target: float, has_minimum: bool) -> float:
    """The task's own rate is among the trials, so the result never ranks below it."""
    bounds = next((p.low, p.high) for p in task.optimizer.parameters if p.name == "lr")
    ranks: dict[float, tuple[float, float, float]] = {}

    def attempt(rates: list[float]) -> list[float]:
        """All that were tried so far, the best first."""
        ends = finish(
            replace(task, settings={**task.settings, "lr": np.array(rates)}), start, target
        )
        for rate, steps, loss in zip(rates, ends.to_target, ends.loss, strict=True):
            # Past the target of a surface with no minimum, a lower loss only means a wilder rate.
            ranks[rate] = steps, loss if has_minimum or np.isinf(steps) else 0, rate
        return sorted(ranks, key=ranks.__getitem__)

    def spread(low: float, high: float, count: int) -> list[float]:
        return [float(f"{rate:.3g}") for rate in np.geomspace(low, high, count).clip(*bounds)]

    top = 10 * natural_rate(task.optimizer, task.problem, start)
    everywhere = spread(top / 10**DECADES, top, TRIALS_PER_ROUND - 1)
    leaders = attempt([task.settings["lr"], *everywhere])[:LEADERS]
    gap, count = 10 ** (DECADES / len(everywhere)), TRIALS_PER_ROUND // LEADERS
    return attempt([near for rate in leaders for near in spread(rate / gap, rate * gap, count)])[0]
