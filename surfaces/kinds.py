"""Tells whether there is a stationary point beside a given point, and of what kind.

Lengths are in units of the surface's size, so that nothing depends on how x, y or f are measured.
"""

from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from surfaces.surface import Surface

EPSILON = float(np.finfo(float).eps)
ARRIVED = 1e-9
RING_RADII = (2e-6, 2e-4, 1e-2)


class Kind(IntEnum):
    NONE = 0
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3
    FLAT = 4


def scaled_derivatives(surface: "Surface", x: Any, y: Any) -> tuple[Any, ...]:
    width, height = surface.view.size
    (gx, gy), (xx, xy, yy) = surface.gradient(x, y), surface.hessian(x, y)
    return gx * width, gy * height, xx * width**2, xy * width * height, yy * height**2


def newton_step(gx: Any, gy: Any, xx: Any, xy: Any, yy: Any) -> tuple[Any, Any]:
    """Along an axis with no curvature, any slope at all puts the target very far away."""
    angle = np.arctan2(2 * xy, xx - yy) / 2
    cos, sin = np.cos(angle), np.sin(angle)
    mean, radius = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    least = np.maximum(1e-14 * (abs(mean) + radius), 1e-300)
    along, across = (
        -slope / np.where(abs(curvature) < least, least, curvature)
        for slope, curvature in (
            (gx * cos + gy * sin, mean + radius),
            (gy * cos - gx * sin, mean - radius),
        )
    )
    dx, dy, is_regular = _regular_step(gx, gy, xx, xy, yy)
    return np.where(is_regular, dx, along * cos - across * sin), np.where(
        is_regular, dy, along * sin + across * cos
    )


def _regular_step(gx: Any, gy: Any, xx: Any, xy: Any, yy: Any) -> tuple[Any, Any, Any]:
    """Newton's step by Cramer's rule, and whether the determinant stands clear of rounding."""
    det, terms = xx * yy - xy * xy, abs(xx * yy) + xy * xy
    return (
        (xy * gy - yy * gx) / det,
        (xy * gx - xx * gy) / det,
        (abs(det) > 1e-13 * terms) & np.isfinite(det),
    )


@np.errstate(all="ignore")
def kind_at(surface: "Surface", x: Any, y: Any, reach: Any) -> NDArray[np.int8]:
    """Trust the Hessian where it is regular and holds as far as the point that it predicts."""
    width, height = surface.view.size
    gx, gy, xx, xy, yy = scaled_derivatives(surface, x, y)
    det, (dx, dy, regular) = xx * yy - xy * xy, _regular_step(gx, gy, xx, xy, yy)
    xx2, xy2, yy2 = surface.hessian(x + 2 * dx * width, y + 2 * dy * height)
    det2 = (xx2 * yy2 - xy2 * xy2) * (width * height) ** 2
    regular &= abs(det2 - det) <= 0.25 * abs(det)
    trusted = regular & (dx * dx + dy * dy <= reach * reach) & surface.is_smooth
    kinds = np.where(det < 0, Kind.SADDLE, np.where(xx > 0, Kind.MINIMUM, Kind.MAXIMUM)).astype(
        np.int8
    )
    if (unsure := np.flatnonzero(~trusted)).size:
        reach = np.broadcast_to(reach, x.shape)[unsure]
        kinds[unsure] = _kind_by_looking(surface, x[unsure], y[unsure], reach)
    return kinds


def _kind_by_looking(surface: "Surface", x: Any, y: Any, reach: Any) -> Any:
    """For degenerate points and kinks: compare the loss with that on a small ring around."""
    width, height = surface.view.size
    gx, gy, xx, xy, yy = derivatives = scaled_derivatives(surface, x, y)
    dx, dy = newton_step(*derivatives)
    first = np.hypot(dx, dy)
    second = np.hypot(*newton_step(*scaled_derivatives(surface, x + dx * width, y + dy * height)))
    # Newton's steps shrink towards a real stationary point. Down an endless tail they do not.
    remaining = np.where(second <= 0.95 * first, first / (1 - second / first), np.inf)
    # Beside a pole or the edge of a hole the step is tiny too, but the slope is not.
    has_arrived = (first <= ARRIVED) & (np.hypot(gx, gy) < 1e-3 * surface.scale.relief)
    remaining = np.where(has_arrived, first, remaining)
    is_near = remaining <= reach
    remaining = np.where(is_near, remaining, 0)

    f = surface.value(x, y)
    terms = (abs(xx) + abs(xy) + abs(yy)) * ((x / width) ** 2 + (y / height) ** 2)
    noise = 16 * EPSILON * (abs(f) + np.nan_to_num(terms, posinf=0))
    noise = noise + np.where(is_near, np.hypot(gx, gy) * remaining, 0)
    low, high = _ring(surface, x, y, np.maximum(4 * remaining, RING_RADII[0])) - f
    # Around a pole every direction rises too, but by far more than around the tip of a cone.
    is_tip = (low > noise) & (high < 0.05 * surface.scale.relief)
    for radius in RING_RADII[1:]:
        level = np.flatnonzero(is_near & (np.minimum(abs(low), abs(high)) <= noise))
        if level.size:
            radii = np.maximum(4 * remaining[level], radius)
            low[level], high[level] = _ring(surface, x[level], y[level], radii) - f[level]
    falls, rises = low < -noise, high > noise
    # Far out, a level floor may only be a tail that has underflowed.
    is_told = (np.minimum(abs(low), abs(high)) > noise) | surface.view.grown(3, 3).contains(x, y)
    falls, rises = falls & is_told, rises & is_told
    kinds = np.select(
        [falls & rises, rises, falls], [Kind.SADDLE, Kind.MINIMUM, Kind.MAXIMUM], Kind.FLAT
    )
    return np.where(is_near & np.isfinite(f), kinds, np.where(is_tip, Kind.MINIMUM, Kind.NONE))


def _ring(surface: "Surface", x: Any, y: Any, radius: Any) -> Any:
    """The lowest and highest loss on each ring, closing in on the angle to find narrow valleys."""
    width, height = surface.view.size
    sign = np.array([1.0, -1.0])[:, None]
    best, offsets = np.zeros((2, x.size)), np.linspace(-np.pi, np.pi, 33)[:, None, None]
    for _ in range(7):
        angles = best + offsets
        f = surface.value(x + radius * width * np.cos(angles), y + radius * height * np.sin(angles))
        signed = np.where(np.isnan(f), np.inf, sign * f)
        best = np.take_along_axis(angles, signed.argmin(axis=0)[None], axis=0)[0]
        offsets = np.linspace(-1, 1, 9)[:, None, None] * (offsets[1] - offsets[0])
    return sign * signed.min(axis=0)
