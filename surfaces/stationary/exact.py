"""Closed forms for a stationary point: guessed from its digits, then confirmed by SymPy."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from descent_lab.surfaces.stationary.census import Exact
from descent_lab.surfaces.stationary.precise import NOISE, Precise, mp
from descent_lab.surfaces.stationary.tape import GRADIENT, HESSIAN

LARGEST_DENOMINATOR = 10_000
AGREEMENT = 1e-13
MOST_BITS = 2000
HIGHEST_POWER = 12
LONGEST = 30
"""In operations. SymPy's work on anything longer is no longer cheap."""


class TooCostly(Exception):
    """Exact arithmetic would build enormous numbers."""


class _Arithmetic:
    add, multiply = staticmethod(operator.add), staticmethod(operator.mul)
    absolute, maximum, minimum = sympy.Abs, sympy.Max, sympy.Min
    cbrt = staticmethod(lambda u: sympy.real_root(_modest(u), 3))
    log2 = staticmethod(lambda u: sympy.log(_modest(u), 2))
    log10 = staticmethod(lambda u: sympy.log(_modest(u), 10))
    log1p = staticmethod(lambda u: sympy.log(1 + _modest(u)))

    def __getattr__(self, name: str) -> Any:
        return lambda u: getattr(sympy, name)(_modest(u))

    @staticmethod
    def number(atom: Any) -> Any:
        return atom

    def exp(self, u: Any) -> Any:
        # exp(n ln 2) would be worked out as a power.
        return self.power(sympy.E, u) if u.has(sympy.log) else sympy.exp(_modest(u))

    def expm1(self, u: Any) -> Any:
        return self.exp(u) - 1

    def sigmoid(self, u: Any) -> Any:
        return 1 / (1 + self.exp(-u))

    def softplus(self, u: Any) -> Any:
        return sympy.log(1 + self.exp(u))

    @staticmethod
    def power(base: Any, exponent: Any) -> Any:
        if any(max(abs(n.p), n.q) > HIGHEST_POWER for n in exponent.atoms(sympy.Rational)):
            raise TooCostly
        power = _modest(base) ** exponent
        return _modest(sympy.expand(power) if base.is_Add else power)


def _modest(number: Any) -> Any:
    bits = sum(n.p.bit_length() + n.q.bit_length() for n in number.atoms(sympy.Rational))
    if bits > MOST_BITS or sum(1 for _ in sympy.preorder_traversal(number)) > LONGEST:
        raise TooCostly
    return number


def _fraction(value: float, largest: int = LARGEST_DENOMINATOR) -> Any | None:
    if not abs(value) < 1e12:
        return None
    fraction = Fraction(value).limit_denominator(largest)
    return sympy.Rational(fraction) if abs(fraction - value) <= AGREEMENT * abs(value) else None


@np.errstate(all="ignore")
def _guesses(value: float) -> Iterator[Any]:
    sign, size = int(np.sign(value)), abs(value)
    forms = (
        (value, lambda q: q),
        (value / np.pi, lambda q: q * sympy.pi),
        (size**2, lambda q: sign * sympy.sqrt(q)),
        (size**3, lambda q: sign * sympy.cbrt(q)),
        (np.log(size), lambda q: sign * sympy.exp(q)),
        (np.exp(value), sympy.log),
    )
    for image, undo in forms:
        if (fraction := _fraction(float(image))) is not None:
            yield undo(fraction)
    # A root of a x² + b x = c, in small whole numbers.
    a, b = np.ogrid[1:37, -72:73]
    c = (a * value + b) * value
    for i, j in np.argwhere(abs(c - np.round(c)) < AGREEMENT * (1 + abs(c)))[: int(size < 1e3)]:
        p, q, r = int(a[i, 0]), int(b[0, j]), round(c[i, j])
        root = int(np.sign(2 * p * value + q)) * sympy.sqrt(max(q * q + 4 * p * r, 0))
        yield (root - q) / sympy.Integer(2 * p)


@lru_cache(maxsize=512)
def _guess(value: float) -> tuple[Any, Any] | None:
    """The first closed form that has these digits, and its precise value."""
    if value == 0:
        return sympy.S.Zero, mp.zero
    guesses = ((guess, Precise.number(guess)) for guess in _guesses(value))
    return next((g for g in guesses if abs(g[1] - value) <= AGREEMENT * abs(value)), None)


def closed_form(precise: Precise, parameters: dict[Any, float], x: float, y: float) -> Exact | None:
    """None unless SymPy finds the gradient there to be exactly zero."""
    if not ((first := _guess(x)) and (second := _guess(y))):
        return None
    _, gx, gy, *hessian = precise.at((first[1], second[1]), HESSIAN)
    scale = sum(abs(entry) for entry in hessian) * (1 + abs(x) + abs(y))
    if not abs(gx) + abs(gy) <= (NOISE * scale if mp.isfinite(scale) else 0):
        return None
    arithmetic, tape = _Arithmetic(), precise.tape
    try:
        constants = tape.constants(arithmetic, parameters)
        f, *gradient = tape.run(arithmetic, constants, first[0], second[0], GRADIENT)
        if any(slope != 0 and sympy.expand(slope) != 0 for slope in gradient):
            return None
    except TooCostly:
        return None
    f = sympy.expand(f) if not f.is_Atom else f
    return Exact(first[0], second[0], f if sympy.count_ops(f) <= 6 and len(str(f)) < 30 else None)
