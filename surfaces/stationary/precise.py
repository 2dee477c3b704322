"""A formula at one point, to a hundred digits."""

import operator
from collections.abc import Callable
from typing import Any

import mpmath

from descent_lab.surfaces.stationary.newton import newton_step
from descent_lab.surfaces.stationary.tape import HESSIAN, Tape

DIGITS = 100
LARGEST_EXPONENT = 1e15
"""Beyond this, the digits of an exponential's own exponent would take too long."""
LARGEST_ANGLE = 1e308

# A context of our own, because anyone may change the precision of the shared one.
mp = mpmath.MPContext()
mp.dps = DIGITS
NOISE = mp.mpf(10) ** (15 - DIGITS)
"""A share so small that it is only rounding."""


def _real(function: Callable[..., Any], largest: float = mp.inf) -> Any:
    """NaN where the function has no real value, or its argument is too large."""

    def checked(u: Any) -> Any:
        result = function(u) if abs(u) < largest else mp.nan
        return result if isinstance(result, mp.mpf) and mp.isfinite(result) else mp.nan

    return staticmethod(checked)


def _log1p(u: Any) -> Any:
    """mpmath's own changes the context's precision, which other threads share."""
    return u if abs(u) < mp.eps else mp.ln(mp.fadd(1, u, prec=2 * mp.prec))


class _Arithmetic:
    add, multiply = staticmethod(operator.add), staticmethod(operator.mul)
    sin, cos, tan = (_real(function, LARGEST_ANGLE) for function in (mp.sin, mp.cos, mp.tan))
    exp, expm1, sinh, cosh, tanh, sigmoid, softplus = (
        _real(function, LARGEST_EXPONENT)
        for function in (
            mp.exp,
            lambda u: 2 * mp.exp(u / 2) * mp.sinh(u / 2),
            mp.sinh,
            mp.cosh,
            mp.tanh,
            lambda u: 1 / (1 + mp.exp(-u)),
            lambda u: _log1p(mp.exp(u)),
        )
    )
    asin, acos, atan = _real(mp.asin), _real(mp.acos), _real(mp.atan)
    asinh, acosh, atanh = _real(mp.asinh), _real(mp.acosh), _real(mp.atanh)
    log, log1p = _real(mp.ln), _real(_log1p)
    log2, log10 = _real(lambda u: mp.ln(u) / mp.ln2), _real(lambda u: mp.ln(u) / mp.ln10)
    cbrt = _real(lambda u: mp.sign(u) * mp.cbrt(abs(u)))
    absolute, sign = _real(abs), _real(mp.sign)

    @staticmethod
    def number(atom: Any) -> Any:
        return mp.mpf(atom.p) / atom.q if atom.is_Rational else mp.mpf(str(atom.evalf(DIGITS + 5)))

    @staticmethod
    def maximum(u: Any, v: Any) -> Any:
        return mp.nan if mp.isnan(u + v) else max(u, v)

    @staticmethod
    def minimum(u: Any, v: Any) -> Any:
        return mp.nan if mp.isnan(u + v) else min(u, v)

    @staticmethod
    def power(base: Any, exponent: Any) -> Any:
        if not base:
            return mp.nan if not exponent >= 0 else base**exponent
        if not (abs(exponent) < LARGEST_EXPONENT and abs(mp.mag(base)) < LARGEST_EXPONENT):
            return mp.nan
        return base**exponent if base > 0 or mp.isint(exponent) else mp.nan


class Precise:
    def __init__(self, tape: Tape, parameters: dict[Any, float]) -> None:
        self.tape, self.constants = tape, tape.constants(_Arithmetic, parameters)

    number = staticmethod(_Arithmetic.number)

    def at(self, place: Any, count: int = HESSIAN) -> list[Any]:
        """f and its derivatives. Those that do not exist are NaN."""
        x, y = map(mp.mpf, place)
        return self.tape.run(_Arithmetic, self.constants, x, y, count)

    def newton_step(self, place: Any) -> tuple[Any, Any]:
        """NaN where the Hessian is singular."""
        try:
            return newton_step(*self.at(place)[1:])
        except ZeroDivisionError:
            return mp.nan, mp.nan
