"""A surface with its parameters bound: what is descended and drawn."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.stationary.census import Census
from descent_lab.surfaces.stationary.prover import Prover, kind_at
from descent_lab.surfaces.view import View


class Scale(NamedTuple):
    centre: tuple[float, float]
    size: tuple[float, float]
    slope: float
    lowest: float
    relief: float


class Surface:
    """`cost` is about the number of array operations in one evaluation."""

    is_elementwise = True

    def __init__(
        self,
        prover: Prover,
        view: View,
        start: tuple[float, float],
        *,
        title: str,
        latex: str,
        cost: int,
        is_smooth: bool = True,
        axes: tuple[str, str] = ("x", "y"),
    ) -> None:
        self.prover = prover
        self.value, self.gradient, self.value_and_gradient, self.hessian = prover.functions
        self.view, self.start, self.title, self.latex = view, start, title, latex
        self.cost, self.is_smooth, self.axes = cost, is_smooth, axes

    @cached_property
    def scale(self) -> Scale:
        with np.errstate(all="ignore"):
            f, gx, gy = self.value_and_gradient(*self.view.cells(24, 24))
            f, slopes = f[np.isfinite(f)], np.hypot(gx, gy)
        slopes = slopes[np.isfinite(slopes)]
        lowest, high = np.quantile(f, [0, 0.9]) if f.size else (0.0, 0.0)
        slope = np.quantile(slopes, 0.9) if slopes.size else 0.0
        relief = high - lowest or abs(lowest) or 1.0
        return Scale(
            self.view.centre, self.view.size, float(slope) or 1.0, float(lowest), float(relief)
        )

    @cached_property
    def census(self) -> Census:
        """The stationary points in the surface's own view."""
        return self.prover.census(self.view)

    def kind_at(self, x: Any, y: Any, reach: Any) -> NDArray[np.int8]:
        return kind_at(self.prover, self.view, x, y, reach)

    def stationary_near(self, x: Any, y: Any) -> tuple[NDArray[np.int8], Any]:
        nearest = self.census.nearest(x, y)
        kinds, places = np.zeros(len(x), np.int8), np.full((2, len(x)), np.nan)
        rows = np.flatnonzero(nearest >= 0)
        kinds[rows] = self.census.marks.kind[nearest[rows]]
        places[:, rows] = self.census.foot(nearest[rows], x[rows], y[rows])
        return kinds, places

    def overflows(self, x: Any, y: Any) -> Any:
        return self.prover.overflows(x, y)

    def rounding(self, x: Any, y: Any) -> Any:
        return self.prover.rounding(x, y)

    def precise_value(self, x: float, y: float) -> float:
        return self.prover.precise_value(x, y)

    def hessian_determinant(self, x: Any, y: Any) -> Any:
        return np.full(np.shape(x), np.nan)[()]

    def batch_gradients(self, batch_size: int, seed: int) -> Iterator[Any]:
        raise SurfaceError("only a loss from data has samples to put in batches.")

    def for_trials(self) -> "Surface":
        checkpoint()
        return self
