"""Where the Hessian is singular along one direction, the valley's floor decides.

If f curves along one axis, each cut along that axis has one level point. These form the floor, and
the stationary points of f are those of the floor: a question in one variable.
"""

from typing import Any, NamedTuple

from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.stationary.precise import NOISE, Precise, mp

PROBES = (1e-9, 1e-6, 1e-3)
"""How far to follow the floor, in sizes. A flatter floor needs a longer way to show its slope."""
MOST_STEPS = 16


class Lost(Exception):
    """The floor could not be followed."""


class Floor(NamedTuple):
    along: Any
    across: Any
    tilt: Any
    """How fast `across` changes with `along`."""
    slope: Any
    bend: Any
    wall: Any
    """The curvature across."""


class Valley:
    def __init__(self, precise: Precise, across: int, size: list[float]) -> None:
        """`across` is the axis along which f curves: 0 for x, 1 for y."""
        self.precise = precise
        self.order: slice = slice(None, None, 1 if across else -1)
        self.length, self.width = size[self.order]

    def place(self, floor: Floor) -> tuple[Any, ...]:
        return tuple([floor.along, floor.across][self.order])

    def below(self, x: Any, y: Any) -> Floor:
        return self._floor(*(mp.mpf(x), mp.mpf(y))[self.order])

    def _floor(self, along: Any, across: Any) -> Floor:
        for _ in range(MOST_STEPS):
            _, gx, gy, xx, twist, yy = self.precise.at((along, across)[self.order])
            (slope, rise), (bend, wall) = (gx, gy)[self.order], (xx, yy)[self.order]
            if not (wall and mp.isfinite(slope + rise + bend + twist + wall)):
                break
            step, tilt = -rise / wall, -twist / wall
            across += step
            if abs(step) <= NOISE * (self.width + abs(across)):
                return Floor(along, across, tilt, slope + tilt * rise, bend + tilt * twist, wall)
        raise Lost

    def _moved(self, floor: Floor, step: Any) -> Floor:
        return self._floor(floor.along + step, floor.across + floor.tilt * step)

    def _direction(self, floor: Floor) -> int:
        """The sign of the floor's slope, or 0 if it is lost in rounding."""
        noise = NOISE * abs(floor.wall) * (self.width + abs(floor.across)) ** 2 / self.length
        return int(mp.sign(floor.slope)) if abs(floor.slope) > noise else 0

    def level_point(self, floor: Floor, reach: float) -> Floor:
        """The secant method on slope / bend, whose root is simple however flat the floor is."""
        start, before = floor.along, None
        for _ in range(2 * MOST_STEPS):
            if not self._direction(floor):
                return floor
            if not floor.bend or abs(floor.along - start) > reach:
                break
            ratio = floor.slope / floor.bend
            if before and before[1] == ratio:
                break
            step = -ratio * ((floor.along - before[0]) / (ratio - before[1]) if before else 1)
            if abs(step) > 2 * reach:
                break
            before, floor = (floor.along, ratio), self._moved(floor, step)
        raise Lost

    def kind(self, floor: Floor) -> Kind:
        """Of a level point. It is undecided where the floor stays level."""
        for probe in PROBES:
            left, right = (
                self._direction(self._moved(floor, side * probe * self.length)) for side in (-1, 1)
            )
            if left and right:
                if -left == right == mp.sign(floor.wall):
                    return Kind.MINIMUM if right > 0 else Kind.MAXIMUM
                return Kind.SADDLE
        return Kind.UNDECIDED

    def is_level(self, floor: Floor) -> bool:
        """An analytic floor that is level for a stretch is level all along."""
        further = self._moved(floor, PROBES[-1] * self.length)
        return not self._direction(floor) and not self._direction(further)
