"""The functions that a formula may call: the allowed list."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import sympy

from descent_lab.surfaces.errors import nearest


def _define(name: str, derivative: Callable[..., Any]) -> Any:
    """A SymPy function that never rewrites itself. `derivative(index, *arguments)`."""

    def fdiff(self: Any, argindex: int = 1) -> Any:
        return derivative(argindex, *self.args)

    return type(name, (sympy.Function,), {"fdiff": fdiff})


sign = _define("sign", lambda i, u: sympy.S.Zero)
absolute = _define("absolute", lambda i, u: sign(u))
maximum = _define("maximum", lambda i, u, v: (1 + (3 - 2 * i) * sign(u - v)) / 2)
minimum = _define("minimum", lambda i, u, v: (1 - (3 - 2 * i) * sign(u - v)) / 2)
cbrt: Any = _define("cbrt", lambda i, u: 1 / (3 * cbrt(u) ** 2))
log2 = _define("log2", lambda i, u: 1 / (u * sympy.log(2)))
log10 = _define("log10", lambda i, u: 1 / (u * sympy.log(10)))
sigmoid: Any = _define("sigmoid", lambda i, u: sigmoid(u) * sigmoid(-u))
softplus = _define("softplus", lambda i, u: sigmoid(u))
log1p = _define("log1p", lambda i, u: 1 / (1 + u))
expm1 = _define("expm1", lambda i, u: sympy.exp(u))


class Function(NamedTuple):
    node: Any
    compute: Callable[..., Any]
    latex: str
    """With `#` where the arguments go."""


def _named(latex: str) -> str:
    return latex + r"\left(#\right)"


def _operator(name: str) -> str:
    return _named(rf"\operatorname{{{name}}}")


FUNCTIONS = {
    "sin": Function(sympy.sin, np.sin, _named(r"\sin")),
    "cos": Function(sympy.cos, np.cos, _named(r"\cos")),
    "tan": Function(sympy.tan, np.tan, _named(r"\tan")),
    "asin": Function(sympy.asin, np.arcsin, _named(r"\arcsin")),
    "acos": Function(sympy.acos, np.arccos, _named(r"\arccos")),
    "atan": Function(sympy.atan, np.arctan, _named(r"\arctan")),
    "sinh": Function(sympy.sinh, np.sinh, _named(r"\sinh")),
    "cosh": Function(sympy.cosh, np.cosh, _named(r"\cosh")),
    "tanh": Function(sympy.tanh, np.tanh, _named(r"\tanh")),
    "asinh": Function(sympy.asinh, np.arcsinh, _operator("arsinh")),
    "acosh": Function(sympy.acosh, np.arccosh, _operator("arcosh")),
    "atanh": Function(sympy.atanh, np.arctanh, _operator("artanh")),
    "expm1": Function(expm1, np.expm1, _operator("expm1")),
    "log1p": Function(log1p, np.log1p, _operator("log1p")),
    "exp": Function(sympy.exp, np.exp, "e^{#}"),
    "ln": Function(sympy.log, np.log, _named(r"\ln")),
    "log2": Function(log2, np.log2, _named(r"\log_{2}")),
    "log10": Function(log10, np.log10, _named(r"\log_{10}")),
    "sqrt": Function(sympy.sqrt, np.sqrt, r"\sqrt{#}"),
    "cbrt": Function(cbrt, np.cbrt, r"\sqrt[3]{#}"),
    "abs": Function(absolute, np.abs, r"\left|#\right|"),
    "sign": Function(sign, np.sign, _operator("sign")),
    "max": Function(maximum, np.maximum, _named(r"\max")),
    "min": Function(minimum, np.minimum, _named(r"\min")),
    "sigmoid": Function(
        sigmoid, lambda u: 1 / (1 + np.exp(np.minimum(-u, 709))), _named(r"\sigma")
    ),
    "softplus": Function(softplus, lambda u: np.logaddexp(0, u), _operator("softplus")),
}
COMPOSED = {
    "cot": "cos(u) / sin(u)",
    "sec": "1 / cos(u)",
    "csc": "1 / sin(u)",
    "coth": "1 / tanh(u)",
    "sech": "1 / cosh(u)",
    "csch": "1 / sinh(u)",
    "acot": "atan(1 / u)",
    "asec": "acos(1 / u)",
    "acsc": "asin(1 / u)",
    "acoth": "atanh(1 / u)",
    "asech": "acosh(1 / u)",
    "acsch": "asinh(1 / u)",
    "sind": "sin(u°)",
    "cosd": "cos(u°)",
    "tand": "tan(u°)",
    "radians": "u°",
    "pow": "u^v",
    "square": "u^2",
    "reciprocal": "1 / u",
    "exp2": "2^u",
    "exp10": "10^u",
    "root": r"\sqrt[v]{u}",
    "hypot": "sqrt(u^2 + v^2)",
    "relu": "max(u, 0)",
    "clip": "min(max(u, v), w)",
    "heaviside": "(1 + sign(u)) / 2",
    "logit": "ln(u / (1 - u))",
    "silu": "u sigmoid(u)",
    "softsign": "u / (1 + |u|)",
    "logsigmoid": "-softplus(-u)",
    "logaddexp": "u + softplus(v - u)",
}
"""Each as a formula in its arguments u, v and w."""
INVERSES = {
    name: f"a{name}"
    for circular in ("sin", "cos", "tan", "cot", "sec", "csc")
    for name in (circular, f"{circular}h")
}
_ALIASES = {
    "ln": "log",
    "log10": "lg",
    "sin": "sen",
    "tan": "tg",
    "cot": "ctg cotan cotg",
    "csc": "cosec",
    "atan": "arctg",
    "asinh": "arsinh",
    "acosh": "arcosh",
    "atanh": "artanh",
    "cbrt": "cuberoot",
    "abs": "fabs absolute realabs",
    "sign": "sgn signum",
    "max": "maximum fmax pmax",
    "min": "minimum fmin pmin",
    "sigmoid": "expit logistic logisticsigmoid plogis",
    "radians": "deg2rad",
    "pow": "power float_power",
    "root": "nthroot surd",
    "relu": "ramp",
    "clip": "clamp",
    "silu": "swish",
    "logsigmoid": "log_sigmoid",
}
SPELLINGS = (
    {name: name for name in (*FUNCTIONS, *COMPOSED)}
    | {f"arc{name}": inverse for name, inverse in INVERSES.items()}
    | {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
)
"""In lower case, with the function that each stands for."""
_ABSENT = {
    "it has jumps, and no slope between them.": "floor ceil ceiling round trunc mod fmod rem "
    "lfloor lceil bmod",
    "give only the function to descend.": "plot3d contourplot function findminimum minimize",
    "descent minimises, so give the negative of the function.": "maximize maximise findmaximum",
    "write out the terms.": "sum prod mean dot",
    "write it out, as in sqrt(x^2 + y^2).": "norm lVert Vert",
    "build cases from max, min, abs or sign.": "where piecewise ifelse leaky_relu elu",
    "atan(y/x) is the same where x > 0.": "atan2 arctan2",
    "write sin(x)/x, or sin(πx)/(πx) for NumPy's.": "sinc",
    "it cannot be built from the functions that are.": "erf erfc erfinv gammaln loggamma digamma "
    "factorial binom binomial besselj lambertw gelu int",
}
MISSING = {name.lower(): why for why, names in _ABSENT.items() for name in names.split()}
BY_NODE = {function.node: function for function in FUNCTIONS.values()}

KINKED = (absolute, sign, maximum, minimum)
LOGARITHMS = (sympy.log, log2, log10, log1p, sympy.atanh)
"""Their derivatives have values where they themselves have none."""


def nearest_function(word: str) -> str | None:
    return nearest(word, [*FUNCTIONS, *COMPOSED, "log"], cutoff=0.65)


def missing(word: str) -> str:
    """What to say of a function that is not on the list."""
    if why := MISSING.get(word.lstrip("\\").lower()):
        return f'"{word}" is not available: {why}'
    near = nearest_function(word)
    return f'"{word[:40]}" is not a known function.' + (f' Did you mean "{near}"?' if near else "")
