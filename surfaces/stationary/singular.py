"""Finds and names the stationary point in a patch that Krawczyk's test could not settle."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary import regular, winding
from descent_lab.surfaces.stationary.bounds import Boxes, common_uphill
from descent_lab.surfaces.stationary.census import NEAR, Kind, Point
from descent_lab.surfaces.stationary.precise import NOISE, mp
from descent_lab.surfaces.stationary.scope import LARGEST_EXPONENT, Scope
from descent_lab.surfaces.stationary.tape import GRADIENT, HESSIAN, VALUE
from descent_lab.surfaces.stationary.valley import Lost

SPECK = 1e-9
"""A patch within this share of the region is a point, for all that doubles can tell."""
PINPOINT = 1e-6
"""Where nothing locates a point better than its patch, the patch must be this small."""
SMALL = NEAR / 2
MOST_NEWTON_STEPS = 120


def hull(patch: Boxes) -> Boxes:
    low, high = (patch.centre - patch.radius).min(axis=1), (patch.centre + patch.radius).max(axis=1)
    return Boxes.around((low + high) / 2, (high - low) / 2)


@np.errstate(all="ignore")
def point_in(patch: Boxes, scope: Scope, others: Floats) -> Point | None:
    """`others` are the places outside the patch that may be stationary."""
    box = hull(patch)
    extent = (box.radius / scope.size).max()
    root = _simple_root(box, scope)
    seed = root or _seed(patch, box, scope)
    if point := _on_valley_floor(seed, box, scope):
        return point if point.kind != Kind.UNDECIDED or extent < SMALL else None
    if not np.isfinite(scope.bounds.enclose(patch, VALUE)[0][0].width).all():
        return None  # A pole.
    if not root and not _is_rough(box, scope):
        root = _by_newton(seed, box, scope)
    if not root and extent > SMALL:
        return None
    place = root or list(_simple_places(box))[-1]
    ring = Boxes.around(place, scope.size * np.clip(3 * extent, SPECK, SMALL))
    if (not root and extent > PINPOINT) or _holds_any(ring, others):
        return _point(scope, place, Kind.UNDECIDED)
    kind = _kind_by_index(ring, place, root is not None, scope)
    return _point(scope, place, kind) if kind else None


def _is_rough(box: Boxes, scope: Scope) -> bool:
    return bool(np.any(scope.bounds.enclose(box, HESSIAN)[1].is_rough))


def _holds_any(box: Boxes, places: Floats) -> bool:
    return bool((abs(places - box.centre) <= box.radius).all(axis=0).any())


def _seed(patch: Boxes, box: Boxes, scope: Scope) -> Floats:
    """Newton's method only creeps towards a singular point, but it does so from all sides."""
    p = regular.newton(patch.centre[:, :: patch.number // 64 + 1], scope)[0]
    p = p[:, (abs(p - box.centre) <= box.radius).all(axis=0)]
    p = p if p.size else patch.centre
    middle = np.median(p, axis=1, keepdims=True)
    return p[:, np.argmin((abs(p - middle) / scope.size).sum(axis=0))]


def _on_valley_floor(seed: Any, box: Boxes, scope: Scope) -> Point | None:
    with suppress(Lost):
        if valley := scope.valley_at(seed):
            floor = valley.level_point(valley.below(*seed), 2 * box.radius.max())
            if scope.valley_at(valley.place(floor)):
                return _point(scope, valley.place(floor), valley.kind(floor))
    return None


def _by_newton(seed: Any, box: Boxes, scope: Scope) -> tuple[Any, Any] | None:
    """With digits to spare, it creeps all the way."""
    (x, y), (width, height) = map(mp.mpf, seed), scope.size[:, 0].tolist()
    for _ in range(MOST_NEWTON_STEPS):
        step = scope.precise.newton_step((x, y))
        x, y = x + step[0], y + step[1]
        length = float(abs(step[0]) / width + abs(step[1]) / height)
        if not _holds_any(box, np.array([[float(x)], [float(y)]])):
            return None
        if length < SPECK / 100:
            return _simple_root(Boxes.around([x, y], SPECK * scope.size), scope) or (x, y)
    return None


def _point(scope: Scope, place: Any, kind: Kind) -> Point | None:
    x, y, f = map(float, (*place, scope.precise.at(place, VALUE)[0]))
    _, notes = scope.bounds.enclose(Boxes.around([x, y], 0), VALUE)
    is_tail = kind == Kind.UNDECIDED and np.any(notes.exponent > LARGEST_EXPONENT)
    return Point(x, y, f, kind) if np.isfinite(f) and not is_tail else None


def _kind_by_index(ring: Boxes, place: Any, is_root: bool, scope: Scope) -> Kind:
    index = winding.index(scope.bounds, ring)
    if index is None or index > 1:
        return Kind.UNDECIDED
    around = winding.on_ring(ring, np.arange(0, 4, 0.25))
    if index == 1:
        level, *rim = (scope.precise.at(p, VALUE)[0] for p in (place, *around.T.tolist()))
        rises = {mp.sign(f - level) for f in rim}
        return Kind.MINIMUM if rises == {1} else Kind.MAXIMUM if rises == {-1} else Kind.UNDECIDED
    if index < 0 or is_root:
        return Kind.SADDLE
    # Index 0 is a saddle, or no stationary point at all: the tip of a cone on a steep hillside.
    gradients = np.array(scope.functions.gradient(*around))[..., None]
    if _is_rough(ring, scope) and common_uphill(gradients).any():
        return Kind.NONE
    return Kind.SADDLE if (ring.radius <= SPECK * scope.size).all() else Kind.UNDECIDED


def _simple_root(box: Boxes, scope: Scope) -> tuple[Any, Any] | None:
    """People's singular points mostly lie at simple numbers, where no digits need be lost."""
    _, gx, gy = scope.bounds.enclose(box, GRADIENT)[0]
    noise = NOISE * np.fmin(np.maximum(gx.largest, gy.largest), 1)[0]
    for place in _simple_places(box):
        if all(abs(g) <= noise for g in scope.precise.at(place, GRADIENT)[1:]):
            return place
    return None


def _simple_places(box: Boxes) -> Iterator[tuple[Any, Any]]:
    xs, ys = (
        dict.fromkeys(_simple_numbers(centre, radius))
        for centre, radius in zip(box.centre[:, 0], box.radius[:, 0], strict=True)
    )
    return ((x, y) for x in xs for y in ys)


def _simple_numbers(centre: float, radius: float) -> Iterator[Any]:
    """The shortest decimal within reach, then a plain fraction, then such a multiple of π."""
    decimals = (round(Fraction(centre), digits) for digits in count(-int(np.log10(radius)) - 2))
    decimal = next(d for d in decimals if abs(d - Fraction(centre)) <= radius)
    yield mp.mpf(decimal.numerator) / decimal.denominator
    for unit in (mp.one, +mp.pi):
        fraction = Fraction(float(centre / unit)).limit_denominator(24)
        if abs((number := unit * fraction.numerator / fraction.denominator) - centre) <= radius:
            yield number
