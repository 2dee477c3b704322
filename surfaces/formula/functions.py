"""The functions that a formula may call: the allowed list."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import sympy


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


class Function(NamedTuple):
    node: Any
    compute: Callable[..., Any]
    latex: str
    """With `#` where the arguments go."""


def _named(latex: str) -> str:
    return latex + r"\left(#\right)"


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
    "exp": Function(sympy.exp, np.exp, "e^{#}"),
    "ln": Function(sympy.log, np.log, _named(r"\ln")),
    "log2": Function(log2, np.log2, _named(r"\log_{2}")),
    "log10": Function(log10, np.log10, _named(r"\log_{10}")),
    "sqrt": Function(sympy.sqrt, np.sqrt, r"\sqrt{#}"),
    "cbrt": Function(cbrt, np.cbrt, r"\sqrt[3]{#}"),
    "abs": Function(absolute, np.abs, r"\left|#\right|"),
    "sign": Function(sign, np.sign, _named(r"\operatorname{sign}")),
    "max": Function(maximum, np.maximum, _named(r"\max")),
    "min": Function(minimum, np.minimum, _named(r"\min")),
    "sigmoid": Function(
        sigmoid, lambda u: 1 / (1 + np.exp(np.minimum(-u, 709))), _named(r"\sigma")
    ),
    "softplus": Function(
        softplus, lambda u: np.logaddexp(0, u), _named(r"\operatorname{softplus}")
    ),
}
ALIASES = {"log": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign"}
BY_NODE = {function.node: function for function in FUNCTIONS.values()}

KINKED = (absolute, sign, maximum, minimum)
LOGARITHMS = (sympy.log, log2, log10)
"""Their derivatives have values where they themselves have none."""
