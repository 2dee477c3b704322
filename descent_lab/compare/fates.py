"""Where each start of a batch ends, and how long it takes to get there."""

from typing import Any, NamedTuple

import numpy as np

from descent_lab.resolve import task_of
from descent_lab.runs import NEAR
from descent_lab.scenario import Entry, Resolved
from optimizers.block import Block, start_of_final_stretch
from optimizers.loop import descend
from optimizers.status import Status


class Fates(NamedTuple):
    status: Any
    steps: Any
    """As in the race: until the run settled or ended."""
    minimum: Any
    """Which known minimum it settled in or hovers near, or -1."""
    arrival: Any
    """The step from which it stayed near that minimum, or else `steps`."""


@np.errstate(all="ignore")
def fates(scenario: Resolved, entry: Entry, minima: Any, x: Any, y: Any) -> Fates:
    """`minima` has shape (2, count)."""
    task = task_of(scenario, entry)
    size = np.array(task.objective.scale.size)[:, None]
    centres, (width, height) = minima / size, task.objective.scale.size
    nearest, arrival = np.full(x.size, -1, np.int16), np.zeros(x.size, np.int32)

    def squared_distance(xs: Any, ys: Any, centre: Any) -> Any:
        dx, dy = xs * (1 / width) - centre[0], ys * (1 / height) - centre[1]
        return dx * dx + dy * dy

    def watch(block: Block) -> None:
        now, least = np.full(block.rows.size, -1, np.int16), np.full(block.rows.size, NEAR**2)
        for i, centre in enumerate(centres.T):
            distance = squared_distance(block.xs[-1], block.ys[-1], centre)
            closer = distance < least
            now[closer], least[closer] = i, distance[closer]
        if (new := np.flatnonzero((now >= 0) & (now != nearest[block.rows]))).size:
            is_near = squared_distance(*block.trail(new), centres[:, now[new]]) < NEAR**2
            arrival[block.rows[new]] = block.first + start_of_final_stretch(is_near)
        nearest[block.rows] = now

    outcome = descend(task, x, y, watch)
    nearest[(outcome.status != Status.MINIMUM) & (outcome.status != Status.OUT_OF_STEPS)] = -1
    steps = outcome.steps.astype(np.int32)
    return Fates(
        outcome.status, steps, nearest, np.where(nearest >= 0, np.minimum(arrival, steps), steps)
    )
