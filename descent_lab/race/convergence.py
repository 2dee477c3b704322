"""How far a run is from its minimum at each step, and how fast that distance falls."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.stopping.status import Verdict
from descent_lab.race.run import Run
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.view import View

ROUNDING = 1e-13
"""Of the coordinates' size. A smaller distance says nothing of the method."""
LAST_STEPS = 3
"""A superlinear method shows its order only in these."""
LEAST_FALL = 30
"""A distance that has not fallen this many times has shown no order yet."""


class Order(NamedTuple):
    """Each distance is about `factor` times the one before it to the `power`."""

    kind: str
    power: float | None = None
    factor: float | None = None

    @property
    def words(self) -> str:
        if self.power is None:
            return self.kind
        if self.factor is None:
            return f"{self.kind}, order {self.power:.1f}"
        digits = 1 + max(1, int(np.ceil(-np.log10(1 - self.factor))))
        return f"{self.kind}, ×{self.factor:.{digits}f} a step"


def minimum_of(run: Run) -> Floats | None:
    """The minimum nearest to the run's end. There is none where that is a whole line."""
    view, prover = run.scenario.view, surface_of(run.scenario.surface).prover
    end = run.path[np.isfinite(run.path).all(axis=1)][-1]
    has_one = run.trajectory.verdict in (Verdict.MINIMUM, Verdict.CLOSING_IN, Verdict.HOVERING)
    if has_one and not view.contains(*end):
        view = View.around(end[0], end[1], *view.size)
    minima = prover.census(view).of_kind(Kind.MINIMUM)
    if not minima.points:
        return None
    places = np.hstack(
        [np.array([point[:2] for point in minima.points]).T, *(m.vertices for m in minima.lines)]
    ).T
    nearest = np.argmin(np.hypot(*(places - end).T))
    return np.array(places[nearest]) if nearest < len(minima.points) else None


def distances(run: Run) -> tuple[Floats, Order] | None:
    if (minimum := minimum_of(run)) is None:
        return None
    errors: Floats = np.hypot(*(run.path - minimum).T)
    return errors, observed_order(errors, ROUNDING * max(*abs(minimum), *run.scenario.view.size))


def observed_order(errors: Floats, floor: float) -> Order:
    """Read from the end of the descent, before the distance sinks to `floor`."""
    has_landed = bool(errors[-1] <= floor)
    if has_landed:
        errors = errors[: np.argmax(errors <= floor)]
        if len(errors) < LAST_STEPS:
            count = len(errors)
            return Order(f"there in {count} step{'s' * (count != 1)}")
    elif not errors[-1] * LEAST_FALL < errors[0] or not np.isfinite(errors).all():
        return Order("no order yet")
    logs = np.log(errors)
    falls = -np.diff(logs)
    if len(falls) < 2:
        return Order("no order yet")
    last = falls[-LAST_STEPS:]
    # A linear method that zigzags has single large falls too, but it has had them all along.
    if (last > 0).all() and last[-2:].sum() > 4 and last[-2:].mean() > 1.3 * _earlier(falls):
        power = np.polyfit(logs[-len(last) - 1 : -1], logs[-len(last) :], 1)[0]
        return Order("superlinear", float(power)) if power > 1.05 else Order("superlinear")
    if has_landed and logs[-1] - np.log(floor) > 3 * max(falls.max(), 2):
        return Order(f"there in {len(errors)} steps")
    tail = logs[len(logs) // 2 - 1 :] if len(logs) > 3 else logs
    early, late = (_slope(half) for half in (tail[: len(tail) // 2 + 1], tail[len(tail) // 2 :]))
    slope = _slope(tail)
    if not (late < 0 and slope < 0) or tail[-1] > tail.min() + max(3, -slope * len(tail) / 2):
        return Order("no longer closing in")
    # Under a power law the later half falls 0.71 times as fast as the earlier.
    if len(tail) > 20 and late > 0.8 * early:
        return Order("slower than linear")
    return Order("linear", 1.0, float(np.exp(slope)))


def _earlier(falls: Floats) -> float:
    """The largest fall over two steps before the last two, for each step."""
    before = falls[:-2][-12:]
    pairs = (before[1:] + before[:-1]) / 2 if len(before) > 1 else before
    return float(pairs.max(initial=0))


def _slope(logs: Floats) -> float:
    steps = np.arange(len(logs)) - (len(logs) - 1) / 2
    return float((steps * (logs - logs[0])).sum() / ((steps * steps).sum() or 1))
