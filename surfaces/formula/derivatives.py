"""Exact first and second derivatives as a straight-line program.

SymPy differentiates each operation on its own, and the chain rule joins the results through named
intermediate values. The program grows in step with the formula, where expanded derivatives of
nested functions would explode, and SymPy never gets to compute with a user's numbers.
"""

from dataclasses import dataclass, field
from functools import cache, lru_cache, reduce
from itertools import product
from typing import Any, NamedTuple

import sympy

from descent_lab.surfaces.formula.functions import KINKED, LOGARITHMS

X, Y = sympy.symbols("x y")
_SLOTS = sympy.symbols("slot:2")
_ZERO, _ONE = sympy.S.Zero, sympy.S.One
_PAIRS = ((0, 0), (0, 1), (1, 1))


class Jet(NamedTuple):
    value: Any
    gradient: tuple[Any, ...] = (_ZERO, _ZERO)
    hessian: tuple[Any, ...] = (_ZERO, _ZERO, _ZERO)


@dataclass
class Program:
    result: Jet = field(init=False)
    steps: dict[Any, Any] = field(default_factory=dict)
    """Each intermediate's symbol and definition, in the order of computing."""
    logarithms: list[Any] = field(default_factory=list)
    is_smooth: bool = True


@cache
def _partials(operation: Any, varying: tuple[int, ...]) -> tuple[dict[Any, Any], dict[Any, Any]]:
    first = {i: sympy.powsimp(operation.diff(_SLOTS[i])) for i in varying}
    second = {(i, j): sympy.powsimp(first[i].diff(_SLOTS[j])) for i, j in product(varying, varying)}
    return first, second


class _Differentiator:
    def __init__(self) -> None:
        self.program = Program()
        self.names: dict[Any, Any] = {}
        self.jets = {X: Jet(X, (_ONE, _ZERO)), Y: Jet(Y, (_ZERO, _ONE))}

    def name(self, expression: Any) -> Any:
        if expression.is_Symbol:
            return expression
        if expression not in self.names:
            self.names[expression] = sympy.Symbol(f"t{len(self.names)}")
            self.program.steps[self.names[expression]] = expression
        return self.names[expression]

    def shorten(self, expression: Any) -> Any:
        """Short products stay inline, where their signs and coefficients merge for free."""
        factors = sympy.Mul.make_args(expression)
        is_short = len(factors) <= 4 and all(
            f.is_Atom or (f.is_Pow and f.exp == 2) for f in factors
        )
        return expression if is_short else self.name(expression)

    def jet(self, node: Any) -> Jet:
        if node not in self.jets:
            self.jets[node] = self._new_jet(node)
        return self.jets[node]

    def _new_jet(self, node: Any) -> Jet:
        if node.is_Atom:
            return Jet(node if node is sympy.S.NegativeOne else self.name(node))
        if node.is_Pow and node.exp.is_Rational:
            return self._chain(_SLOTS[0] ** node.exp, self.jet(node.base))
        operands = [self.jet(argument) for argument in node.args]
        if node.is_Add:
            flat = ((jet.value, *jet.gradient, *jet.hessian) for jet in operands)
            value, *sums = (self.shorten(sympy.Add(*terms)) for terms in zip(*flat, strict=True))
            return Jet(value, tuple(sums[:2]), tuple(sums[2:]))
        if node.is_Mul:
            return reduce(lambda a, b: self._chain(_SLOTS[0] * _SLOTS[1], a, b), operands)
        jet = self._chain(node.func(*_SLOTS[: len(operands)]), *operands)
        self.program.is_smooth &= node.func not in KINKED
        if node.func in LOGARITHMS:
            self.program.logarithms.append(jet.value)
        return jet

    def _chain(self, operation: Any, *operands: Jet) -> Jet:
        values = (jet.value if operation.is_Mul else self.name(jet.value) for jet in operands)
        slots = dict(zip(_SLOTS, values, strict=False))
        value = self.shorten(operation.xreplace(slots))
        known = slots | {operation: value}
        varying = tuple(i for i, jet in enumerate(operands) if jet.gradient != (_ZERO, _ZERO))
        first, second = (
            {key: self.shorten(partial.xreplace(known)) for key, partial in partials.items()}
            for partials in _partials(operation, varying)
        )
        slopes = [jet.gradient for jet in operands]
        gradient = (sympy.Add(*(first[i] * slopes[i][a] for i in first)) for a in (0, 1))
        hessian = (
            sympy.Add(
                *(first[i] * operands[i].hessian[entry] for i in first),
                *(second[i, j] * slopes[i][a] * slopes[j][b] for i, j in second),
            )
            for entry, (a, b) in enumerate(_PAIRS)
        )
        return Jet(value, tuple(map(self.shorten, gradient)), tuple(map(self.shorten, hessian)))


@lru_cache(maxsize=128)
def differentiate(expression: Any) -> Program:
    differentiator = _Differentiator()
    differentiator.program.result = differentiator.jet(expression)
    return differentiator.program
