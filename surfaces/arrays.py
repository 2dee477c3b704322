"""The kinds of array that are passed around, and the limits of their numbers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]
Kinds = NDArray[np.int8]
"""A stationary point's `Kind` in each entry."""

EPSILON = float(np.finfo(float).eps)
HUGE = float(np.finfo(float).max)
