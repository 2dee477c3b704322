"""Builds SymPy nodes, and LaTeX as typed, from the grammar's rules.

No node is evaluated: SymPy would work out 10^10^10 to the last digit. Constant parts are computed
in floating point instead, only to refuse those that are too large or have no value.
"""

import operator
from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
import sympy
from lark import Token, Tree

from descent_lab.surfaces.formula.functions import COMPOSED, FUNCTIONS, INVERSES, SPELLINGS
from descent_lab.surfaces.formula.lexer import lex
from descent_lab.surfaces.formula.limits import (
    LARGEST_CONSTANT,
    MOST_DEPTH,
    MOST_OPERATIONS,
    too_many_operations,
)
from descent_lab.surfaces.formula.names import latex_of
from descent_lab.surfaces.formula.refusal import Refusal, start
from descent_lab.surfaces.formula.syntax import COMMA_PROBLEM, Syntax, names_in, tree_of
from descent_lab.surfaces.formula.words import split_words

LARGEST_EXACT_EXPONENT = 64
_SHOWN_AS_DEFINED = ("pow", "square", "exp2", "exp10", "root", "hypot", "sind", "cosd", "tand")


class Node(NamedTuple):
    expression: Any
    latex: str
    token: Token
    constant: float | None = None
    depth: int = 0
    operations: int = 0
    bare: str | None = None
    """The LaTeX without its outer brackets, if it has them."""
    is_closed: bool = False
    """Whether the LaTeX reads as one factor without brackets."""

    @property
    def inner(self) -> str:
        return self.bare or self.latex

    @property
    def bracketed(self) -> "Node":
        is_tall = r"\frac" in self.inner
        latex = rf"\left({self.inner}\right)" if is_tall else f"({self.inner})"
        return self._replace(latex=latex, bare=self.inner, is_closed=True)

    @property
    def closed(self) -> "Node":
        return self if self.is_closed else self.bracketed


class _List(NamedTuple):
    """Bracketed values with commas between them, which only a function can take."""

    items: tuple[Node, ...]
    comma: Token
    opening: Token


class _Function(NamedTuple):
    name: Token
    base: Node | None
    exponent: Node | None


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
        raise Refusal(f"operations nest more than {MOST_DEPTH} deep.", start(token))
    if operations > MOST_OPERATIONS:
        raise too_many_operations(token)
    return Node(expression, latex, token, constant, depth, operations)


def _check_constant(value: float, token: Token) -> None:
    if np.isnan(value):
        raise Refusal("this has no real value.", start(token))
    if abs(value) > LARGEST_CONSTANT:
        raise Refusal("this number is too large: constants go up to 1e100.", start(token))


def _join(kind: Any, *terms: Any) -> Any:
    return kind(*(part for term in terms for part in kind.make_args(term)), evaluate=False)


def symbol_node(name: str, symbol: Any) -> Node:
    return Node(symbol, latex_of(name), Token("NAME", name, 0), is_closed=True)


def build(tree: Syntax, meanings: Mapping[str, Node]) -> Node:
    """`meanings` has every name but the constants."""
    # Lark's transformers recurse, or take twice as long.
    parts, waiting = [], [tree]
    while waiting:
        parts.append(waiting.pop())
        waiting += (child for child in parts[-1].children if isinstance(child, Tree))
    builder = _Builder(meanings)
    built: dict[int, Any] = {}
    for part in reversed(parts):
        operands = (built.get(id(child), child) for child in part.children)
        if part.data not in ("group", "call"):
            operands = (_single(operand) for operand in operands)
        built[id(part)] = getattr(builder, part.data)(*operands)
    node: Node = _single(built[id(tree)])
    return node


def _single(value: Any) -> Any:
    if isinstance(value, _List):
        raise Refusal(COMMA_PROBLEM, start(value.comma))
    return value


