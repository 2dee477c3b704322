"""Interval arithmetic on many boxes at once. Every result is rounded outwards."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from descent_lab.surfaces.arrays import EPSILON, HUGE, Flags, Floats, Integers

LIBRARY_ERROR = 8 * EPSILON
"""NumPy's vectorised functions are good to 4 units in the last place."""
TINY = 1e-300
STEEP_POWER = 24
"""A higher power fades as an exponential does."""

Elementwise = Callable[[Floats], Floats]
Enclosing = Callable[["Arithmetic", "Interval"], "Interval"]


class Interval:
    """`ends` has shape (2, boxes) and holds minus the low end and the high end, so that outwards is
    upwards for both. NaN stands for "unknown".
    """

    __slots__ = ("ends",)

    def __init__(self, ends: Floats) -> None:
        self.ends = ends

    @classmethod
    def between(cls, low: Floats | float, high: Floats | float) -> "Interval":
        return cls(np.array([-low, high], dtype=float).reshape(2, -1))

    @classmethod
    def rounded(cls, ends: Floats, error: float = EPSILON) -> "Interval":
        return cls(np.maximum(ends, -HUGE) * (1 + np.copysign(error, ends)))

    @property
    def low(self) -> Floats:
        return np.asarray(-self.ends[0])

    @property
    def high(self) -> Floats:
        return np.asarray(self.ends[1])

    @property
    def middle(self) -> Floats:
        return np.asarray(self.ends[1] / 2 - self.ends[0] / 2)

    @property
    def width(self) -> Floats:
        return np.asarray(self.ends[1] + self.ends[0])

    @property
    def largest(self) -> Floats:
        """In size."""
        return np.asarray(np.maximum(*self.ends))

    @property
    def holds_zero(self) -> Flags:
        return np.asarray(~(np.minimum(*self.ends) < 0))

    @property
    def exact(self) -> float | None:
        """The number, for a constant that a double holds exactly."""
        return float(self.high[0]) if self.ends.shape[1] == 1 and self.width[0] == 0 else None

    def __getitem__(self, which: Flags | Integers | slice) -> "Interval":
        return Interval(self.ends[:, which])

    def __neg__(self) -> "Interval":
        return Interval(self.ends[::-1])

    def __abs__(self) -> "Interval":
        nearest = np.minimum(*self.ends)
        return Interval(np.array([np.where(nearest >= 0, -0.0, nearest), self.largest]))

    def __add__(self, other: "Interval") -> "Interval":
        return Interval.rounded(self.ends + other.ends)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        # fmax passes over 0 * inf, which stands for 0 here.
        like, unlike = self.ends * other.ends, self.ends * other.ends[::-1]
        below, above = np.fmax(-like, unlike), np.fmax(like, -unlike)
        return _past_underflow(np.array([np.fmax(*below), np.fmax(*above)]))

    def times(self, factor: float) -> "Interval":
        ends = self.ends if factor >= 0 else self.ends[::-1]
        return Interval(ends) if abs(factor) == 1 else _past_underflow(ends * abs(factor))

    def rising(self, function: Elementwise) -> "Interval":
        """The image under a function that never falls."""
        return _past_underflow(_FLIP * function(_FLIP * self.ends), LIBRARY_ERROR)


_FLIP = np.array([[-1.0], [1.0]])


def _past_underflow(ends: Floats, error: float = EPSILON) -> Interval:
    """An end that vanished has kept its sign, which tells on which side of 0 it lay."""
    return Interval.rounded(np.where(np.signbit(ends), ends, ends + TINY), error)


def _monotone(function: Elementwise) -> Enclosing:
    return lambda self, u: u.rising(function)


def _exponential(function: Elementwise) -> Enclosing:
    def enclose(self: "Arithmetic", u: Interval) -> Interval:
        self.exponent = np.maximum(self.exponent, u.largest)
        return u.rising(function)

    return enclose


def _partial(function: Elementwise, low: float, high: float = np.inf) -> Enclosing:
    return lambda self, u: self.within(u, low, high).rising(function)


