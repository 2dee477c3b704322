"""Where each start of a batch ends, and how long it takes to get there."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.engine.block import Block, start_of_final_stretch
from descent_lab.optimizers.engine.loop import descend
from descent_lab.optimizers.stopping.status import Verdict, statuses_of
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import task_of
from descent_lab.surfaces.arrays import Floats, Integers
from descent_lab.surfaces.stationary.census import Census

AT_A_MINIMUM = (Verdict.MINIMUM, Verdict.CLOSING_IN, Verdict.HOVERING)


class Endpoints(NamedTuple):
    verdict: Integers
    steps: Integers
    """As in the race: until the run settled or ended."""
    minimum: Integers
    """Which of the known minima the verdict speaks of, or -1."""
    arrival: Integers
    """The step from which it stayed near that minimum, or else `steps`."""

    @property
    def status(self) -> Integers:
        return np.asarray(statuses_of(self.verdict))


@np.errstate(all="ignore")
def endpoints(scenario: Resolved, entry: Entry, minima: Census, x: Floats, y: Floats) -> Endpoints:
    places = np.append(minima.marks.place, -1).astype(np.int16)
    latest, arrival = np.full(x.size, -1, np.int16), np.zeros(x.size, np.int32)

    def watch(block: Block) -> None:
        marks = minima.nearest(block.xs[-1], block.ys[-1])
        now = places[marks]
        if (new := np.flatnonzero((now >= 0) & (now != latest[block.rows]))).size:
            is_near = minima.is_near(marks[new], *block.trail(new))
            arrival[block.rows[new]] = block.first + start_of_final_stretch(is_near)
        latest[block.rows] = now

    outcome = descend(task_of(scenario, entry), x, y, watch)
    latest[~np.isin(outcome.verdict, AT_A_MINIMUM)] = -1
    steps = outcome.steps.astype(np.int32)
    return Endpoints(
        outcome.verdict, steps, latest, np.where(latest >= 0, np.minimum(arrival, steps), steps)
    )
