"""What a surface must be able to prove, and how that tells where a run has come to rest."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_lab.surfaces.arrays import EPSILON, Flags, Floats, Integers
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.stationary.census import NEAR, Census, Details, Kind, Point
from descent_lab.surfaces.view import View

WIDER = 4
MOST_WIDENINGS = 10


class Prover(Protocol):
    @property
    def functions(self) -> Functions: ...

    def census(self, view: View) -> Census: ...

    def describe(self, points: list[Point]) -> list[Details]: ...

    def prove_beside(self, x: Floats, y: Floats, view: View) -> tuple[Floats, NDArray[np.int8]]:
        """A stationary point close to each place, shape (2, places), and its kind, or else 0."""

    def rounding(self, x: Floats, y: Floats, blur: Floats | float = 0) -> Floats:
        """How far the computed loss may be from the true one, anywhere within `blur`."""

    def precise_value(self, x: float, y: float) -> float: ...

    def overflows(self, x: Floats, y: Floats) -> Flags:
        """Of places where f or its gradient came out as no number: whether they do have one."""


@np.errstate(all="ignore")
def kind_at(prover: Prover, view: View, p: Floats, reach: ArrayLike) -> NDArray[np.int8]:
    """The kind of the proved point at which each place lies, to `reach` sizes of the view, or 0.

    The view's own census answers for most. The rest get a proof of their own or, failing that, the
    census of a wider view. Each answer depends on its own place alone.
    """
    (x, y), reach = p, np.broadcast_to(reach, p.shape[1:])
    size = np.array(view.size)[:, None]
    kinds = _by_census(prover, census := prover.census(view), p, reach, size)
    is_open = (kinds == Kind.NONE) | (kinds == Kind.UNDECIDED)
    if census.gap == 0:
        is_open &= ~view.grown(1 - 2 * NEAR, 1 - 2 * NEAR).contains(x, y)
    if (rest := np.flatnonzero(is_open)).size:
        # Many runs come to rest at the very same place.
        places, which = np.unique(x[rest] + 1j * y[rest], return_inverse=True)
        points, proved = prover.prove_beside(places.real, places.imag, view)
        if (some := np.flatnonzero(proved[which])).size:
            rows, which = rest[some], which[some]
            is_at = _is_at(prover, p[:, rows], points, which, reach[rows] * size, 0, size)
            kinds[rows[is_at]] = proved[which[is_at]]
        rest = rest[kinds[rest] == Kind.NONE]
        away = 2 * (abs(p[:, rest] - np.reshape(view.centre, (2, 1))) / size).max(axis=0)
        widenings = np.ceil(np.log(away) / np.log(WIDER))
        for times in np.unique(widenings[(widenings > 0) & (widenings <= MOST_WIDENINGS)]).tolist():
            rows, census = rest[widenings == times], prover.census(view.grown(*[WIDER**times] * 2))
            kinds[rows] = _by_census(prover, census, p[:, rows], reach[rows], size)
    return np.asarray(kinds)


def _by_census(
    prover: Prover, census: Census, p: Floats, reach: Floats, size: Floats
) -> NDArray[np.int8]:
    kinds, nearest = np.zeros(p.shape[1], np.int8), census.nearest(*p)
    if (rows := np.flatnonzero(nearest >= 0)).size:
        marks, mark = census.marks, nearest[rows]
        p, points, along_line = p.take(rows, axis=1), np.array(marks[:2]), np.zeros(())
        if census.lines:
            along_line = 1.5 * marks.spacing[mark] * np.array(census.region.size)[:, None]
        is_at = _is_at(prover, p, points, mark, reach[rows] * size, along_line, size)
        kinds[rows[is_at]] = marks.kind[mark[is_at]]
    return kinds


def _is_at(
    prover: Prover,
    p: Floats,
    points: Floats,
    which: Integers,
    reach: Floats,
    along_line: Floats | float,
    size: Floats,
) -> Flags:
    """Whether each place is at `points[:, which]`.

    Being close is not enough: level ground beside a narrow well is not in the well. So the slope
    must also account for the difference in loss. And where that difference is only rounding, no
    method could have come closer.
    """
    f, *gradient = prover.functions.value_and_gradient(*p)
    distance, rise = (
        abs(p - points.take(which, axis=1)),
        abs(f - prover.functions.value(*points)[which]),
    )
    is_close = (distance <= reach + along_line).all(axis=0)
    slopes = np.fmin(np.fmax(np.abs(gradient), 0), np.finfo(float).max)
    by_slope = 4 * (slopes * np.minimum(distance, reach)).sum(axis=0)
    is_at = is_close & (rise <= by_slope)
    if (rest := np.flatnonzero(~is_at & (distance <= NEAR * size + along_line).all(axis=0))).size:
        blur = 4 * EPSILON * (abs(points) + size)
        noise = np.nan_to_num(prover.rounding(points[0], points[1], blur), posinf=0)
        allowed = noise[which] + is_close * by_slope
        is_at[rest] = rise[rest] <= allowed[rest]
        if (rest := rest[~is_at[rest]]).size:
            is_at[rest] = rise[rest] <= allowed[rest] + prover.rounding(*p[:, rest])
    return np.asarray(is_at)
