"""What is known of the stationary points in a region, and which of them is near a given place."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.view import View

NEAR = 0.02
"""Within this share of a region's size, a place is near a point."""
_SIDE = 64


class Kind(IntEnum):
    """A minimum need not be strict. Whatever is neither a minimum nor a maximum is a saddle."""

    NONE = 0
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3
    UNDECIDED = 4


class Point(NamedTuple):
    x: float
    y: float
    f: float
    kind: Kind


class Exact(NamedTuple):
    """A point's closed form, in SymPy. The loss is None where its form is too long to help."""

    x: Any
    y: Any
    f: Any


class Details(NamedTuple):
    point: Point
    eigenvalues: tuple[float, float] | None
    """Of the Hessian, the lower first. At a kink there are none."""
    exact: Exact | None = None


class Line(NamedTuple):
    """A curve on which every point is stationary. `vertices` has shape (2, count), in order."""

    vertices: Floats
    f: float
    kind: Kind
    spacing: float
    """Between vertices, as a share of the region's size."""

    @property
    def midpoint(self) -> Point:
        x, y = self.vertices[:, self.vertices.shape[1] // 2].tolist()
        return Point(x, y, self.f, self.kind)


class Marks(NamedTuple):
    """Points and the vertices of lines alike, with one entry for each."""

    x: Floats
    y: Floats
    kind: NDArray[np.int8]
    spacing: Floats
    place: NDArray[np.intp]
    """Its index in `Census.places`."""


@dataclass(frozen=True, eq=False)
class Census:
    region: View
    points: tuple[Point, ...] = ()
    """The lowest first."""
    lines: tuple[Line, ...] = ()
    gap: float = 0.0
    """No stationary point lies farther than this from a listed one. It is 0 where the list is
    proved complete, and infinite where nothing of the kind is proved.
    """
    remark: str = ""

    @property
    def places(self) -> list[Point]:
        """The points, and then one point of each line."""
        return [*self.points, *(line.midpoint for line in self.lines)]

    def part(self, view: View) -> "Census | None":
        """The census of a view inside the region, unless a closer look could tell more."""
        is_inside = self.region.contains(*view[::2]) and self.region.contains(*view[1::2])
        if not is_inside or self.lines or self.gap > NEAR * min(view.size):
            return None
        if any(point.kind == Kind.UNDECIDED for point in self.points):
            return None
        with_border = view.grown(1 + 1e-9, 1 + 1e-9)
        points = tuple(point for point in self.points if with_border.contains(point.x, point.y))
        return Census(view, points, gap=self.gap) if points or not self.gap else None

    def of_kind(self, kind: Kind) -> "Census":
        points = tuple(point for point in self.points if point.kind == kind)
        lines = tuple(line for line in self.lines if line.kind == kind)
        return Census(self.region, points, lines, self.gap)

    @cached_property
    def marks(self) -> Marks:
        rows = [(point.x, point.y, point.kind, 0.0, i) for i, point in enumerate(self.points)]
        rows += [
            (x, y, line.kind, line.spacing, i)
            for i, line in enumerate(self.lines, len(self.points))
            for x, y in line.vertices.T.tolist()
        ]
        x, y, kind, spacing, place = np.array(rows, dtype=float).reshape(-1, 5).T
        return Marks(x, y, kind.astype(np.int8), spacing, place.astype(np.intp))

    def nearest(self, x: Floats, y: Floats) -> NDArray[np.intp]:
        """For each place, its nearest entry in `marks`, or -1 if none is near."""
        owners, firsts = self._neighbourhoods
        cells, nearest, least = self._cell(x, y), np.full(len(x), -1), np.full(len(x), NEAR**2)
        slots, ends = firsts[cells], firsts[cells + 1]
        rows = np.arange(len(x))
        while (waiting := np.flatnonzero(slots < ends)).size:
            rows, slots, ends = rows[waiting], slots[waiting], ends[waiting]
            distance = self._squared_distance(owners[slots], x[rows], y[rows])
            closer = np.flatnonzero(distance < least[rows])
            nearest[rows[closer]], least[rows[closer]] = owners[slots[closer]], distance[closer]
            slots += 1
        return nearest

    @property
    def tangents(self) -> Floats:
        """For each mark on a line, the chord between its neighbours there; for a point, zero."""
        p, places = np.array(self.marks[:2]), self.marks.place
        marks, goes_on = np.arange(len(places)), np.diff(places, prepend=-1, append=-1) == 0
        return np.asarray(p[:, marks + goes_on[1:]] - p[:, marks - goes_on[:-1]])

    def _squared_distance(self, marks: NDArray[np.intp], x: Floats, y: Floats) -> Floats:
        width, height = self.region.size
        dx, dy = (x - self.marks.x[marks]) / width, (y - self.marks.y[marks]) / height
        return dx * dx + dy * dy

    def _cell(self, x: Floats, y: Floats) -> NDArray[np.intp]:
        """On a grid of squares as wide as `NEAR`, folded to hold what lies outside too."""
        with np.errstate(all="ignore"):
            column, row = (
                np.floor((place - middle) * (1 / (NEAR * side))).astype(np.intp)
                for place, middle, side in zip(
                    (x, y), self.region.centre, self.region.size, strict=True
                )
            )
        return np.asarray((column * _SIDE + row) & (_SIDE**2 - 1))

    @cached_property
    def _neighbourhoods(self) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Each mark under its own cell and the eight around, and where each cell's marks begin."""
        around = np.add.outer([-_SIDE, 0, _SIDE], [-1, 0, 1]).reshape(-1, 1)
        cells = (self._cell(self.marks.x, self.marks.y) + around).ravel() & (_SIDE**2 - 1)
        order = np.argsort(cells, kind="stable")
        firsts = np.cumsum(np.bincount(cells + 1, minlength=_SIDE**2 + 1), dtype=np.int32)
        return order % max(len(self.marks.x), 1), firsts
