"""How a run can end: a `Verdict` says it in words, and its `Status` is the broad class."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Status(IntEnum):
    OUT_OF_STEPS = 0
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3
    FLAT = 4
    DIVERGED = 5
    UNBOUNDED = 6
    UNDEFINED = 7
    STALLED = 8

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def is_settled(self) -> bool:
        return Status.MINIMUM <= self <= Status.FLAT


class Verdict(IntEnum):
    """The values 1 to 4 are those of `Problem.kind_at`."""

    status: Status
    words: str

    def __new__(
        cls, value: int, status: Status = Status.OUT_OF_STEPS, words: str = ""
    ) -> "Verdict":
        verdict = int.__new__(cls, value)
        verdict._value_, verdict.status, verdict.words = value, status, words
        return verdict

    ON_ITS_WAY = 0, Status.OUT_OF_STEPS, "Still on its way"
    MINIMUM = 1, Status.MINIMUM, "Reached a minimum"
    SADDLE = 2, Status.SADDLE, "Stopped at a saddle"
    MAXIMUM = 3, Status.MAXIMUM, "Stopped at a maximum"
    UNDECIDED = 4, Status.FLAT, "Stopped at an undecided point"
    LEVEL_GROUND = 5, Status.FLAT, "Stopped on level ground"
    BLEW_UP = 6, Status.DIVERGED, "Blew up"
    OVERFLOWED = 7, Status.DIVERGED, "Overflowed"
    ESCAPED = 8, Status.UNBOUNDED, "Escaped downhill"
    HOLE = 9, Status.UNDEFINED, "Stepped into a hole"
    NO_STEP_HELPS = 10, Status.STALLED, "Stalled: no step helps"
    SINGULAR = 11, Status.STALLED, "Stalled: singular Hessian"
    FROZEN = 12, Status.STALLED, "Frozen: its rate ran out"
    LOST = 13, Status.STALLED, "Lost in rounding"
    CYCLING = 14, Status.OUT_OF_STEPS, "Cycling"
    CLOSING_IN = 15, Status.OUT_OF_STEPS, "Closing in on a minimum"
    HOVERING = 16, Status.OUT_OF_STEPS, "Hovering near a minimum"
    BY_A_SADDLE = 17, Status.OUT_OF_STEPS, "Lingering near a saddle"
    BY_A_MAXIMUM = 18, Status.OUT_OF_STEPS, "Lingering near a maximum"
    THROWN_OUT = 19, Status.OUT_OF_STEPS, "Thrown far out"
    GOING_NOWHERE = 20, Status.OUT_OF_STEPS, "Going nowhere"


_STATUSES = np.array([verdict.status for verdict in Verdict], np.int8)


Verdicts = NDArray[np.int8]


def statuses_of(verdicts: ArrayLike) -> NDArray[np.int8]:
    return np.asarray(_STATUSES.take(np.asarray(verdicts)))
