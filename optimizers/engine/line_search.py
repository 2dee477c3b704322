"""Four ways to choose how far to go along a downhill direction.

After Nocedal and Wright, Numerical Optimization, 2nd edition: Algorithm 3.1 (backtracking) and
Algorithms 3.5 and 3.6 (bracket and zoom, here one loop). A search that fails returns a rate of 0.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from descent_lab.optimizers.algebra import dot, every, norm
from descent_lab.optimizers.arrays import (
    EPSILON,
    Flag,
    Number,
    Vector,
    along_axes,
    repeat_until_done,
    some,
    where,
)
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.parameters import Parameter, choice
from descent_lab.optimizers.problem import Problem

SUFFICIENT_DECREASE = 1e-4
MOST_TRIALS = 300
# Lengths below are in units of the surface's size.
CAREFUL_STRIDE = 1 / 32
FARTHEST = 1e10


class Ray(NamedTuple):
    p: Vector
    d: Vector
    f: Number
    slope: Number
    guess: Number | float
    """The rate to try first."""
    curvature: Number | float
    """The share of the first slope that may be left: Wolfe's c2."""

    def length(self, problem: Problem) -> Number:
        """How far a rate of 1 goes."""
        return norm(self.d / along_axes(problem.scale.size, self.d))

    def is_lost_in_rounding(self, rate: Number | float) -> Flag:
        return every(abs(rate * self.d) <= EPSILON * abs(self.p))


class Search(NamedTuple):
    oracle: Oracle
    candidates: list[float]
    trials: list[tuple[Number | float, Number]]
    """The rate and loss of each trial, for the inspector."""

    def value(self, ray: Ray, rate: float) -> Number:
        f = self.oracle.problem.value(ray.p + rate * ray.d)
        self.trials.append((rate, f))
        return f

    def land(self, ray: Ray, rate: Number, f: Number, trials: Number | int) -> "Landing":
        self.oracle.charge(values=trials)
        return Landing(rate, f, self.oracle.gradient(ray.p + rate * ray.d))


class Landing(NamedTuple):
    rate: Number
    f: Number
    g: Vector


def candidates(ray: Ray, search: Search) -> Landing:
    """The best of a given set of rates."""
    best_rate, best_f = np.zeros_like(ray.f), ray.f
    for rate in search.candidates:
        f = search.value(ray, rate)
        best_rate, best_f = where(f < best_f, rate, best_rate), where(f < best_f, f, best_f)
    return search.land(ray, best_rate, best_f, len(search.candidates))


def armijo(ray: Ray, search: Search) -> Landing:
    """Halve the rate, from 1, until the loss falls enough."""

    def attempt(carry: tuple[Ray, float, int]) -> Any:
        ray, rate, trial = carry
        f = search.value(ray, rate)
        enough = f <= ray.f + SUFFICIENT_DECREASE * rate * ray.slope
        # A full Newton step still gains digits when the loss is too level to show it.
        enough = enough & ((f < ray.f) | (trial == 1))
        failed = ray.is_lost_in_rounding(rate) | ~(ray.slope < 0) | (trial == MOST_TRIALS)
        result = where(enough, rate, 0.0), where(enough, f, ray.f), trial
        return enough | failed, result, (ray, rate / 2, trial + 1)

    return search.land(ray, *repeat_until_done(attempt, (ray, 1.0, 1)))


def wolfe(ray: Ray, search: Search) -> Landing:
    """A rate where the loss has fallen enough and the slope has flattened enough."""
    return _bracket_and_zoom(ray, search, SUFFICIENT_DECREASE, 0.05, lambda rate, length: 4 * rate)


def exact(ray: Ray, search: Search) -> Landing:
    """The first minimum along the ray, approached in strides too short to hop over a hill."""

    def stride(rate: Number, length: Number) -> Number:
        careful = np.minimum(3 * rate, rate + CAREFUL_STRIDE / length)
        return where(rate * length < 2, careful, 2 * rate)

    guess = np.minimum(ray.guess, CAREFUL_STRIDE / ray.length(search.oracle.problem))
    return _bracket_and_zoom(ray._replace(guess=guess, curvature=1e-12), search, 0, 0, stride)


