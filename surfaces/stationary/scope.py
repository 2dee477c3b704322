"""One formula in three arithmetics, and the size of the region in which it is examined."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.stationary.bounds import Bounds, Boxes
from descent_lab.surfaces.stationary.precise import Precise
from descent_lab.surfaces.stationary.tape import HESSIAN
from descent_lab.surfaces.stationary.valley import Valley

LARGEST_EXPONENT = 60
"""Past this, an exponential's tail could pass for level even at a hundred digits."""


class Scope(NamedTuple):
    functions: Functions
    bounds: Bounds
    precise: Precise
    size: Floats
    """Shape (2, 1)."""

    def valley_at(self, place: ArrayLike) -> Valley | None:
        """Across an axis along which f is smooth and provably curved there."""
        box = Boxes.around(place, 1e-12 * self.size)
        (*_, xx, _, yy), notes = self.bounds.enclose(box, HESSIAN)
        width, height = self.size[:, 0].tolist()
        least = [-xx.ends.min() * width**2, -yy.ends.min() * height**2]
        if np.any(notes.is_rough) or not max(least) > 0:
            return None
        return Valley(self.precise, int(np.argmax(least)), [width, height])
