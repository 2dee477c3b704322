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


STOPPED = Order("no longer closing in")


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
    if run.trajectory.verdict == Verdict.HOVERING:
        return errors, STOPPED
    return errors, observed_order(errors, ROUNDING * max(*abs(minimum), *run.scenario.view.size))


def observed_order(errors: Floats, floor: float) -> Order:
    """Read from the end of the descent, before the distance sinks to `floor`."""
    if errors[-1] <= floor:
        errors = errors[: np.argmax(errors <= floor)]
        if len(errors) <= LAST_STEPS or errors[-1] > np.sqrt(floor * errors.max()) * LEAST_FALL:
            return Order(f"there in {len(errors)} step{'s' * (len(errors) != 1)}")
    ceiling = np.maximum.accumulate(errors[::-1])[::-1]
    if not (np.isfinite(ceiling[0]) and ceiling[-1] * LEAST_FALL < ceiling[0]):
        return Order("no order seen")
    late_fall = np.log(ceiling[3 * len(errors) // 4] / ceiling[7 * len(errors) // 8])
    if len(errors) > 40 and 8 * late_fall < 0.05 * np.log(ceiling[0] / ceiling[-1]):
        return STOPPED
    # The last few steps may only be crawling through the loss's own rounding.
    end = int(np.argmax(ceiling <= 4 * ceiling[-1])) + 1
    if end <= LAST_STEPS:
        return Order("no order seen")
    logs = np.log(np.maximum(errors[:end], floor) / ceiling[0])
    return _superlinear(logs) or _linear(logs)


def _superlinear(logs: Floats) -> Order | None:
    """Where the later half of the digits came in a few steps, much faster than those before."""
    count = max(int(np.argmax(logs[::-1] > logs[-1] / 2)), 1)
    earlier = min(count, len(logs) - 1 - count)
    if count > 2 * LAST_STEPS or not earlier:
        return None
    before, middle = logs[-1 - count - earlier], logs[-1 - count]
    if (middle - logs[-1]) / count < 1.4 * (before - middle) / earlier:
        return None
    last = logs[-LAST_STEPS - 1 :]
    if not (np.diff(last) < 0).all():
        return Order("superlinear")
    power, log_factor = np.polyfit(last[:-1], last[1:], 1)
    # A power that needs a huge factor only fits an accident of these few steps.
    return Order("superlinear", float(power) if power > 1.05 and log_factor < 10 else None)


def _linear(logs: Floats) -> Order:
    tail = logs[len(logs) // 2 - 1 :]
    early, late = _slope(tail[: len(tail) // 2 + 1]), _slope(tail[len(tail) // 2 :])
    if not (slope := _slope(tail)) < 0:
        return Order("no order seen")
    # Under a power law the later half falls 0.71 times as fast as the earlier.
    if len(tail) > 20 and late > 0.8 * early and (np.diff(tail) <= 0).all():
        return Order("slower than linear")
    return Order("linear", 1.0, float(np.exp(slope)))


def _slope(logs: Floats) -> float:
    steps = np.arange(len(logs)) - (len(logs) - 1) / 2
    return float((steps * (logs - logs[0])).sum() / ((steps * steps).sum() or 1))
