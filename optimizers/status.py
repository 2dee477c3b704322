"""How a run can end."""

from enum import IntEnum


class Status(IntEnum):
    """The values 1 to 4 are those of `Objective.kind_at`."""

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