class Arithmetic:
    """One evaluation, which notes for each box what went wrong in it.

    A kink that crosses a box gives the slopes of both sides at once. Where `sides` is given, the
    first such kinks of each box take the side that its bits name instead.
    """

    def __init__(self, sides: NDArray[np.int64] | None = None, kinks: int = 0) -> None:
        self.sides, self.most_kinks = sides, kinks
        self.kinks: Integers = np.array(0)
        self.at_edge: Flags = np.array(False)
        """The box reaches a pole, or the edge of a function's domain."""
        self.in_hole: Flags = np.array(False)
        """All of the box is outside the domain."""
        self.exponent: Floats = np.array(0.0)
        """The largest argument of an exponential."""

    @property
    def is_rough(self) -> Flags:
        return self.at_edge | (self.kinks > 0)

    add = staticmethod(Interval.__add__)
    exp, expm1, sinh, tanh = map(_exponential, (np.exp, np.expm1, np.sinh, np.tanh))
    sigmoid = _exponential(lambda u: np.exp(np.minimum(u, 0)) / (1 + np.exp(-abs(u))))
    softplus = _exponential(lambda u: np.logaddexp(0, u))
    _cosh_of_size = _exponential(np.cosh)
    atan, asinh, cbrt = map(_monotone, (np.arctan, np.arcsinh, np.cbrt))
    log, log2, log10 = (_partial(function, 0) for function in (np.log, np.log2, np.log10))
    log1p, acosh = _partial(np.log1p, -1), _partial(np.arccosh, 1)
    asin, atanh = _partial(np.arcsin, -1, 1), _partial(np.arctanh, -1, 1)

    def within(self, u: Interval, low: float, high: float) -> Interval:
        self.in_hole = self.in_hole | (u.high < low) | (u.low > high)
        self.at_edge = self.at_edge | (u.low <= low) | ((u.high >= high) & (high < np.inf))
        # Beyond the domain there is no surface, so the derivatives may forget that part of u too.
        u.ends = _FLIP * np.clip(_FLIP * u.ends, low, high)
        return u

    @staticmethod
    def multiply(u: Interval, v: Interval) -> Interval:
        return v.times(factor) if (factor := u.exact) else u * v

    def acos(self, u: Interval) -> Interval:
        return -self.within(u, -1, 1).rising(lambda u: -np.arccos(u))

    def cosh(self, u: Interval) -> Interval:
        enclosed: Interval = self._cosh_of_size(abs(u))
        return enclosed

    absolute = staticmethod(Interval.__abs__)

    def sign(self, u: Interval) -> Interval:
        is_crossed = u.holds_zero
        ends = np.where(is_crossed, 1.0, np.sign(u.ends))
        if self.sides is not None:
            side = 1 - 2 * (self.sides >> np.minimum(self.kinks, self.most_kinks) & 1)
            ends = np.where(is_crossed & (self.kinks < self.most_kinks), _FLIP * side, ends)
        self.kinks = self.kinks + is_crossed
        return Interval(ends)

    @staticmethod
    def maximum(u: Interval, v: Interval) -> Interval:
        return Interval(_FLIP * np.maximum(_FLIP * u.ends, _FLIP * v.ends))

    def minimum(self, u: Interval, v: Interval) -> Interval:
        return -self.maximum(-u, -v)

    @staticmethod
    def sin(u: Interval) -> Interval:
        return _wave(u, np.sin, 0.25)

    @staticmethod
    def cos(u: Interval) -> Interval:
        return _wave(u, np.cos, 0.0)

    def tan(self, u: Interval) -> Interval:
        has_pole = _passes(u, 0.25) | _passes(u, 0.75)
        self.at_edge = self.at_edge | has_pole
        return Interval(np.where(has_pole, np.inf, u.rising(np.tan).ends))

    def power(self, base: Interval, exponent: Interval) -> Interval:
        n = exponent.exact
        if n is None:
            return self.exp(exponent * self.log(base))
        if n < 0:
            return self._reciprocal(self.power(base, -exponent))
        if n == 1:
            return base
        if n > STEEP_POWER:
            self.exponent = np.maximum(self.exponent, n * abs(np.log(base.largest)))
        if not n.is_integer():
            base = self.within(base, 0, np.inf)
        elif n % 2 == 0:
            base = abs(base)
        return _past_underflow(np.copysign(abs(base.ends) ** n, base.ends), LIBRARY_ERROR)

    def _reciprocal(self, u: Interval) -> Interval:
        self.at_edge = self.at_edge | u.holds_zero
        ends = np.where(u.ends[::-1] == 0, np.inf, -1 / u.ends[::-1])
        return _past_underflow(np.where(np.minimum(*u.ends) > 0, np.inf, ends))


def _passes(u: Interval, turn: float) -> Flags:
    """Whether the angle may pass this share of a full turn."""
    slack = LIBRARY_ERROR * (u.largest + 1)
    first, last = u.low / (2 * np.pi) - turn - slack, u.high / (2 * np.pi) - turn + slack
    return np.asarray(~(np.ceil(first) > last))


def _wave(u: Interval, function: Elementwise, peak: float) -> Interval:
    at_ends = function(_FLIP * u.ends)
    ends = Interval.rounded(np.array([-np.minimum(*at_ends), np.maximum(*at_ends)]), LIBRARY_ERROR)
    turns = np.array([_passes(u, peak + 0.5), _passes(u, peak)])
    return Interval(np.where(turns, 1.0, np.minimum(ends.ends, 1)))
