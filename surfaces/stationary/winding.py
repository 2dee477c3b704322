"""How often the gradient turns on the way around a point: its index.

An isolated stationary point in the plane is a minimum or a maximum exactly when its index is 1.
That holds at kinks and however many derivatives vanish.
"""

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.bounds import Bounds, Boxes

PIECES = 8
MOST_ROUNDS = 14
MOST_SEGMENTS = 1024
_CORNERS = np.array([[1.0, 1, -1, -1, 1], [-1, 1, 1, -1, -1]])


def on_ring(ring: Boxes, place: Floats) -> Floats:
    """Points on the border of one box, anticlockwise as `place` goes from 0 to 4."""
    offsets = [np.interp(place, np.arange(5), corners) for corners in _CORNERS]
    return np.asarray(ring.centre + ring.radius * offsets)


def index(bounds: Bounds, ring: Boxes) -> int | None:
    """None if the ring cannot be proved free of stationary points.

    Each segment gets a direction that is uphill all along it. Neighbours share a point, so their
    directions are less than half a turn apart, and the differences add up to the index.
    """
    starts, length = np.arange(4.0), 1.0
    places, angles = [], []
    for _ in range(MOST_ROUNDS):
        length /= PIECES
        starts = np.add.outer(starts, length * np.arange(PIECES)).ravel()
        first, last = on_ring(ring, starts), on_ring(ring, starts + length)
        found = bounds.examine(Boxes((first + last) / 2, abs(last - first) / 2))
        is_told = found.uphill.any(axis=0)
        places.append(starts[is_told])
        angles.append(np.arctan2(*found.uphill[::-1, is_told]))
        starts = starts[~is_told]
        if found.in_hole.any() or len(starts) * PIECES > MOST_SEGMENTS:
            break
        if not starts.size:
            around = np.concatenate(angles)[np.argsort(np.concatenate(places))]
            turns = np.diff(around, append=around[0]) / (2 * np.pi)
            return round(float((turns - np.round(turns)).sum()))
    return None