def _bracket_and_zoom(
    ray: Ray,
    search: Search,
    decrease: float,
    margin: float,
    extend: Callable[[Number, Number], Number],
) -> Landing:
    """Keep the goal between `near`, where the ray still falls, and `far`, where it does not."""
    problem = search.oracle.problem

    def attempt(carry: tuple[Any, ...]) -> Any:
        ray, length, rate, near, far, near_g, last_slope, trial = carry
        f, g = problem.value_and_gradient(ray.p + rate * ray.d)
        search.trials.append((rate, f))
        slope = dot(g, ray.d)
        rounding = 8 * EPSILON * abs(ray.f)
        lower = (f <= ray.f + decrease * rate * ray.slope + rounding) & (f <= near[1] + rounding)
        # No slope at the tip of a cone: land there, and let the verdict say what it is.
        found = lower & ~(abs(slope) > -ray.curvature * ray.slope)
        if not some(~found):
            return found, (rate, f, g, trial), carry
        falls = lower & (slope < 0)
        near = tuple(map(where, (falls,) * 3, (rate, f, slope), near))
        far = tuple(map(where, (falls,) * 3, far, (rate, f, slope)))
        near_g = where(falls, g, near_g)

        bracketed = far[0] < np.inf
        gaining = abs(slope) < 0.5 * last_slope
        inside = _interpolate(near, far, rounding, gaining, margin)
        next_rate = where(bracketed, inside, extend(rate, length))
        change, pinned = next_rate - rate, bracketed
        if some(bracketed):
            pinned = pinned & (
                ray.is_lost_in_rounding(change) | (abs(change) <= 4 * EPSILON * rate)
            )
        found = found | (pinned & lower & ((f < ray.f) | gaining))
        endless = (far[0] == np.inf) & (rate * length > FARTHEST)
        hopeless = ~(ray.slope < 0) | endless | (trial == MOST_TRIALS)

        result = (
            where(found, rate, where(near[1] < ray.f, near[0], 0.0)),
            where(found, f, near[1]),
            where(found, g, near_g),
            trial,
        )
        last_slope = where(bracketed, abs(slope), np.inf)
        carry = ray, length, next_rate, near, far, near_g, last_slope, trial + 1
        return found | pinned | hopeless, result, carry

    near, far = (0.0, ray.f, ray.slope), (np.inf, np.nan, np.nan)
    carry = ray, ray.length(problem), ray.guess, near, far, np.zeros(ray.p.shape), np.inf, 1
    rate, f, g, trials = repeat_until_done(attempt, carry)
    search.oracle.charge(values=trials, gradients=trials)
    return Landing(rate, f, g)


def _interpolate(
    near: tuple[Number, ...],
    far: tuple[Number, ...],
    rounding: Number,
    gaining: Flag,
    margin: float,
) -> Number:
    """The minimum of the cubic through both ends (equation 3.59), or else the middle."""
    width, rise = far[0] - near[0], far[1] - near[1]
    d1 = near[2] + far[2] - 3 * rise / width
    d2 = np.sqrt(d1 * d1 - near[2] * far[2])
    cubic = (d2 + d1 - near[2]) / (far[2] - near[2] + 2 * d2)
    # Where the losses differ by little more than rounding, only the slopes can be trusted.
    share = where(abs(rise) > 1e6 * rounding, cubic, near[2] / (near[2] - far[2]))
    share = where(gaining & (share >= 0) & (share <= 1), share, 0.5)
    return near[0] + width * where(
        share < margin, margin, where(share > 1 - margin, 1 - margin, share)
    )


LINE_SEARCHES = {search.__name__: search for search in (candidates, exact, armijo, wolfe)}


def search_parameters(default: str) -> tuple[Parameter, ...]:
    rates = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0)
    return (
        choice("line_search", default, tuple(LINE_SEARCHES), "How the step length is found."),
        Parameter(
            "candidates", "", rates, 1e-100, 1e100, "The rates that `candidates` tries.", "list"
        ),
    )
