"""Linear algebra in two dimensions, in closed form, for one run or a batch."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.engine.rows import EPSILON, Flag, Matrix, Number, Vector, pick


def dot(a: Vector, b: Vector) -> Number:
    return a[0] * b[0] + a[1] * b[1]


def norm(a: Vector) -> Number:
    return np.hypot(a[0], a[1])


def outer(a: Vector, b: Vector) -> Matrix:
    return a[:, None] * b[None, :]


def times(matrix: Matrix, a: Vector) -> Vector:
    return matrix[:, 0] * a[0] + matrix[:, 1] * a[1]


def identity_like(a: Vector) -> Matrix:
    return np.multiply.outer(np.eye(2), np.ones(a.shape[1:]))


def determinant(matrix: Matrix) -> Number:
    return matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]


def is_singular(matrix: Matrix, rounding: float = 8 * EPSILON) -> Flag:
    """Whether the determinant is lost in rounding, whatever the units of each axis."""
    terms = abs(matrix[0, 0] * matrix[1, 1]) + abs(matrix[0, 1] * matrix[1, 0])
    return abs(determinant(matrix)) <= rounding * terms


def is_positive_definite(matrix: Matrix) -> Flag:
    return (matrix[0, 0] > 0) & (determinant(matrix) > 0) & ~is_singular(matrix)


def adjugate(matrix: Matrix) -> Matrix:
    return np.array([[matrix[1, 1], -matrix[0, 1]], [-matrix[1, 0], matrix[0, 0]]])


def inverse(matrix: Matrix) -> Matrix:
    return adjugate(matrix) / determinant(matrix)


def solve(matrix: Matrix, a: Vector) -> Vector:
    return times(adjugate(matrix), a) / determinant(matrix)


def eliminate(matrix: Matrix, a: Vector, determinant: Number) -> Vector:
    """`solve` for a symmetric matrix whose determinant is known apart from its entries."""
    ratio = matrix[0, 1] / matrix[1, 1]
    first = (a[0] - ratio * a[1]) * matrix[1, 1] / determinant
    return np.array([first, a[1] / matrix[1, 1] - ratio * first])


class Spectrum(NamedTuple):
    low: Number
    high: Number
    low_axis: Vector
    high_axis: Vector


def spectrum(matrix: Matrix) -> Spectrum:
    """Eigenvalues and unit eigenvectors of a symmetric matrix; exact for a diagonal one."""
    mean, half_gap = (matrix[0, 0] + matrix[1, 1]) / 2, (matrix[0, 0] - matrix[1, 1]) / 2
    twist = matrix[0, 1]
    radius = np.hypot(half_gap, twist)
    larger = mean + pick(mean < 0, -radius, radius)
    # The determinant gives the smaller eigenvalue without cancellation.
    smaller = pick(larger == 0, larger, determinant(matrix) / larger)
    lead = pick(radius == 0, 1.0, radius + abs(half_gap))
    axis = np.array([pick(half_gap < 0, twist, lead), pick(half_gap < 0, lead, twist)])
    axis = axis / norm(axis)
    low, high = np.minimum(smaller, larger), np.maximum(smaller, larger)
    return Spectrum(low, high, np.array([-axis[1], axis[0]]), axis)
