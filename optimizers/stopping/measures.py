"""Level, near, far and absurd, in a problem's own units. All of it can run in the kernel."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.algebra import dot, every, largest, total
from descent_lab.optimizers.arrays import EPSILON, Flag, Number, Vector, along_axes
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.task import DEFAULT_TOLERANCE

# Changes of the loss are in units of the problem's relief, lengths in units of its size.
BLOWN_UP = 30
BEYOND_RETURN = 1e60
FAR_AWAY = 1e9
NEAR = 0.02
REACH_WHEN_LEVEL = 1e-4
REACH_WHEN_STUCK = 1e-6
DRIFT = 2e-3


def has_not_moved(p: Vector, before: Vector) -> Flag:
    return every(abs(p - before) <= 4 * EPSILON * abs(p))


class Units(NamedTuple):
    """Each `per_` is a reciprocal, since dividing is slow."""

    centre: Vector
    per_size: Vector
    per_calm: Number
    """Of the gradient norm that is small by any measure: the tolerance, or less on a tiny scale."""
    per_level: Number
    """Of the gradient norm that counts as level. On a huge scale, rounding is more than calm."""
    tolerance: Number
    lowest: Number
    relief: Number

    @classmethod
    def of(cls, problem: Problem, like: Vector, tolerance: float = 0) -> "Units":
        scale, gradient = problem.scale, tolerance or DEFAULT_TOLERANCE
        calm = gradient * min(scale.slope, 1.0)
        level = max(calm, gradient * scale.slope * 1e-5)
        per_calm, per_level = np.minimum(1 / np.array([calm, level]), np.finfo(float).max)
        centre, size = along_axes(scale.centre, like), along_axes(scale.size, like)
        return cls(
            centre,
            1 / size,
            per_calm,
            per_level,
            *np.array([tolerance, scale.lowest, scale.relief]),
        )

    def relief_from(self, start_loss: Number) -> Number:
        return self.relief + abs(start_loss - self.lowest)

    def is_sound(self, p: Vector, f: Number, start_loss: Number) -> Flag:
        is_bounded = abs(f - start_loss) <= BEYOND_RETURN * self.relief_from(start_loss)
        return is_bounded & (abs(total(p)) < np.inf)

    def is_level(self, g: Vector) -> Flag:
        return dot(g * self.per_level, g * self.per_level) <= 1

    def is_calm(self, g: Vector) -> Flag:
        return dot(g * self.per_calm, g * self.per_calm) <= 1

    def gap(self, p: Vector, q: Vector) -> Number:
        """Along the axis where it is widest."""
        return largest(abs(p - q) * self.per_size)

    def squared_distance(self, p: Vector, q: Vector) -> Number:
        offset = (p - q) * self.per_size
        return dot(offset, offset)

    def is_within(self, share: float, p: Vector, q: Vector) -> Flag:
        return self.gap(p, q) <= np.maximum(self.tolerance, share)

    def from_centre(self, p: Vector) -> Number:
        """Above 0.5, the point is outside the region of interest."""
        return self.gap(p, self.centre)


def distance_from_centre(problem: Problem, p: Vector) -> Number:
    return Units.of(problem, p).from_centre(p)
