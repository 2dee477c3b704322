"""The values of a parameter that tuning and sweeps try, decided from its declaration."""

from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.default_rate import natural_rate
from descent_lab.optimizers.parameters import Kind, Parameter
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import problem_of
from descent_lab.surfaces.arrays import Floats

LONGEST_MEMORY = 0.999
LONGEST_MEMORY_SWEPT = 0.99


class Range(NamedTuple):
    """Laid over the unit interval."""

    scale: Kind
    low: float
    high: float
    has_zero: bool = False
    """A log scale cannot reach 0, which then stands at its low end."""

    def holding(self, value: float | None) -> "Range":
        if value is None:
            return self
        if self.scale == "log" and value == 0:
            return self._replace(has_zero=True)
        is_off_scale = {"log": value < 0, "near_one": value >= 1}.get(self.scale, False)
        scale = "linear" if is_off_scale else self.scale
        return Range(scale, min(self.low, value), max(self.high, value), self.has_zero)

    def values_at(self, shares: Floats) -> Floats:
        """Rounded, so that what is reported is exactly what was tried. The ends are exact."""
        low, high = self.low, self.high
        if self.scale == "near_one":
            values = np.round(1 - _rounded((1 - low) ** (1 - shares) * (1 - high) ** shares), 12)
        elif self.scale == "log":
            values = _rounded(low ** (1 - shares) * high**shares)
        else:
            values = _rounded(low * (1 - shares) + high * shares)
        first = 0 if self.has_zero and self.scale == "log" else low
        return np.select([shares <= 0, shares >= 1], [first, high], np.clip(values, low, high))

    def shares_of(self, values: Floats) -> Floats:
        shares = np.linspace(0, 1, 201)
        return np.interp(values, self.values_at(shares), shares)


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.4g}") for value in values])


def _declared(scenario: Resolved, entry: Entry, parameter: Parameter, decades: int) -> Range:
    """A rate that is chosen for each surface spans `decades`, up to ten times its natural size."""
    if parameter.default is not None:
        return Range(parameter.kind, *parameter.useful_range)
    problem = problem_of(scenario.surface)
    top = 10 * natural_rate(entry.optimizer, problem, problem.surface.start)
    ends = np.clip(_rounded(top * np.array([10.0**-decades, 1])), parameter.low, parameter.high)
    return Range("log", *ends.tolist())


def searched_range(scenario: Resolved, entry: Entry, parameter: Parameter) -> Range:
    span = _declared(scenario, entry, parameter, decades=7)
    if span.scale == "near_one":
        span = span._replace(high=min(span.high, LONGEST_MEMORY))
    return span.holding(parameter.default)


def swept_range(scenario: Resolved, entry: Entry, parameter: Parameter) -> Range:
    span = _declared(scenario, entry, parameter, decades=6)
    if span.scale == "near_one":  # Evenly, as theory's pictures of momentum have it.
        span = Range("linear", span.low, min(span.high, LONGEST_MEMORY_SWEPT))
    return span.holding(parameter.default).holding(entry.params[parameter.name])
