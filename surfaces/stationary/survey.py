"""Takes the census of a formula: regular points first, then lines, then singular points."""

from dataclasses import replace

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary import regular
from descent_lab.surfaces.stationary.bounds import Boxes
from descent_lab.surfaces.stationary.census import Census, Kind, Point
from descent_lab.surfaces.stationary.lines import lines_in
from descent_lab.surfaces.stationary.scope import Scope
from descent_lab.surfaces.stationary.search import Search, joined, search
from descent_lab.surfaces.stationary.singular import SMALL, SPECK, hull, point_in
from descent_lab.surfaces.view import View

MARGIN = 1.02
"""The search looks a little beyond the view, to be sure of the points on its border."""
OPERATIONS_FOR_PATCHES = 1000
MOST_SEEDS = 2000


@np.errstate(all="ignore")
def take_census(scope: Scope, view: View, beyond: View | None = None) -> Census:
    found = search(scope.bounds, view.grown(MARGIN, MARGIN), beyond)
    points = _regular_points(found, scope)
    long = [p for p in found.patches if (hull(p).radius > SMALL * scope.size).any()]
    lines = tuple(
        line._replace(vertices=_snapped(line.vertices, scope.size))
        for line in (lines_in(joined(long), scope) if long else ())
    )
    points += _singular_points(found.patches, Census(view, tuple(points), lines), scope)
    points.sort(key=lambda point: (point.f, point.x, point.y))
    census = Census(view, tuple(points), lines)
    inside = view.grown(1 + SPECK, 1 + SPECK)
    return replace(
        census,
        points=tuple(point for point in points if inside.contains(point.x, point.y)),
        gap=_gap(census, joined([*found.patches, found.blank]), scope.size),
    )


def _regular_points(found: Search, scope: Scope) -> list[Point]:
    """Those that the search proved, and those to which Newton leads from what it left."""
    proved, left = found.proved, joined(found.patches)
    p = regular.newton(proved.centre, scope)[0]
    p = np.where((abs(p - proved.centre) <= proved.radius).all(axis=0), p, proved.centre)
    reached, kinds = regular.prove_beside(left.centre[:, :: left.number // MOST_SEEDS + 1], scope)
    reached, kinds = reached.only(kinds > 0), np.concatenate([found.kinds, kinds[kinds > 0]])
    p = np.hstack([p, reached.centre])
    kept = regular.distinct(p, joined([proved, reached]))
    p = _snapped(p[:, kept], scope.size)
    rows = np.vstack([p, scope.functions.value(*p), kinds[kept]]).T.tolist()
    return [Point(x, y, f, Kind(int(kind))) for x, y, f, kind in rows if np.isfinite(f)]


def _singular_points(patches: list[Boxes], known: Census, scope: Scope) -> list[Point]:
    """One for each patch that no line explains, the most central first, while effort lasts."""
    listed = np.array([point[:2] for point in known.points]).reshape(-1, 2).T
    is_on_line = np.append(known.marks.spacing > 0, False)
    order = np.argsort([abs(patch.centre[:, 0] - known.region.centre).max() for patch in patches])
    found: list[Point] = []
    for i in order[: max(OPERATIONS_FOR_PATCHES // len(scope.precise.tape), 4)]:
        if known.lines and is_on_line[known.nearest(*patches[i].centre)].mean() > 0.5:
            continue
        others = np.hstack([listed, joined(patches[:i] + patches[i + 1 :]).centre])
        if point := point_in(patches[i], scope, others):
            place = _snapped(np.array([[point.x], [point.y]]), scope.size)
            doubt = hull(patches[i]).radius if point.kind == Kind.UNDECIDED else SPECK * scope.size
            if not (abs(listed - place) <= 2 * doubt).all(axis=0).any():
                found.append(point._replace(x=float(place[0, 0]), y=float(place[1, 0])))
                listed = np.hstack([listed, place])
    return found


def _snapped(p: Floats, size: Floats) -> Floats:
    """Show (1, 0) as such, not with the search's error in the last digit."""
    unit = 10.0 ** (3 - np.floor(np.log10(np.minimum(size, 1))))
    rounded = np.round(p * unit) / unit + 0.0
    return np.where(abs(rounded - p) < 1e-14 * np.minimum(size, 1 + abs(p)), rounded, p)


def _gap(census: Census, unproved: Boxes, size: Floats) -> float:
    offset = abs(unproved.centre - np.reshape(census.region.centre, (2, 1))) - unproved.radius
    centre, radius = unproved.only((offset <= size / 2).all(axis=0))
    nearest = census.nearest(*centre)
    if (nearest < 0).any():
        return np.inf
    offset = abs(centre - [census.marks.x[nearest], census.marks.y[nearest]]) + radius
    return float(np.hypot(*offset).max(initial=0))
