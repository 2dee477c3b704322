"""Finds whole curves of stationary points in a long patch, such as the floor of (x + y)²."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from descent_lab.surfaces.arrays import EPSILON, Floats, Integers, Kinds
from descent_lab.surfaces.stationary.bounds import Boxes
from descent_lab.surfaces.stationary.census import Kind, Line
from descent_lab.surfaces.stationary.interval import Interval
from descent_lab.surfaces.stationary.scope import LARGEST_EXPONENT, Scope
from descent_lab.surfaces.stationary.tape import HESSIAN, VALUE
from descent_lab.surfaces.stationary.valley import Lost

SPACING = 1 / 200
"""Between vertices, as a share of the region, unless the patch's own boxes are larger."""
FEWEST_VERTICES = 8
MOST_LEVELS = 12
HALVINGS = 52


@np.errstate(all="ignore")
def lines_in(cells: Boxes, scope: Scope) -> list[Line]:
    spacing = max(SPACING, 1.5 * (cells.radius / scope.size).max())
    pitch = spacing * scope.size
    p = _onto_floor(cells.only(_spread_out(cells.centre, pitch)), scope)
    specks = Boxes(p, 8 * EPSILON * (abs(p) + pitch))
    (f,), notes = scope.bounds.enclose(specks, VALUE)
    is_level = ~scope.bounds.examine(specks).is_empty & (notes.exponent < LARGEST_EXPONENT)
    kept = np.flatnonzero(is_level & np.isfinite(f.width))
    lines: list[Line] = []
    for rows in _levels(f[kept])[:MOST_LEVELS]:
        rows = kept[rows[_spread_out(p[:, kept[rows]], pitch)]]
        if len(rows) >= FEWEST_VERTICES:
            level = (
                0.0 if f[rows].holds_zero.all() else np.median(scope.functions.value(*p[:, rows]))
            )
            kinds = _kinds(Boxes.around(p[:, rows], 1.5 * pitch), f[rows], scope)
            for kind in np.unique(kinds) if (kinds != Kind.UNDECIDED).any() else ():
                chains = _chains(p[:, rows[kinds == kind]], pitch)
                lines += [Line(chain, float(level), Kind(kind), spacing) for chain in chains]
    return lines


def _spread_out(p: Floats, pitch: Floats) -> Integers:
    column, row = np.floor((p - p[:, :1]) / pitch)
    return np.unique(column + 1j * row, return_index=True)[1]


def _onto_floor(cells: Boxes, scope: Scope) -> Floats:
    """Along the gradient from each cell, to where the slope changes sign, or else the curvature."""
    functions, size = scope.functions, scope.size
    p = cells.centre + cells.radius * [[0.31], [0.17]]  # A centre may lie on the line itself.
    heading = np.array(functions.gradient(*p)) * size
    reach = np.maximum(3 * (cells.radius / size).max(axis=0), SPACING / 2)
    dx, dy = heading = heading / abs(heading).max(axis=0) * size * reach

    def slope(t: Floats | float) -> Floats:
        gx, gy = functions.gradient(*(p + t * heading))
        return np.asarray(gx * dx + gy * dy)

    def curvature(t: Floats | float) -> Floats:
        xx, xy, yy = functions.hessian(*(p + t * heading))
        return np.asarray(xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy)

    t = _sign_change(slope)
    if np.isnan(t).sum() >= FEWEST_VERTICES:
        t = np.where(np.isnan(t), _sign_change(curvature), t)
    return np.asarray((p + t * heading)[:, np.isfinite(t)])


def _sign_change(function: Callable[[Floats | float], Floats]) -> Floats:
    """Between -1 and 1, by bisection, or NaN."""
    first = np.sign(function(-1.0))
    t = np.where(first * function(1.0) < 0, 0.0, np.nan)
    for step in 0.5 ** np.arange(1, HALVINGS) if np.isfinite(t).any() else ():
        t += step * first * np.sign(function(t))
    return t


def _levels(f: Interval) -> list[Integers]:
    """The indices of vertices whose losses agree to rounding, the longest first."""
    order = np.argsort(f.low)
    breaks = np.flatnonzero(f.low[order][1:] > np.maximum.accumulate(f.high[order])[:-1]) + 1
    groups = (rows for rows in np.split(order, breaks) if len(rows) >= FEWEST_VERTICES)
    return sorted(groups, key=len, reverse=True)


def _kinds(stretches: Boxes, f: Interval, scope: Scope) -> Kinds:
    """The kind of the line within each box, where the loss on it is `f`."""
    p, (width, height) = stretches.centre, scope.size[:, 0]
    (around, _, _, xx, _, yy), notes = scope.bounds.enclose(stretches, HESSIAN)
    trace = xx.times(width**2) + yy.times(height**2)
    is_walled = ~trace.holds_zero & ~notes.is_rough
    if is_walled.any() and not all(_is_level(end, scope) for end in p.T[is_walled][[0, -1]]):
        return np.full(stretches.number, Kind.UNDECIDED)
    # Without a curved wall, the formula's own bound may show that nothing nearby is lower.
    is_sharp = f.width < 1e-3 * around.width  # Not so at a cliff, or where all is rounding.
    is_lowest = is_sharp & (around.low >= f.low - f.width)
    is_highest = is_sharp & (around.high <= f.high + f.width)
    east, west, north, south = (
        scope.bounds.enclose(Boxes.around(p + stretches.radius * step / 50, 0), VALUE)[0][0]
        for step in np.reshape([1, 0, -1, 0, 0, 1, 0, -1], (4, 2, 1))
    )
    sides = (east, west), (west, east), (north, south), (south, north)
    is_terrace = np.any([(up.low > f.high) & (down.high < f.low) for up, down in sides], axis=0)
    return np.select(
        [is_walled & (trace.low > 0), is_walled, is_lowest, is_highest, is_terrace],
        [Kind.MINIMUM, Kind.MAXIMUM, Kind.MINIMUM, Kind.MAXIMUM, Kind.SADDLE],
        Kind.UNDECIDED,
    )


def _is_level(vertex: Floats, scope: Scope) -> bool:
    """Doubles cannot tell a level floor from a very flat one."""
    with suppress(Lost):
        valley = scope.valley_at(vertex)
        return valley is not None and valley.is_level(valley.below(*vertex))
    return False


def _chains(p: Floats, pitch: Floats) -> Iterator[Floats]:
    """The vertices in the order of walking along each curve. A loop ends where it began."""
    z = (p[0] / pitch[0] + 1j * p[1] / pitch[1]) / 4
    free = z.copy()
    while (waiting := np.flatnonzero(np.isfinite(free))).size:
        chain = [int(waiting[0])]
        free[chain[0]] = np.inf
        for _ in range(2):
            while (gaps := abs(free - z[chain[-1]])).min() < 1:
                chain.append(int(gaps.argmin()))
                free[chain[-1]] = np.inf
            chain.reverse()
        is_loop = len(chain) >= FEWEST_VERTICES and abs(z[chain[0]] - z[chain[-1]]) < 1
        yield p[:, [*chain, chain[0]] if is_loop else chain]
