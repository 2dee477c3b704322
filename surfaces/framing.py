"""Proposes a view and a start for a formula that nobody has looked at yet."""

from collections.abc import Iterator

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.stationary.census import Census, Kind, Point
from descent_lab.surfaces.stationary.formula_prover import FormulaProver
from descent_lab.surfaces.view import View, tidy

NEAR_RADIUS = 6
FAR_RADII = (100, 2e4, 1e9)
"""The last is only for a formula that has nothing nearer."""
MOST_FRAMED = 9
USUAL_HALF = 3.0


@np.errstate(all="ignore")
def propose_view(prover: FormulaProver) -> View:
    """Frame the stationary points nearest the origin; failing that, where f has values."""
    if (places := _places_to_frame(prover)).size:
        x, y = (places.min(axis=1) + places.max(axis=1)) / 2
        half = 0.75 * _spread(places)
        half = max(half, USUAL_HALF if places.shape[1] < 4 else 0.1)
        return tamed(prover.functions, x, y, half, 0.55 * _spread(places))
    for half in (USUAL_HALF, 30, 0.3, 300, 3e4, 3e6):
        if (
            np.isfinite(prover.functions.value(*View.around(0, 0, half, half).cells(40, 40))).mean()
            > 0.04
        ):
            return tamed(prover.functions, 0, 0, half)
    raise SurfaceError("the formula has no real value anywhere near the origin.")


def _spread(places: Floats) -> float:
    return float(np.ptp(places, axis=1).max())


def _places_to_frame(prover: FormulaProver) -> Floats:
    """Look further out for as long as that adds a few points without dwarfing the nearer ones."""
    near = View.around(0, 0, NEAR_RADIUS, NEAR_RADIUS)
    census = prover.survey(near)
    points = _decided(census)
    framed = np.hstack([_nearest(points), _of_nearest_line(census)])
    if len(points) > MOST_FRAMED or census.lines:
        return framed
    for census in _wider(prover, near):
        more = [point for point in _decided(census) if not near.contains(point.x, point.y)]
        points, near = sorted(points + more, key=lambda point: point.f), census.region
        places = _nearest(points)
        if not framed.size:
            framed = np.hstack([places, _of_nearest_line(census)])
        elif len(points) <= MOST_FRAMED and not 0 < _spread(framed) < 0.01 * _spread(places):
            framed = places
        if (
            len(points) > MOST_FRAMED
            or census.lines
            or (framed.size and near.right >= FAR_RADII[1])
        ):
            break
    return framed


def _wider(prover: FormulaProver, near: View) -> Iterator[Census]:
    """Ever wider views. The first is cut from the second where that misses nothing."""
    middle, far, farthest = (View.around(0, 0, radius, radius) for radius in FAR_RADII)
    census = prover.glance(far, near)
    yield census.part(middle) or prover.glance(middle, near)
    yield census
    yield prover.glance(farthest, far)


def _decided(census: Census) -> list[Point]:
    return [point for point in census.points if point.kind != Kind.UNDECIDED]


def _nearest(points: list[Point]) -> Floats:
    """Those nearest the origin, and the lowest minimum. `points` come lowest first."""
    nearest = sorted(points, key=lambda point: np.hypot(point.x, point.y))
    lowest = (p for p in nearest if p.f <= points[0].f + 1e-9 * abs(points[0].f))
    chosen = nearest[:MOST_FRAMED] + [p for p in lowest if p.kind == Kind.MINIMUM][:1]
    return np.array([point[:2] for point in dict.fromkeys(chosen)]).reshape(-1, 2).T


def _of_nearest_line(census: Census) -> Floats:
    """Two corners around it if it is a loop, or else its point nearest the origin."""
    if not census.lines:
        return np.zeros((2, 0))
    p = min((line.vertices for line in census.lines), key=lambda p: np.hypot(*p).min())
    if p.shape[1] > 1 and (p[:, 0] == p[:, -1]).all():
        corners = np.stack([p.min(axis=1), p.max(axis=1)], axis=1)
    else:
        corners = p[:, [np.hypot(*p).argmin()]]
    # The vertices are some way apart, so their last digits mean nothing.
    grain = 10 ** np.floor(np.log10(census.region.size[0] / 10)) / 2
    return np.asarray(np.round(corners / grain) * grain)


def tamed(functions: Functions, x: float, y: float, half: float, least: float = 0) -> View:
    """Zoom in while the view is nearly all hole, or one wall dwarfs everything else."""
    views = [
        View(*(tidy(edge, h) for edge in View.around(x, y, h, h)))
        for h in half / 2.0 ** np.arange(12)
        if h > least
    ]
    for view in views:
        f = functions.value(*view.cells(20, 20))
        if np.isfinite(f).mean() > 0.2 and not np.isinf(f).mean() > 0.05:
            low, quarter, three_quarters, high = np.quantile(
                f[np.isfinite(f)], [0.02, 0.25, 0.75, 0.98]
            )
            if high - low <= 1e4 * (three_quarters - quarter):
                return view
    return views[0]


@np.errstate(all="ignore")
def propose_start(functions: Functions, view: View) -> tuple[float, float]:
    """High up, on a real slope, away from holes, and off the lines of symmetry."""
    width = view.size[0]
    x, y = (
        np.vectorize(tidy)(axis.ravel(), width * 5) for axis in view.grown(0.84, 0.68).cells(12, 10)
    )
    f, gx, gy = functions.value_and_gradient(x, y)
    slope = np.hypot(gx, gy)
    usable = np.isfinite(f) & np.isfinite(slope)
    if not usable.any():
        x, y = (axis.ravel() for axis in view.cells(40, 40))
        i = int(np.argmax(np.isfinite(functions.value(x, y))))
        return float(x[i]), float(y[i])
    shifts = 0.12 * width * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    is_inland = np.isfinite(functions.value(x + shifts[0], y + shifts[1])).all(axis=0)
    usable &= is_inland | ~(usable & is_inland).any()
    sloping = usable & (slope >= 0.1 * np.quantile(slope[usable], 0.8))
    order = np.flatnonzero(sloping)[np.argsort(f[sloping], kind="stable")]
    high = order[int(0.7 * len(order)) : int(0.9 * len(order)) + 1]
    centre_x, centre_y = view.centre
    i = high[np.argmax(np.abs((x[high] - centre_x) * (y[high] - centre_y)))]
    return float(x[i]), float(y[i])
