"""A height field seen from above, as flat polygons and lines. WebGL would give only pixels.

Points are columns of x, y and height, each from 0 to 1 across the box.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import Floats

Corner = tuple[float, ...]
GAP = np.full((3, 1), np.nan)
CLEARANCE = 0.012
"""How far below the sampled surface a point on the true one may lie."""
MOST_PIECES = 20_000


@dataclass(frozen=True)
class Solid:
    heights: Floats
    """Of shape (rows, columns), from corner to corner."""
    shape: tuple[float, float, float]
    """The lengths of the box's edges."""
    azimuth: float
    elevation: float

    @property
    def towards_eye(self) -> Floats:
        flat = np.cos(self.elevation)
        return np.array(
            [flat * np.cos(self.azimuth), flat * np.sin(self.azimuth), np.sin(self.elevation)]
        )

    @property
    def _sight(self) -> Floats:
        """The same direction, in shares of the box."""
        return self.towards_eye / self.shape

    def projected(self, points: Floats) -> Floats:
        right = np.array([-np.sin(self.azimuth), np.cos(self.azimuth), 0])
        screen = np.array([right, np.cross(self.towards_eye, right)])
        return np.asarray((screen * self.shape) @ (points - 0.5))

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """NaN beyond the box."""
        rows, columns = self.heights.shape
        inside = (abs(x - 0.5) <= 0.5) & (abs(y - 0.5) <= 0.5)
        u, v = np.where(inside, x, 0) * (columns - 1), np.where(inside, y, 0) * (rows - 1)
        i, j = np.minimum(v.astype(int), rows - 2), np.minimum(u.astype(int), columns - 2)
        low, high = (
            self.heights[k, j] * (1 - (u - j)) + self.heights[k, j + 1] * (u - j)
            for k in (i, i + 1)
        )
        return np.where(inside, low * (1 - (v - i)) + high * (v - i), np.nan)

    def hides(self, points: Floats) -> NDArray[np.bool_]:
        """Whether the line from each point to the eye passes through the surface."""
        sight = self._sight
        above, below = np.zeros((2, points.shape[1]), bool)
        for reach in np.linspace(0, 1, max(self.heights.shape)) / abs(sight).max():
            x, y, z = points + reach * sight[:, None]
            clearance = z - self.height_at(x, y)
            above |= clearance > CLEARANCE
            below |= clearance < -CLEARANCE
        # A ray that stays below leaves by the side, and so sees the underside.
        return above & below

    def split(self, line: Floats) -> tuple[Floats, Floats]:
        """What is seen of a line and what is hidden, each with gaps for the other."""
        is_hidden = self.hides(line)
        near_hidden = np.convolve(is_hidden, [1, 1, 1], "full")[1:-1] > 0
        return np.where(is_hidden, np.nan, line), np.where(near_hidden, line, np.nan)

    def bands(self, levels: Floats) -> Iterator[tuple[Floats, Floats]]:
        """The outline of the surface between each two levels, and the contour at the lower one.

        Seen from above, the nearer of two points is the higher: each band covers the lower ones.
        """
        rows, columns = self.heights.shape
        x, y = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
        grid = np.stack([x, y, self.heights], -1)
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        cells = np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3)
        is_turned = np.cross(cells[:, 1] - cells[:, 0], cells[:, 2] - cells[:, 0]) @ self._sight < 0
        cells[is_turned] = cells[is_turned, ::-1]
        lowest, highest = cells[..., 2].min(1), cells[..., 2].max(1)
        for low, high in pairwise([-np.inf, *levels.tolist(), np.inf]):
            faces: list[list[Corner]] = []
            contour: list[tuple[Corner, Corner]] = []
            for cell in cells[(highest >= low) & (lowest < high)].tolist():
                face = _cut(_cut(list(map(tuple, cell)), low, 1), high, -1)
                faces.append(face)
                contour += [edge for edge in _edges(face) if edge[0][2] == edge[1][2] == low]
            yield _joined(_outline(faces)), _joined(contour)

    def mesh(self, every: int) -> Floats:
        rows, columns = self.heights.shape
        x, y = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
        grid = np.stack([x, y, self.heights])
        lines = [*grid.transpose(1, 0, 2)[::every], *grid.transpose(2, 0, 1)[::every]]
        return np.hstack([part for line in lines for part in (line, GAP)])


def _edges(face: list[Corner]) -> Iterator[tuple[Corner, Corner]]:
    return pairwise([*face, face[0]])


def _cut(face: list[Corner], level: float, side: int) -> list[Corner]:
    """The part above the level, or with a side of -1 the part below."""
    kept = []
    for here, there in _edges(face):
        if side * (here[2] - level) >= 0:
            kept.append(here)
        if (here[2] - level) * (there[2] - level) < 0:
            # In one order, so that the cell across this edge gets the very same corner.
            a, b = sorted((here, there))
            share = (level - a[2]) / (b[2] - a[2])
            kept.append((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), level))
    return kept


def _outline(faces: list[list[Corner]]) -> list[tuple[Corner, Corner]]:
    """An edge that two faces run along in opposite directions lies inside what they cover."""
    onward: dict[Corner, list[Corner]] = {}
    for face in faces:
        for here, there in _edges(face):
            if here in onward.get(there, ()):
                onward[there].remove(here)
            else:
                onward.setdefault(here, []).append(there)
    return [(here, there) for here, ends in onward.items() for there in ends]


def _joined(edges: list[tuple[Corner, Corner]]) -> Floats:
    """End to end, with a gap wherever a chain stops."""
    onward: dict[Corner, list[Corner]] = {}
    for here, there in edges:
        onward.setdefault(here, []).append(there)
    points: list[Corner] = []
    for here, ends in onward.items():
        while ends:
            points.append(here)
            while onward.get(points[-1]):
                points.append(onward[points[-1]].pop())
            points.append((np.nan,) * 3)
    return np.array(points).reshape(-1, 3).T


@np.errstate(all="ignore")
def within_box(path: Floats) -> Floats:
    """The parts of a path that lie over the floor, in pieces short enough to hide one by one."""
    starts, moves = path[:, :-1], np.diff(path)
    walls = np.array([-starts[:2] / moves[:2], (1 - starts[:2]) / moves[:2]])
    enters = np.fmax(np.fmax.reduce(walls.min(0)), 0)
    leaves = np.fmin(np.fmin.reduce(walls.max(0)), 1)
    steps = np.flatnonzero(enters < leaves)
    if not steps.size:
        return GAP[: len(path)]
    starts, moves, enters, leaves = (a[..., steps] for a in (starts, moves, enters, leaves))
    lengths = np.hypot(*moves[:2]) * (leaves - enters)
    counts = 1 + (lengths / max(0.01, lengths.sum() / MOST_PIECES)).astype(int)
    stops = np.append((np.diff(steps) > 1) | (leaves[:-1] < 1), True)
    sizes = counts + 2 * stops
    step = np.repeat(np.arange(len(steps)), sizes)
    share = (np.arange(len(step)) - np.repeat(np.cumsum(sizes) - sizes, sizes)) / counts[step]
    along = np.where(share > 1, np.nan, enters[step] + share * (leaves - enters)[step])
    points = starts[:, step] + along * moves[:, step]
    has_moved = (np.diff(np.round(points * 4000), prepend=np.nan) != 0).any(0)
    return points[:, has_moved]
