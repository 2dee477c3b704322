"""Splits a region into boxes until each provably has no stationary point, or exactly one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import Kinds
from descent_lab.surfaces.stationary.bounds import Bounds, Boxes
from descent_lab.surfaces.view import View

OVERLAP = 1.25
"""Boxes overlap, so that a point on the border between two lies inside both."""
FINEST = 2.0**-44
HANDFUL = 600
"""So many boxes take hardly longer than one."""
OPERATIONS_AT_ONCE = 600_000
MOST_BOXES = 8192
FULL_ROUNDS = 5
CROWD_DEPTH = 2048
"""Many points stand apart by this many boxes a side. A crowd of smaller boxes only grows."""

Cells = NDArray[np.int64]


class Search(NamedTuple):
    proved: Boxes
    """Each holds exactly one stationary point. Neighbours may hold the same one."""
    kinds: Kinds
    patches: list[Boxes]
    """What is left, in connected pieces."""
    blank: Boxes


def joined(parts: list[Boxes]) -> Boxes:
    empty = Boxes(np.zeros((2, 0)), np.zeros((2, 0)))
    return Boxes(*map(np.hstack, zip(empty, *parts, strict=True)))


def search(bounds: Bounds, region: View, beyond: View | None = None) -> Search:
    """With `beyond`, it is only a quick look at what lies outside that view."""
    corner, size = np.array([[region.left], [region.bottom]]), np.array(region.size)[:, None]
    most = int(np.clip(OPERATIONS_AT_ONCE / len(bounds.tape), HANDFUL, MOST_BOXES))
    most = min(most, 2 * HANDFUL) if beyond else most
    finest = FINEST * (1 + (abs(corner) / size).max())
    cells, side, allowance = np.zeros((2, 1), np.int64), 1, FULL_ROUNDS * most
    proved, kinds, patches, blank = [], [np.zeros(0, np.int8)], [], []

    def boxes_of(cells: Cells) -> Boxes:
        return Boxes.around(corner + (cells + 0.5) / side * size, OVERLAP * size / (2 * side))

    while cells.size:
        room = min(most if side < CROWD_DEPTH else 2 * HANDFUL, most, allowance) // 4
        room = room if 1 / side > finest else 0
        if cells.shape[1] > room:
            pieces = _pieces(cells)
            is_kept = np.cumsum([piece.shape[1] for piece in pieces]) <= room
            patches += [boxes_of(piece) for piece in pieces[is_kept.sum() :]]
            if not is_kept.any():
                break
            cells = np.hstack(pieces[: is_kept.sum()])
        split = next(k for k in (16, 8, 4, 2) if k == 2 or k * k * cells.shape[1] <= HANDFUL)
        offsets = np.indices((split, split)).reshape(2, 1, -1)
        cells, side = (split * cells[..., None] + offsets).reshape(2, -1), split * side
        if beyond:
            centre, radius = boxes_of(cells)
            cells = cells[
                :, ~(beyond.contains(*(centre - radius)) & beyond.contains(*(centre + radius)))
            ]
        allowance -= cells.shape[1]
        boxes = boxes_of(cells)
        found = bounds.examine(boxes)
        is_open, has_one = ~found.is_empty, found.kind > 0
        proved.append(boxes.only(has_one))
        kinds.append(found.kind[has_one].astype(np.int8))
        blank.append(boxes.only(is_open & ~has_one & found.is_blank))
        cells = cells[:, is_open & ~has_one & ~found.is_blank]
    return Search(joined(proved), np.concatenate(kinds), patches, joined(blank))


def _pieces(cells: Cells) -> list[Cells]:
    """The connected pieces, smallest first. Rounding frays a piece, so small gaps do not count."""
    column, row = (_closed_up(index // 4) for index in cells)
    stride = row.max() + 2
    keys, block_of = np.unique(column * stride + row, return_inverse=True)
    wanted = keys + np.array([1, stride - 1, stride, stride + 1])[:, None]
    slots = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    is_link = keys[slots] == wanted
    a, b = np.nonzero(is_link)[1], slots[is_link]
    root = np.arange(len(keys))
    while (root[a] != root[b]).any():
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while (root[root] != root).any():
            root = root[root]
    labels = root[block_of]
    order = np.argsort(labels, kind="stable")
    pieces = np.split(cells[:, order], np.flatnonzero(np.diff(labels[order])) + 1, axis=1)
    return sorted(pieces, key=lambda piece: piece.shape[1])


def _closed_up(index: Cells) -> Cells:
    """Small numbers that keep which indices are neighbours."""
    values, position = np.unique(index, return_inverse=True)
    return np.asarray(np.cumsum(np.minimum(np.diff(values, prepend=values[0]), 2))[position])
