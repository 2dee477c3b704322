"""Linear algebra in any number of dimensions, for one run or a batch.

Two dimensions have closed forms, which a batch gets through a hundred times sooner than LAPACK.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from descent_lab.optimizers.arrays import EPSILON, Flag, Matrix, Number, Vector, where

FEW_COORDINATES = 16
ROUNDING = 8 * EPSILON


def _fold(combine: np.ufunc, a: Any) -> Any:
    """Always in order. NumPy's own sums pair their terms in one run, but not in a batch."""
    if len(a) == 2:
        return combine(a[0], a[1])
    return reduce(combine, a) if len(a) <= FEW_COORDINATES else combine.accumulate(a)[-1]


def total(a: Vector) -> Number:
    summed: Number = a[0] + a[1] if len(a) == 2 else _fold(np.add, a)
    return summed


def largest(a: Vector) -> Number:
    most: Number = _fold(np.maximum, a)
    return most


def every(flags: Flag) -> Flag:
    """Whether it holds for all coordinates."""
    holds: Flag = flags[0] & flags[1] if len(flags) == 2 else _fold(np.bitwise_and, flags)
    return holds


def dot(a: Vector, b: Vector) -> Number:
    return total(a * b)


def norm(a: Vector) -> Number:
    length: Number = abs(_fold(np.hypot, a))
    return length


def outer(a: Vector, b: Vector) -> Matrix:
    return a[:, None] * b[None, :]


def combination(vectors: Matrix, weights: Vector) -> Vector:
    """The sum of `weights[i] * vectors[i]`."""
    return total(vectors * weights[:, None])


def times(matrix: Matrix, a: Vector) -> Vector:
    return combination(matrix.swapaxes(0, 1), a)


def identity_like(a: Vector) -> Matrix:
    return np.asarray(np.multiply.outer(np.eye(len(a)), np.ones(a.shape[1:])))


class Spectrum(NamedTuple):
    """Rising eigenvalues. `axes[i]` is the unit eigenvector of `values[i]`."""

    values: Vector
    axes: Matrix


def spectrum(matrix: Matrix) -> Spectrum:
    """Of a symmetric matrix; exact for a diagonal one, and NaN for one that is not finite."""
    if len(matrix) == 2:
        return _plane_spectrum(matrix)
    is_finite = np.isfinite(matrix).all(axis=(0, 1))
    values, axes = np.linalg.eigh(np.where(is_finite, matrix, 0).T)
    return Spectrum(np.where(is_finite, values.T, np.nan), np.where(is_finite, axes.T, np.nan))


def _plane_spectrum(matrix: Matrix) -> Spectrum:
    mean, half_gap = (matrix[0, 0] + matrix[1, 1]) / 2, (matrix[0, 0] - matrix[1, 1]) / 2
    twist = matrix[0, 1]
    radius = np.hypot(half_gap, twist)
    larger = mean + where(mean < 0, -radius, radius)
    # The determinant gives the smaller eigenvalue without cancellation.
    smaller = where(larger == 0, larger, _determinant(matrix) / larger)
    lead = where(radius == 0, 1.0, radius + abs(half_gap))
    x, y = where(half_gap < 0, twist, lead), where(half_gap < 0, lead, twist)
    values = np.array([np.minimum(smaller, larger), np.maximum(smaller, larger)])
    return Spectrum(values, np.array([[-y, x], [x, y]]) / np.hypot(x, y))


def _determinant(matrix: Matrix) -> Number:
    difference: Number = matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]
    return difference


def _balanced(matrix: Matrix) -> tuple[Spectrum, Vector]:
    """The spectrum in units that bring every row near 1, and those units."""
    unit = np.sqrt(largest(abs(matrix)))
    unit = np.where(unit > 0, unit, 1.0)
    return spectrum(matrix / outer(unit, unit)), unit


def is_singular(matrix: Matrix, rounding: float = ROUNDING) -> Flag:
    """Whether a symmetric matrix is singular to rounding, whatever the units of each axis."""
    if len(matrix) == 2:
        least = abs(_determinant(matrix))
        most = abs(matrix[0, 0] * matrix[1, 1]) + abs(matrix[0, 1] * matrix[1, 0])
    else:
        sizes = abs(_balanced(matrix)[0].values)
        least, most = sizes.min(axis=0), sizes.max(axis=0)
    is_lost: Flag = least <= rounding * most
    return is_lost


def is_positive_definite(matrix: Matrix) -> Flag:
    if len(matrix) == 2:
        has_bowl: Flag = (matrix[0, 0] > 0) & (_determinant(matrix) > 0)
        return has_bowl & ~is_singular(matrix)
    values = _balanced(matrix)[0].values
    is_definite: Flag = values[0] > ROUNDING * abs(values[-1])
    return is_definite


def solve(matrix: Matrix, a: Vector) -> Vector:
    """For a symmetric matrix. A singular one gives no number, and raises nothing."""
    if len(matrix) == 2:
        adjugate = np.array([[matrix[1, 1], -matrix[0, 1]], [-matrix[1, 0], matrix[0, 0]]])
        return times(adjugate, a) / _determinant(matrix)
    (values, axes), unit = _balanced(matrix)
    return combination(axes, times(axes, a / unit) / values) / unit


def inverse(matrix: Matrix) -> Matrix:
    return np.array([solve(matrix, axis) for axis in identity_like(matrix[0])])


def eliminate(matrix: Matrix, a: Vector, determinant: Number) -> Vector:
    """`solve` in two dimensions, for a determinant that is known apart from the entries."""
    ratio = matrix[0, 1] / matrix[1, 1]
    first = (a[0] - ratio * a[1]) * matrix[1, 1] / determinant
    return np.array([first, a[1] / matrix[1, 1] - ratio * first])
