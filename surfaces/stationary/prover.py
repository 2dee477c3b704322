"""What a surface must be able to prove, and how that tells where a run has come to rest."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import EPSILON, Flags
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.stationary.census import NEAR, Census, Details, Floats, Kind, Point
from descent_lab.surfaces.view import View

WIDER = 4
MOST_WIDENINGS = 10


class Prover(Protocol):
    @property
    def functions(self) -> Functions: ...

    def census(self, view: View) -> Census: ...

    def describe(self, points: list[Point]) -> list[Details]: ...

    def prove_beside(self, x: Floats, y: Floats, view: View) -> tuple[Floats, Any]:
        """A stationary point close to each place, shape (2, places), and its kind, or else 0."""

    def rounding(self, x: Floats, y: Floats, blur: Any = 0) -> Floats:
        """How far the computed loss may be from the true one, anywhere within `blur`."""

    def precise_value(self, x: float, y: float) -> float: ...

    def overflows(self, x: Floats, y: Floats) -> Flags:
        """Of places where f or its gradient came out as no number: whether they do have one."""


@np.errstate(all="ignore")
def kind_at(prover: Prover, view: View, p: Floats, reach: Any) -> NDArray[np.int8]:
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
        points, proved = prover.prove_beside(x[rest], y[rest], view)
        if (some := np.flatnonzero(proved)).size:
            rows = rest[some]
            is_at = _is_at(prover, p[:, rows], points[:, some], reach[rows] * size, 0, size)
            kinds[rows[is_at]] = proved[some[is_at]]
        rest = rest[kinds[rest] == Kind.NONE]
        away = 2 * (abs(p[:, rest] - np.reshape(view.centre, (2, 1))) / size).max(axis=0)
        widenings = np.ceil(np.log(away) / np.log(WIDER))
        for times in np.unique(widenings[(widenings > 0) & (widenings <= MOST_WIDENINGS)]).tolist():
            rows, census = rest[widenings == times], prover.census(view.grown(*[WIDER**times] * 2))
            kinds[rows] = _by_census(prover, census, p[:, rows], reach[rows], size)
    return np.asarray(kinds)


def _by_census(prover: Prover, census: Census, p: Floats, reach: Floats, size: Floats) -> Any:
    kinds, nearest = np.zeros(p.shape[1], np.int8), census.nearest(*p)
    if (rows := np.flatnonzero(nearest >= 0)).size:
        marks, mark = census.marks, nearest[rows]
        along_line = 1.5 * marks.spacing[mark] * np.array(census.region.size)[:, None]
        points = np.array([marks.x[mark], marks.y[mark]])
        is_at = _is_at(prover, p[:, rows], points, reach[rows] * size, along_line, size)
        kinds[rows[is_at]] = marks.kind[mark[is_at]]
    return kinds


def _is_at(
    prover: Prover, p: Floats, points: Floats, reach: Floats, along_line: Any, size: Floats
) -> Flags:
    """Being close is not enough: level ground beside a narrow well is not in the well.

    So the slope must also account for the difference in loss. And where that difference is only
    rounding, no method could have come closer.
    """
    f, *gradient = prover.functions.value_and_gradient(*p)
    distance, rise = abs(p - points), abs(f - prover.functions.value(*points))
    is_close = (distance <= reach + along_line).all(axis=0)
    slopes = np.nan_to_num(np.abs(gradient))
    by_slope = 4 * (slopes * np.minimum(distance, reach)).sum(axis=0)
    is_at = is_close & (rise <= by_slope)
    if (rest := np.flatnonzero(~is_at & (distance <= NEAR * size + along_line).all(axis=0))).size:
        (x, y), blur = points[:, rest], 4 * EPSILON * (abs(points[:, rest]) + size)
        noise = prover.rounding(*p[:, rest]) + np.nan_to_num(prover.rounding(x, y, blur), posinf=0)
        is_at[rest] = rise[rest] <= noise + is_close[rest] * by_slope[rest]
    return np.asarray(is_at)
