"""Builds SymPy nodes, and LaTeX as typed, from the grammar's rules.

No node is evaluated: SymPy would work out 10^10^10 to the last digit. Constant parts are computed
in floating point instead, only to refuse those that are too large or have no value.
"""

import operator
import unicodedata
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import sympy
from lark import Token, Transformer, v_args

from surfaces.formula.functions import FUNCTIONS
from surfaces.formula.words import Refusal

LARGEST_CONSTANT = 1e100
MOST_DEPTH = 40
MOST_OPERATIONS = 200
LARGEST_EXACT_EXPONENT = 64


class Node(NamedTuple):
    expression: Any
    latex: str
    token: Token
    constant: float | None = None
    depth: int = 0
    operations: int = 0
    bare: str | None = None
    """The LaTeX without its outer brackets, if it has them."""

    @property
    def inner(self) -> str:
        return self.bare or self.latex


def _combine(
    expression: Any, latex: str, token: Token, compute: Callable[..., Any], *operands: Node
) -> Node:
    constant = None
    if all(operand.constant is not None for operand in operands):
        with np.errstate(all="ignore"):
            constant = float(compute(*(np.float64(operand.constant) for operand in operands)))
        _check_constant(constant, token)
    # A long sum or product is wide, not deep.
    widens = isinstance(expression, sympy.Add | sympy.Mul)
    depth = max(
        operand.depth + (not (widens and operand.expression.func is expression.func))
        for operand in operands
    )
    operations = sum(operand.operations for operand in operands) + max(len(operands) - 1, 1)
    if depth > MOST_DEPTH:
        raise Refusal(f"operations nest more than {MOST_DEPTH} deep.", token)
    if operations > MOST_OPERATIONS:
        raise Refusal(f"the formula has more than {MOST_OPERATIONS} operations.", token)
    return Node(expression, latex, token, constant, depth, operations)


def _check_constant(value: float, token: Token) -> None:
    if np.isnan(value):
        raise Refusal("this has no real value.", token)
    if abs(value) > LARGEST_CONSTANT:
        raise Refusal("this number is too large: constants go up to 1e100.", token)


def _join(kind: Any, *terms: Any) -> Any:
    return kind(*(part for term in terms for part in kind.make_args(term)), evaluate=False)


def _letter_latex(letter: str) -> str:
    if letter.isascii():
        return letter
    name = unicodedata.name(letter).split()[-1].lower()
    return {"lamda": r"\lambda ", "omicron": "o"}.get(name, f"\\{name} ")