@cache
def _definition(name: str) -> Syntax:
    text, arguments = COMPOSED[name], frozenset("uvw")
    return tree_of(split_words(list(lex(text, 0, len(text), arguments)), arguments), len(text))


class _Builder:
    """A method for each rule of the grammar."""

    def __init__(self, meanings: Mapping[str, Node]) -> None:
        self.meanings = meanings

    def number(self, token: Token) -> Node:
        value = float(token)
        _check_constant(value, token)
        mantissa, _, exponent = token.lower().partition("e")
        node = Node(sympy.Float(value), mantissa, token, value, is_closed=True)
        if not exponent:
            return node
        latex = rf"{mantissa} \times 10^{{{int(exponent)}}}"
        return node._replace(latex=rf"\left({latex}\right)", bare=latex)

    def name(self, token: Token) -> Node:
        if token in self.meanings:
            return self.meanings[token]._replace(token=token)
        constant = sympy.E if token == "e" else sympy.pi
        return Node(constant, latex_of(token), token, float(constant), is_closed=True)

    def group(self, opening: Token, inner: Node | _List, *rest: Any) -> Node | _List:
        if len(rest) > 1:
            return _List(tuple(map(_single, (inner, *rest[1::2]))), rest[0], opening)
        if isinstance(inner, _List):
            return inner
        # TeX does not print braces.
        return inner.closed if opening == "{" else inner.bracketed

    def superscript(self, opening: Token, inner: Node, closing: Token) -> Node:
        is_signed_number = inner.constant is not None and inner.latex.lstrip("-").isdigit()
        if is_signed_number:
            return self.number(opening.update(value=inner.latex))
        return inner._replace(token=opening)

    degree = superscript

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
        is_word = left.latex.endswith("}") and r"\text" in left.latex[-40:]
        needs_dot = is_word or right.latex.lstrip("{").startswith((*"0123456789.", r"\text"))
        return self.multiply(left, right.token, right, r" \cdot " if needs_dot else " ")

    extend = juxtapose

    def divide(self, left: Node, token: Token, right: Node) -> Node:
        if right.constant == 0:
            raise Refusal("this divides by zero.", start(token))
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
        if not base.bare and base.latex.startswith((r"\frac", "e^", "{", "(")):
            base = base.bracketed
        is_whole = base.bare or (base.expression.is_Symbol and base.latex.endswith("}"))
        latex = (base.latex if is_whole else f"{{{base.latex}}}") + f"^{{{exponent.inner}}}"
        return _combine(power, latex, token, np.power, base, exponent)

    def raise_to(self, base: Node, exponent: Node) -> Node:
        return self.power(base, exponent.token, exponent)

    def fraction(self, token: Token, above: Node, below: Node) -> Node:
        return self.divide(above, token, below)._replace(is_closed=True)

    def stacked(self, _: Token, above: Node, token: Token, below: Node, closing: Token) -> Node:
        return self.fraction(token, above, below)

    def degrees(self, angle: Node, token: Token) -> Node:
        radians = _join(sympy.Mul, angle.expression, sympy.pi, sympy.Rational(1, 180))
        return _combine(radians, rf"{{{angle.latex}}}^{{\circ}}", token, np.radians, angle)

    def bars(self, opening: Token, inner: Node, closing: Token) -> Node:
        return self._apply("abs", opening, inner)

    def root(self, token: Token, operand: Node) -> Node:
        degree = self.number(token.update(value=str("√∛∜".index(token) + 2)))
        return self.radical(token, degree, operand)

    def root_of(self, token: Token, _: Token, degree: Node, of: Token, *rest: Any) -> Node:
        return self.radical(token, degree, rest[0])

    def radical(self, token: Token, degree: Node | None, operand: Node) -> Node:
        if degree is None or degree.constant in (2, 3):
            return self._apply(
                "cbrt" if degree and degree.constant == 3 else "sqrt", token, operand
            )
        exponent = self.divide(self.number(token.update(value="1")), token, degree)
        if degree.constant is not None and degree.constant % 2 == 1:
            # An odd root of a negative number is real.
            size = self.power(self._apply("abs", token, operand), token, exponent)
            root = self.multiply(self._apply("sign", token, operand), token, size)
        else:
            root = self.power(operand, token, exponent)
        return root._replace(latex=rf"\sqrt[{degree.inner}]{{{operand.inner}}}", is_closed=True)

    def base(self, under: Token, base: Node) -> Node:
        return base

    positive_exponent = base

    def negative_exponent(self, power: Token, minus: Token, size: Node) -> Node:
        return self.negate(minus, size)

    def function(self, name: Token, base: Node | None, exponent: Node | None) -> _Function:
        return _Function(name, base, exponent)

    def call(self, function: _Function, operand: Node | _List) -> Node:
        token, base, exponent = function
        name = SPELLINGS[token.lower()]
        arguments = operand.items if isinstance(operand, _List) else (operand,)
        if exponent and exponent.constant == -1 and name in INVERSES:
            name, exponent = INVERSES[name], None
        elif exponent and exponent.constant == -1:
            raise Refusal("write an inverse by name, as in exp(x), or divide.", start(token))
        if name == "ln" and base is None and isinstance(operand, _List) and len(arguments) == 2:
            # Mathematica has the base first, and Python and spreadsheets last.
            base, argument = arguments if operand.opening == "[" else arguments[::-1]
            arguments = (argument,)
        _check_count(name, token, len(arguments))
        if base:
            applied = self._logarithm(token, base, *arguments)
        elif name in COMPOSED:
            applied = self._compose(name, token, *arguments)
        else:
            applied = self._apply(name, token, *arguments)
        return self.power(applied, token, exponent) if exponent else applied

    bare_call = call

    def _logarithm(self, token: Token, base: Node, argument: Node) -> Node:
        if name := {2: "log2", 10: "log10", np.e: "ln"}.get(base.constant or 0):
            return self._apply(name, token, argument)
        above, below = (self._apply("ln", token, node) for node in (argument, base))
        latex = rf"\log_{{{base.inner}}}\left({argument.inner}\right)"
        return self.divide(above, token, below)._replace(latex=latex, is_closed=True)

    def _compose(self, name: str, token: Token, *arguments: Node) -> Node:
        meanings = {key: node.closed for key, node in zip("uvw", arguments, strict=False)}
        try:
            node = build(_definition(name), meanings)._replace(token=token)
        except Refusal as refusal:
            raise Refusal(refusal.problem, start(token)) from None
        if name in _SHOWN_AS_DEFINED:
            return node
        listed = ", ".join(argument.inner for argument in arguments)
        latex = rf"\operatorname{{{name}}}\left({listed}\right)"
        return node._replace(latex=latex, bare=None, is_closed=True)

    def _apply(self, name: str, token: Token, *arguments: Node) -> Node:
        node, compute, template = FUNCTIONS[name]
        latex = template.replace("#", ", ".join(argument.inner for argument in arguments))
        first, *rest = (argument.expression for argument in arguments)
        if rest:
            folded = reduce(lambda a, b: node(a, b, evaluate=False), rest, first)
            applied = _combine(folded, latex, token, lambda *v: reduce(compute, v), *arguments)
        else:
            applied = _combine(node(first, evaluate=False), latex, token, compute, *arguments)
        return applied._replace(is_closed=True)


def _check_count(name: str, token: Token, count: int) -> None:
    wanted = len(names_in(_definition(name))) if name in COMPOSED else 1
    if name in ("max", "min"):
        if count < 2:
            raise Refusal(f"{name} needs two or more arguments, as in {name}(x, 0).", start(token))
    elif count != wanted:
        problem = (
            "one argument. Decimals are written with a point.",
            "two arguments.",
            "three arguments.",
        )[wanted - 1]
        raise Refusal(f"{token} takes {problem}", start(token))
