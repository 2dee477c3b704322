"""Where each start of a batch ends, and how long it takes to get there."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.engine.batches import descend
from descent_lab.optimizers.stopping.status import Verdict, statuses_of
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import task_of
from descent_lab.surfaces.arrays import Floats, Integers
from descent_lab.surfaces.stationary.census import Census

AT_A_MINIMUM = (Verdict.MINIMUM, Verdict.CLOSING_IN, Verdict.HOVERING)
_IS_AT_A_MINIMUM = np.isin(list(Verdict), AT_A_MINIMUM)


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
        return statuses_of(self.verdict)


@np.errstate(all="ignore")
def endpoints(scenario: Resolved, entry: Entry, minima: Census, x: Floats, y: Floats) -> Endpoints:
    outcome = descend(task_of(scenario, entry), np.array([x, y]))
    places = np.append(minima.marks.place, -1).astype(np.int16)
    minimum = np.where(
        _IS_AT_A_MINIMUM.take(outcome.verdict), places.take(minima.nearest(*outcome.point)), -1
    )
    steps = outcome.steps.astype(np.int32)
    arrival = np.where(minimum >= 0, outcome.arrival.astype(np.int32), steps)
    return Endpoints(outcome.verdict, steps, minimum, arrival)
