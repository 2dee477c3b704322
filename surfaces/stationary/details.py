"""What a list says of a formula's stationary points: every digit, curvatures and closed forms."""

from typing import Any

import numpy as np

from descent_lab.surfaces.arrays import EPSILON, Floats
from descent_lab.surfaces.stationary.bounds import Bounds, Boxes
from descent_lab.surfaces.stationary.census import Details, Kind, Point
from descent_lab.surfaces.stationary.exact import closed_form
from descent_lab.surfaces.stationary.interval import Interval
from descent_lab.surfaces.stationary.precise import Precise, mp
from descent_lab.surfaces.stationary.tape import HESSIAN, VALUE

OPERATIONS_FOR_DIGITS = 3000
OPERATIONS_FOR_FORMS = 600
KINK_BLUR = 1e-10
"""A point on a kink is placed less exactly than a smooth one."""


def eigenvalues(xx: float, xy: float, yy: float, determinant: float) -> tuple[float, float]:
    """The determinant gives the smaller one without cancellation."""
    larger = (xx + yy) / 2 + np.copysign(np.hypot((xx - yy) / 2, xy), xx + yy)
    low, high = sorted([float(larger) + 0.0, float(determinant / larger if larger else 0) + 0.0])
    return low, high


@np.errstate(all="ignore")
def describe(
    points: list[Point], bounds: Bounds, precise: Precise, parameters: dict[Any, float]
) -> list[Details]:
    """The first points get the costly parts, for as long as effort lasts."""
    p = np.array([point[:2] for point in points]).reshape(-1, 2).T
    (*_, xx, xy, yy), _ = bounds.enclose(Boxes(p, 64 * EPSILON * (abs(p) + EPSILON)), HESSIAN)
    hessians = np.array([_unless_zero(u) for u in (xx, xy, yy, xx * yy - xy * xy)]).T
    _, notes = bounds.enclose(Boxes(p, KINK_BLUR * (abs(p) + 1)), HESSIAN)
    is_smooth = ~notes.is_rough & np.isfinite(hessians).all(axis=1)
    described = []
    for i, (point, hessian) in enumerate(zip(points, hessians.tolist(), strict=True)):
        spent, exact = i * len(precise.tape), None
        if spent < OPERATIONS_FOR_DIGITS and is_smooth[i] and hessian[-1]:
            point, hessian = _polished(point, precise) or (point, hessian)
        if spent < OPERATIONS_FOR_FORMS and point.kind != Kind.UNDECIDED:
            exact = closed_form(precise, parameters, point.x, point.y)
        if exact:
            place = [precise.number(exact.x), precise.number(exact.y)]
            f = precise.at(place, VALUE)[0] if exact.f != 0 else 0
            point = Point(float(place[0]), float(place[1]), float(f), point.kind)
        described.append(Details(point, eigenvalues(*hessian) if is_smooth[i] else None, exact))
    return described


def _unless_zero(enclosure: Interval) -> Floats:
    return np.where(enclosure.holds_zero, 0 * enclosure.width, enclosure.middle)


def _polished(point: Point, precise: Precise) -> tuple[Point, list[float]] | None:
    """Two of Newton's steps take a regular point far beyond the digits of a double."""
    x, y = mp.mpf(point.x), mp.mpf(point.y)
    for _ in range(2):
        dx, dy = precise.newton_step((x, y))
        x, y = x + dx, y + dy
    if not max(abs(x - point.x), abs(y - point.y)) < 1e-6 * (1 + abs(x) + abs(y)):
        return None
    # What is smaller than the last step could change is zero.
    doubt = abs(dx) + abs(dy)
    x, y = (0 if abs(place) <= doubt else place for place in (x, y))
    f, _, _, xx, xy, yy = precise.at((x, y))
    f = 0 if abs(f) <= (abs(xx) + abs(xy) + abs(yy)) * doubt**2 else f
    polished = Point(float(x), float(y), float(f), point.kind)
    return polished, [float(entry) for entry in (xx, xy, yy, xx * yy - xy * xy)]
