"""A surface with its parameters bound: what is descended and drawn."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.stationary.census import Census
from descent_lab.surfaces.stationary.prover import Prover
from descent_lab.surfaces.view import View


class Scale(NamedTuple):
    centre: tuple[float, float]
    size: tuple[float, float]
    slope: float
    lowest: float
    relief: float


class Surface:
    """`cost` is about the number of array operations in one evaluation."""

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
