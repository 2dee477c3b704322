"""The objective as a method sees it: counted, and perhaps sampled, noisy or clipped."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from descent_lab.optimizers.engine.algebra import eliminate, is_singular, solve
from descent_lab.optimizers.engine.objective import Gradient, Objective
from descent_lab.optimizers.engine.rows import Flag, Matrix, Number, Vector, pick, some
from descent_lab.optimizers.engine.schedules import Schedule

BLURRED = 1e-8
"""A determinant this small beside its own terms has lost half of its digits."""


@dataclass(frozen=True)
class Conditions:
    """What a run works under, besides its method's own parameters."""

    seed: int = 0
    batch_size: int | None = None
    noise: float = 0.0
    clip: float | None = None
    schedule: Schedule | None = None

    @property
    def is_random(self) -> bool:
        return self.batch_size is not None or self.noise > 0


PLAIN = Conditions()


def gradient_per_step(objective: Objective, conditions: Conditions) -> Iterator[Gradient]:
    """Each step's gradient function. The draws depend on the seed alone, never on other runs."""
    gradients: Iterator[Gradient] = repeat(objective.gradient)
    if conditions.batch_size is not None:
        gradients = objective.batch_gradients(conditions.batch_size, conditions.seed)
    if conditions.noise:
        gradients = map(_with_noise, gradients, _draws(conditions.noise, conditions.seed))
    if conditions.clip is not None:
        gradients = map(_clipped, gradients, repeat(conditions.clip))
    return gradients


def _draws(deviation: float, seed: int) -> Iterator[list[float]]:
    # RandomState's stream is frozen across NumPy releases, so a saved link keeps its paths.
    generator = np.random.RandomState([seed, 1])
    while True:
        yield from (deviation * generator.standard_normal((256, 2))).tolist()


def _with_noise(gradient: Gradient, draw: list[float]) -> Gradient:
    def noisy(x: Number, y: Number) -> tuple[Number, Number]:
        gx, gy = gradient(x, y)
        return gx + draw[0], gy + draw[1]

    return noisy


def _clipped(gradient: Gradient, limit: float) -> Gradient:
    def clipped(x: Number, y: Number) -> tuple[Number, Number]:
        gx, gy = gradient(x, y)
        length = np.hypot(gx, gy)
        factor = pick(length > limit, limit / length, 1.0)
        return factor * gx, factor * gy

    return clipped


class Oracle:
    """Answers a method's questions, and counts the values, gradients and Hessians it asked for."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.step_gradient = objective.gradient
        self.values: Number = 0
        self.gradients: Number = 0
        self.hessians: Number = 0

    @property
    def spent(self) -> tuple[Number, Number, Number]:
        return self.values, self.gradients, self.hessians

    def charge(self, values: Number = 0, gradients: Number = 0) -> None:
        self.values = self.values + values
        self.gradients = self.gradients + gradients

    def value(self, p: Vector, needed: Flag = 1) -> Number:
        """A batch evaluates all its rows, but only those that `needed` the value pay for it."""
        self.charge(values=needed)
        return self.objective.value(p[0], p[1])

    def gradient(self, p: Vector) -> Vector:
        self.charge(gradients=1)
        return np.array(self.step_gradient(p[0], p[1]))

    def hessian(self, p: Vector) -> Matrix:
        self.hessians = self.hessians + 1
        return hessian_at(self.objective, p)

    def solve(self, p: Vector, hessian: Matrix, g: Vector) -> Vector:
        """H⁻¹g, or zero where the Hessian at `p` is singular."""
        plain = pick(is_singular(hessian), 0 * g, solve(hessian, g))
        if not some(is_blurred := is_singular(hessian, BLURRED)):
            return plain
        determinant = self.objective.hessian_determinant(p[0], p[1])
        return pick(is_blurred & (determinant > 0), eliminate(hessian, g, determinant), plain)


def hessian_at(objective: Objective, p: Vector) -> Matrix:
    xx, xy, yy = objective.hessian(p[0], p[1])
    return np.array([[xx, xy], [xy, yy]])
