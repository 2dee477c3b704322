"""The problem as a method sees it: counted, and perhaps sampled, noisy or clipped."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.optimizers.algebra import eliminate, is_singular, norm, solve
from descent_lab.optimizers.arrays import (
    Flag,
    Floats,
    Matrix,
    Number,
    Vector,
    some,
    where,
)
from descent_lab.optimizers.problem import Gradient, Problem
from descent_lab.optimizers.task import Conditions

BLURRED = 1e-8
"""A determinant this small beside its own terms has lost half of its digits."""


def noise_of(conditions: Conditions, steps: int, n: int) -> Floats | None:
    """Shape (n, steps). It depends on the seed alone, never on other runs."""
    if not conditions.noise:
        return None
    # RandomState's stream is frozen across NumPy releases, so a saved link keeps its paths.
    draws = np.random.RandomState([conditions.seed, 1]).standard_normal((steps, n))
    return conditions.noise * draws.T


class Oracle:
    """Answers a method's questions, and counts the values, gradients and Hessians it asked for."""

    def __init__(self, problem: Problem, clip: float | None) -> None:
        self.problem, self.clip = problem, None if clip is None else np.float64(clip)
        self.values: Any = 0
        self.gradients: Any = 0
        self.hessians: Any = 0
        self.last_asked: Vector
        self.sampled: Gradient = problem.gradient
        self.noise: Vector | None = None
        """Both are those of the current step."""

    @property
    def spent(self) -> tuple[Any, Any, Any]:
        """Each is one count for all the runs, or else an array."""
        return self.values, self.gradients, self.hessians

    def charge(self, values: ArrayLike = 0, gradients: ArrayLike = 0) -> None:
        self.values, self.gradients = self.values + values, self.gradients + gradients

    def value(self, p: Vector, needed: Flag | int = 1) -> Number:
        """A batch evaluates all its runs, but only those that `needed` the value pay for it."""
        self.charge(values=needed)
        return self.problem.value(p)

    def gradient(self, p: Vector) -> Vector:
        self.gradients, self.last_asked = self.gradients + 1, p
        g = self.sampled(p) if self.noise is None else self.sampled(p) + self.noise
        if self.clip is None:
            return g
        length = norm(g)
        return where(length > self.clip, self.clip / length, 1.0) * g

    def hessian(self, p: Vector) -> Matrix:
        self.hessians = self.hessians + 1
        return self.problem.hessian(p)

    def solve(self, p: Vector, hessian: Matrix, g: Vector) -> Vector:
        """H⁻¹g, or zero where the Hessian at `p` is singular."""
        plain = where(is_singular(hessian), 0 * g, solve(hessian, g))
        if not some(is_blurred := is_singular(hessian, BLURRED)):
            return plain
        if (determinant := self.problem.hessian_determinant(p)) is None:
            return plain
        return where(is_blurred & (determinant > 0), eliminate(hessian, g, determinant), plain)
