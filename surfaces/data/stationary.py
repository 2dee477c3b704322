"""The stationary points of a fit, from closed forms and convexity, worked out on centred data."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import EPSILON, Flags, Floats, Kinds
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.stationary.census import Census, Details, Kind, Point
from descent_lab.surfaces.stationary.details import eigenvalues
from descent_lab.surfaces.stationary.newton import newton_step
from descent_lab.surfaces.view import View

MOST_NEWTON_STEPS = 100
CUTS = 240
"""The network's loss is cut at so many values of its first weight."""


class Known(NamedTuple):
    points: list[Point]
    is_complete: bool = True
    remark: str = ""


class FitProver:
    """Every stationary point that can be known is known in advance, wherever it lies."""

    def __init__(
        self,
        functions: Functions,
        find: Callable[[], Known],
        determinant: Callable[[Floats, Floats], Floats] | None = None,
    ) -> None:
        """`determinant` is the Hessian's, from centred inputs: far from 0, the entries lose it."""
        self.functions, self._find, self.determinant = functions, find, determinant

    @cached_property
    def known(self) -> Known:
        with np.errstate(all="ignore"):
            return self._find()

    def census(self, view: View) -> Census:
        points = sorted(self.known.points, key=lambda point: (point.f, point.x))
        inside = tuple(point for point in points if view.contains(point.x, point.y))
        gap = 0.0 if self.known.is_complete else np.inf
        return Census(view, inside, gap=gap, remark=self.known.remark)

    def describe(self, points: list[Point]) -> list[Details]:
        described = []
        for point in points:
            x, y = np.array(point[:2])
            xx, xy, yy = self.functions.hessian(x, y)
            determinant = self.determinant(x, y) if self.determinant else xx * yy - xy * xy
            described.append(Details(point, eigenvalues(xx, xy, yy, float(determinant))))
        return described

    def prove_beside(self, x: Floats, y: Floats, view: View) -> tuple[Floats, Kinds]:
        return np.array([x, y]), np.zeros(len(x), np.int8)

    def rounding(self, x: Floats, y: Floats, blur: Floats | float = 0) -> Floats:
        """The losses are means of terms of one sign, so nothing cancels."""
        return np.asarray(64 * EPSILON * abs(self.functions.value(x, y)))

    def precise_value(self, x: float, y: float) -> float:
        return float(self.functions.value(np.float64(x), np.float64(y)))

    def overflows(self, x: Floats, y: Floats) -> Flags:
        return np.asarray(np.isfinite(x) & np.isfinite(y))


def of_logistic(standard: Functions, u: Floats, v: Floats) -> Known:
    """The loss is strictly convex, and has a minimum exactly when the classes overlap.

    `standard` is the loss on standardised inputs.
    """
    ones, zeros = u[v == 1], u[v == 0]
    if ones.min() >= zeros.max() or zeros.min() >= ones.max():
        return Known([], remark="The classes separate, so a steeper fit is always a better one.")
    weights = np.zeros(2)
    for _ in range(MOST_NEWTON_STEPS):
        f, gx, gy = standard.value_and_gradient(*weights)
        step = np.array(newton_step(gx, gy, *standard.hessian(*weights)))
        if not np.isfinite(step).all():
            break
        if abs(step).max() <= 1e-10 * (1 + abs(weights).max()):
            slope = (weights + step)[0] / u.std()
            intercept = (weights + step)[1] - slope * u.mean()
            return Known([Point(float(slope), float(intercept), float(f), Kind.MINIMUM)])
        while standard.value(*(weights + step)) > f * (1 + 64 * EPSILON):
            step /= 2
        weights += step
    return Known([], is_complete=False)


def of_network(means: Functions, u: Floats, v: Floats) -> Known:
    """For each first weight the loss is a parabola in the second, so there is a floor to follow.

    Where the floor's slope changes sign, there is a stationary point. Two could hide between cuts,
    so the list is not proved complete.
    """

    def floor(a: Floats) -> tuple[Floats, Floats, Floats]:
        b = -means.gradient(a, 0 * a)[1] / means.hessian(a, 0 * a)[2]
        f, slope, _ = means.value_and_gradient(a, b)
        return b, f, slope

    a = np.geomspace(1e-2 / abs(u).max(), 20 / np.quantile(abs(u[u != 0]), 0.05), CUTS)
    slopes = floor(a)[2]
    is_clear = abs(slopes) * a > 1e4 * EPSILON * np.mean(v * v)
    a, signs = a[is_clear], np.sign(slopes[is_clear])
    turns = np.flatnonzero(signs[:-1] != signs[1:])
    low, high = a[turns], a[turns + 1]
    for _ in range(52):
        middle = (low + high) / 2
        is_before = np.sign(floor(middle)[2]) == signs[turns]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    b, f, _ = floor(low)
    points = [
        Point(side * a, side * b, f, Kind.MINIMUM if sign < 0 else Kind.SADDLE)
        for a, b, f, sign in np.array([low, b, f, signs[turns]]).T.tolist()
        for side in (-1, 1)
    ]
    is_twisted = abs(np.mean(u * v)) > 64 * EPSILON * np.mean(abs(u * v))
    origin = Point(0.0, 0.0, float(np.mean(v * v)), Kind.SADDLE if is_twisted else Kind.UNDECIDED)
    return Known([*points, origin], is_complete=False)
