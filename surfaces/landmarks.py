"""Finds the stationary points in a view."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from surfaces.kinds import Kind, newton_step, scaled_derivatives
from surfaces.view import View

if TYPE_CHECKING:
    from surfaces.surface import Surface

MOST_LANDMARKS = 200


class Landmark(NamedTuple):
    x: float
    y: float
    f: float
    kind: Kind


@np.errstate(all="ignore")
def find(surface: "Surface", view: View) -> tuple[Landmark, ...]:
    """Lowest first. A whole line of stationary points comes back as a row of them."""
    side = 31 if surface.cost < 100 else 11
    x, y = view.grid(side, side)
    tips = _descend_from_pits(surface, view, x, y)
    x, y = np.concatenate([tips, _follow_newton(surface, view, x.ravel(), y.ravel())], axis=1)
    inside = view.grown(1.02, 1.02).contains(x, y)
    x, y = _snapped(view, x[inside], y[inside])
    _, first = np.unique(
        np.round([x / view.size[0], y / view.size[1]], 6), axis=1, return_index=True
    )
    x, y = x[first], y[first]
    f, kinds = surface.value(x, y), surface.kind_at(x, y, 1e-6)
    keep = (kinds != Kind.NONE) & (kinds != Kind.FLAT) & np.isfinite(f)
    found: list[Landmark] = []
    while keep.any() and len(found) < MOST_LANDMARKS:
        i = int(np.argmin(np.where(keep, f, np.inf)))
        found.append(Landmark(float(x[i]), float(y[i]), float(f[i]), Kind(int(kinds[i]))))
        apart = np.hypot((x - x[i]) / view.size[0], (y - y[i]) / view.size[1])
        keep &= apart > np.where(kinds == kinds[i], 0.01, 1e-4)
    return tuple(found)


def _follow_newton(surface: "Surface", view: View, x: Any, y: Any) -> Any:
    width, height = surface.view.size
    longest = 0.1 * view.size[0] / width
    moving = np.arange(x.size)
    x, y = x.copy(), y.copy()
    for _ in range(70):
        dx, dy = newton_step(*scaled_derivatives(surface, x[moving], y[moving]))
        length = np.hypot(dx, dy)
        share = np.minimum(longest / length, 1)
        x[moving] += share * dx * width
        y[moving] += share * dy * height
        moving = moving[(length > 1e-14) & view.grown(1.5, 1.5).contains(x[moving], y[moving])]
        if not moving.size:
            break
    return np.array([x, y])


def _descend_from_pits(surface: "Surface", view: View, x: Any, y: Any) -> Any:
    """Newton cannot find the tip of a cone, so close in on the grid's own pits by value alone."""
    f = np.nan_to_num(surface.value(x, y), nan=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(f, (3, 3)).reshape(*f[1:-1, 1:-1].shape, 9)
    is_pit = (around[..., 4] <= around.min(axis=-1)) & (around[..., 4] < around.max(axis=-1))
    x, y = x[1:-1, 1:-1][is_pit][:50], y[1:-1, 1:-1][is_pit][:50]
    dx, dy = (offset.reshape(-1, 1) for offset in View.around(0, 0, *view.size).grid(5, 5))
    columns = np.arange(x.size)
    for reach in 0.6 ** np.arange(45) / len(f):
        tried_x, tried_y = x + reach * dx, y + reach * dy
        best = np.nan_to_num(surface.value(tried_x, tried_y), nan=np.inf).argmin(axis=0)
        x, y = tried_x[best, columns], tried_y[best, columns]
    polished = _follow_newton(surface, view, x, y)
    is_same = abs(polished - [x, y]).max(axis=0) < 1e-3 * min(view.size)
    return np.where(is_same, polished, [x, y])


def _snapped(view: View, x: Any, y: Any) -> tuple[Any, Any]:
    """Show (1, 1) as such, not with the search's last-digit error."""
    snapped = []
    for values, size in zip((x, y), view.size, strict=True):
        rounded = np.round(values, 3 - int(np.floor(np.log10(size)))) + 0.0
        snapped.append(np.where(abs(rounded - values) < 1e-10 * size, rounded, values))
    return snapped[0], snapped[1]
