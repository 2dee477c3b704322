"""The kinds of end that a basin map tells apart: each minimum, and each other verdict."""

import numpy as np

from descent_lab.compare.endpoints import AT_A_MINIMUM, Endpoints
from descent_lab.optimizers.stopping.status import Verdict
from descent_lab.surfaces.arrays import Integers
from descent_lab.surfaces.stationary.census import Census

END_OF_VERDICT = dict.fromkeys(Verdict, "still on its way") | {
    Verdict.MINIMUM: "another minimum",
    Verdict.SADDLE: "a saddle",
    Verdict.MAXIMUM: "a maximum",
    Verdict.UNDECIDED: "an undecided point",
    Verdict.LEVEL_GROUND: "level ground",
    Verdict.BLEW_UP: "blew up",
    Verdict.OVERFLOWED: "overflowed",
    Verdict.ESCAPED: "escaped downhill",
    Verdict.HOLE: "fell into a hole",
    Verdict.NO_STEP_HELPS: "stalled",
    Verdict.SINGULAR: "stalled",
    Verdict.FROZEN: "frozen by its schedule",
    Verdict.LOST: "lost in rounding",
    Verdict.CYCLING: "cycling",
}
"""For a run that is at none of the known minima."""
COMMON_ENDS = list(dict.fromkeys(END_OF_VERDICT.values()))
AT_MINIMUM = ("minimum at", "closing in on", "hovering near")
"""One for each of `AT_A_MINIMUM`."""


def end_names(minima: Census) -> list[str]:
    """The common ends, then each of `AT_MINIMUM` for each minimum in turn."""
    places = [
        f"{'the line through ' * (i >= len(minima.points))}({place.x:.3g}, {place.y:.3g})"
        for i, place in enumerate(minima.places)
    ]
    return COMMON_ENDS + [f"{words} {place}" for place in places for words in AT_MINIMUM]


def end_codes(run: Endpoints) -> Integers:
    """Each start's place in `end_names`."""
    common = np.array([COMMON_ENDS.index(name) for name in END_OF_VERDICT.values()], np.int32)
    at_minimum = np.zeros(len(Verdict), np.int32)
    at_minimum[list(AT_A_MINIMUM)] = len(COMMON_ENDS) + np.arange(len(AT_MINIMUM))
    return np.where(
        run.minimum < 0,
        common[run.verdict],
        at_minimum[run.verdict] + len(AT_MINIMUM) * run.minimum,
    )