@v_args(inline=True)
class Builder(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        value = float(token)
        _check_constant(value, token)
        mantissa, _, exponent = token.lower().partition("e")
        latex = rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
        if exponent:
            return Node(sympy.Float(value), rf"\left({latex}\right)", token, value, bare=latex)
        return Node(sympy.Float(value), latex, token, value)

    def letter(self, token: Token) -> Node:
        if token in ("e", "π"):
            constant = sympy.E if token == "e" else sympy.pi
            return Node(constant, _letter_latex(token), token, float(constant))
        return Node(sympy.Symbol(str(token)), _letter_latex(token), token)

    def group(self, opening: Token, inner: Node, closing: Token) -> Node:
        is_tall = r"\frac" in inner.inner
        latex = rf"\left({inner.inner}\right)" if is_tall else f"({inner.inner})"
        return inner._replace(latex=latex, bare=inner.inner)

    def add(self, left: Node, token: Token, right: Node) -> Node:
        total = _join(sympy.Add, left.expression, right.expression)
        return _combine(total, f"{left.latex} + {right.latex}", token, operator.add, left, right)

    def subtract(self, left: Node, token: Token, right: Node) -> Node:
        total = _join(
            sympy.Add, left.expression, _join(sympy.Mul, sympy.S.NegativeOne, right.expression)
        )
        return _combine(total, f"{left.latex} - {right.latex}", token, operator.sub, left, right)

    def negate(self, token: Token, operand: Node) -> Node:
        negative = _join(sympy.Mul, sympy.S.NegativeOne, operand.expression)
        return _combine(negative, f"-{operand.latex}", token, operator.neg, operand)

    def affirm(self, token: Token, operand: Node) -> Node:
        return operand

    def multiply(self, left: Node, token: Token, right: Node, sign: str = r" \cdot ") -> Node:
        product = _join(sympy.Mul, left.expression, right.expression)
        return _combine(product, left.latex + sign + right.latex, token, operator.mul, left, right)

    def juxtapose(self, left: Node, right: Node) -> Node:
        return self.multiply(left, right.token, right, " ")

    def divide(self, left: Node, token: Token, right: Node) -> Node:
        if right.constant == 0:
            raise Refusal("this divides by zero.", token)
        ratio = _join(sympy.Mul, left.expression, sympy.Pow(right.expression, -1, evaluate=False))
        latex = rf"\frac{{{left.inner}}}{{{right.inner}}}"
        return _combine(ratio, latex, token, operator.truediv, left, right)

    def power(self, base: Node, token: Token, exponent: Node) -> Node:
        n = exponent.constant
        if base.expression is sympy.E:
            return self._apply("exp", token, exponent)
        exact = n is not None and abs(n) <= LARGEST_EXACT_EXPONENT and (2 * n).is_integer()
        raised_to = sympy.Rational(n) if exact else exponent.expression
        power = sympy.Pow(base.expression, raised_to, evaluate=False)
        latex = (base.latex if base.bare else f"{{{base.latex}}}") + f"^{{{exponent.inner}}}"
        return _combine(power, latex, token, np.power, base, exponent)

    def superscript(self, base: Node, token: Token) -> Node:
        digits = unicodedata.normalize("NFKC", token).replace("−", "-")
        return self.power(base, token, self.number(token.update(value=digits)))

    def degrees(self, angle: Node, token: Token) -> Node:
        radians = _join(sympy.Mul, angle.expression, sympy.pi, sympy.Rational(1, 180))
        return _combine(radians, rf"{{{angle.latex}}}^{{\circ}}", token, np.radians, angle)

    def bars(self, opening: Token, inner: Node, closing: Token) -> Node:
        return self._apply("abs", opening, inner)

    def root(self, token: Token, operand: Node) -> Node:
        return self._apply("sqrt", token, operand)

    def function(self, name: Token, *raised: Token | None) -> tuple[Token, Token | None]:
        if raised[-1] is not None and raised[-1].startswith("⁻"):
            raise Refusal("write an inverse by name, as in asin(x), or divide.", raised[-1])
        return name, raised[-1]

    def bare_call(self, function: tuple[Token, Token | None], *arguments: Node) -> Node:
        name, exponent = function
        if name in ("max", "min") and len(arguments) < 2:
            raise Refusal(f"{name} needs two or more arguments, as in {name}(x, 0).", name)
        if name not in ("max", "min") and len(arguments) > 1:
            raise Refusal(f"{name} takes one argument. Decimals are written with a point.", name)
        applied = self._apply(name, name, *arguments)
        return applied if exponent is None else self.superscript(applied, exponent)

    def call(self, function: tuple[Token, Token | None], *items: Any) -> Node:
        return self.bare_call(function, *(item for item in items if isinstance(item, Node)))

    def _apply(self, name: str, token: Token, *arguments: Node) -> Node:
        node, compute, template = FUNCTIONS[name]
        latex = template.replace("#", ", ".join(argument.inner for argument in arguments))
        first, *rest = (argument.expression for argument in arguments)
        if not rest:
            return _combine(node(first, evaluate=False), latex, token, compute, *arguments)
        folded = reduce(lambda a, b: node(a, b, evaluate=False), rest, first)
        return _combine(folded, latex, token, lambda *values: reduce(compute, values), *arguments)
