"""Functions that the C library would work out one run at a time, as arithmetic for all lanes.

Each brings its argument near zero and sums a Taylor series there. They are good to 3 units in the
last place.
"""

from collections.abc import Callable
from fractions import Fraction
from math import factorial
from typing import Any

import numpy as np

from descent_lab.optimizers.kernel.tape import Recorded

FARTHEST_ANGLE = 1e6
"""Up to here, a count of quarter turns times each short piece of π/2 is exact."""
_WHOLE = 2.0**52
"""Added to a small whole number, it leaves that number in the lowest bits."""


def _pieces(digits: str, count: int) -> list[float]:
    """Floats that add up to the number. All but the last have only 32 bits."""
    rest, pieces = Fraction(digits), []
    for i in range(1, count):
        pieces.append(round(rest * 2 ** (31 * i)) / 2 ** (31 * i))
        rest -= Fraction(pieces[-1])
    return [*pieces, float(rest)]


_QUARTER_TURN = _pieces("1.57079632679489661923132169163975144209858469968755", 3)
_LN2 = _pieces("0.69314718055994530941723212145817656807550013436026", 2)


def _multiply_add(a: Recorded, b: Any, c: Any) -> Any:
    return a.tape.record("fmuladd", a, b, c)


def _bits(x: Recorded, *instructions: tuple[str, int]) -> Any:
    return x.tape.record("bits", x, detail=instructions)


def _series(x: Any, coefficients: list[Any]) -> Any:
    """In pairs, and pairs of pairs (Estrin's scheme), so that few terms wait for another."""
    if len(coefficients) == 1:
        return coefficients[0]
    pairs = [
        _multiply_add(x, b, a) for a, b in zip(coefficients[::2], coefficients[1::2], strict=False)
    ]
    return _series(x * x, pairs + coefficients[2 * len(pairs) :])


def _reduced(x: Any, period: list[float]) -> tuple[Any, Any]:
    """The nearest whole number of periods, and what is left."""
    count = np.rint(x * (1 / sum(period)))
    for piece in period:
        x = _multiply_add(count, -piece, x)
    return count, x


def _two_to(whole: Any) -> Any:
    return _bits(whole + (_WHOLE + 1023), ("shl", 52))


def _exp_parts(x: Any) -> tuple[Any, Any]:
    """k and q, with exp(x) = 2^k (1 + q)."""
    k, r = _reduced(x, _LN2)
    return k, _multiply_add(r * r, _series(r, [1 / factorial(i) for i in range(2, 14)]), r)


def sin_and_cos(x: Any) -> tuple[Any, ...]:
    turns, r = _reduced(x, _QUARTER_TURN)
    square = r * r
    odd, even = ([(-1) ** i / factorial(2 * i + odd) for i in range(1, 9)] for odd in (1, 0))
    sin = _multiply_add(r * square, _series(square, odd), r)
    cos = _multiply_add(square, _series(square, even), 1.0)
    quadrant = _multiply_add(np.floor(turns * 0.25), -4.0, turns)
    is_swapped = abs(quadrant - 2) == 1
    sin, cos = np.where(is_swapped, cos, sin), np.where(is_swapped, sin, cos)
    sin, cos = np.where(quadrant > 1, -sin, sin), np.where(abs(quadrant - 1.5) < 1, -cos, cos)
    is_far = abs(x) > FARTHEST_ANGLE

    def slowly(_: Any, count: Any, sin: Any, cos: Any) -> tuple[Any, ...]:
        far_sin, far_cos = (x.tape.record(name, x) for name in ("slow_sin", "slow_cos"))
        return count, np.where(is_far, far_sin, sin), np.where(is_far, far_cos, cos)

    # One round if any lane is far, and otherwise none.
    return tuple(x.tape.loop(slowly, is_far, sin, cos)[1:])


def exp(x: Any) -> tuple[Any, ...]:
    k, q = _exp_parts(np.where(x < -746, -746, np.where(x > 710, 710, x)))
    # In two factors, since the result may be in range where 2^k is not.
    half = np.floor(k * 0.5)
    return ((1 + q) * _two_to(half) * _two_to(k - half),)


def tanh(x: Any) -> tuple[Any, ...]:
    k, q = _exp_parts(np.where(abs(x) > 20, 40, 2 * abs(x)))
    rise = _multiply_add(q, _two_to(k), _two_to(k) - 1)
    return (np.copysign(rise / (rise + 2), x),)


def log(x: Any) -> tuple[Any, ...]:
    is_tiny = x < 2.0**-1000
    scaled = np.where(is_tiny, x * 2.0**100, x)
    mantissa = _bits(scaled, ("and", 2**52 - 1), ("or", 1023 << 52))
    exponent = _bits(scaled, ("lshr", 52), ("or", (1023 + 52) << 52)) - (_WHOLE + 1023)
    is_high = mantissa > 2**0.5
    k, u = exponent + is_high - 100 * is_tiny, np.where(is_high, mantissa * 0.5, mantissa) - 1
    # ln(1 + u) = 2 artanh(s), and 2s = u - su.
    s = u / (2 + u)
    rest = s * s * _series(s * s, [2 / (2 * i + 1) for i in range(1, 11)])
    result = _multiply_add(k, _LN2[0], _multiply_add(k, _LN2[1], u - s * (u - rest)))
    otherwise = np.where(x == 0, -np.inf, np.where(x < 0, np.nan, x))
    return (np.where((x > 0) & (x < np.inf), result, otherwise),)


def hypot(x: Any, y: Any) -> tuple[Any, ...]:
    extent = abs(x) + abs(y)
    unit = np.where(extent > 2.0**500, 600, np.where(extent < 2.0**-500, -600, 0))
    a, b = x * _two_to(-unit), y * _two_to(-unit)
    length = np.sqrt(_multiply_add(a, a, b * b)) * _two_to(unit)
    return (np.where((abs(x) == np.inf) | (abs(y) == np.inf), np.inf, length),)


def logaddexp(x: Any, y: Any) -> tuple[Any, ...]:
    return (np.maximum(x, y) + np.log1p(np.exp(np.where(x == y, 0, -abs(x - y)))),)


FUNCTIONS: dict[str, Callable[..., tuple[Any, ...]]] = {
    function.__name__: function for function in (sin_and_cos, exp, tanh, log, hypot, logaddexp)
}
