"""A surface, whose functions take x and y, as a problem for the optimizers, which know a point."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_lab.optimizers.arrays import Flag, Matrix, Number, Vector
from descent_lab.optimizers.problem import Gradient, Landmarks, Problem
from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.data.surface import DataSurface
from descent_lab.surfaces.stationary.prover import kind_at
from descent_lab.surfaces.surface import Surface


def _at_point(function: Callable[[Any, Any], Any], p: Vector) -> Vector:
    return np.array(function(p[0], p[1]))


class SurfaceProblem(Problem):
    is_elementwise = True

    def __init__(self, surface: Surface) -> None:
        self.surface, self.prover, self.scale = surface, surface.prover, surface.scale

    def value(self, p: Vector) -> Number:
        f: Number = self.surface.value(p[0], p[1])
        return f

    def gradient(self, p: Vector) -> Vector:
        return _at_point(self.surface.gradient, p)

    def value_and_gradient(self, p: Vector) -> tuple[Number, Vector]:
        f, *g = self.surface.value_and_gradient(p[0], p[1])
        return f, np.array(g)

    def hessian(self, p: Vector) -> Matrix:
        xx, xy, yy = self.surface.hessian(p[0], p[1])
        return np.array([[xx, xy], [xy, yy]])

    @cached_property
    def landmarks(self) -> Landmarks:
        census = self.surface.census
        return Landmarks(census.marks.kind, np.array(census.marks[:2]), census.tangents)

    def kind_at(self, p: Vector, reach: ArrayLike) -> NDArray[np.int8]:
        return kind_at(self.prover, self.surface.view, p, reach)

    def overflows(self, p: Vector) -> Flag:
        return self.prover.overflows(p[0], p[1])

    def rounding(self, p: Vector) -> Number:
        return self.prover.rounding(p[0], p[1])

    def precise_value(self, p: Vector) -> float:
        return self.prover.precise_value(p[0], p[1])

    def checkpoint(self) -> None:
        checkpoint()


class DataProblem(SurfaceProblem):
    is_elementwise = False
    surface: DataSurface

    def hessian_determinant(self, p: Vector) -> Number | None:
        determinant = self.surface.fit_prover.determinant
        return determinant(p[0], p[1]) if determinant else None

    def batch_gradients(self, batch_size: int, seed: int) -> Iterator[Gradient]:
        return (partial(_at_point, one) for one in self.surface.batch_gradients(batch_size, seed))

    def for_trials(self) -> Problem:
        return DataProblem(self.surface.for_trials())
