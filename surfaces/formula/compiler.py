"""Turns a program of derivatives into NumPy functions.

The source that is run holds only names made here, numbers, and the allowed functions. Whatever
does not depend on x or y is computed once, when the parameters are bound.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import sympy

from descent_lab.surfaces.formula.derivatives import Program, X, Y, differentiate
from descent_lab.surfaces.formula.functions import BY_NODE
from descent_lab.surfaces.formula.parser import Formula

_NAMESPACE = {node.__name__: function.compute for node, function in BY_NODE.items()}


class Functions(NamedTuple):
    """Each takes x and y of one shape, as NumPy floats or arrays, and returns that shape."""

    value: Callable[[Any, Any], Any]
    gradient: Callable[[Any, Any], tuple[Any, Any]]
    value_and_gradient: Callable[[Any, Any], tuple[Any, Any, Any]]
    hessian: Callable[[Any, Any], tuple[Any, Any, Any]]


def _factored(total: Any) -> tuple[Any, ...]:
    """A sum as factors, so that what all its terms share is multiplied in once."""
    sizes, rests = zip(*(term.as_coeff_Mul() for term in total.args), strict=True)
    names = set.intersection(*({f for f in sympy.Mul.make_args(r) if f.is_Symbol} for r in rests))
    size = min(map(abs, sizes))
    shared = sympy.Mul(size if all((other / size).is_Integer for other in sizes) else 1, *names)
    if shared == 1:
        return (total,)
    return *sympy.Mul.make_args(shared), sympy.Add(*(term / shared for term in total.args))


class _Writer:
    def __init__(self, program: Program, parameters: tuple[Any, ...]) -> None:
        self.program = program
        self.names = {symbol: f"p{i}" for i, symbol in enumerate(parameters)}
        self.reads = {symbol: step.free_symbols for symbol, step in program.steps.items()}
        self.once: dict[str, str] = {}
        self.varying = {X, Y}
        self.lines: dict[Any, str] = {}
        self.written: dict[Any, str] = {}
        for symbol, expression in program.steps.items():
            if self.reads[symbol] & self.varying:
                self.varying.add(symbol)
                self.lines[symbol] = f"{symbol.name} = {self.code(expression)}"
            else:
                self.names[symbol] = self.constant(self.code(expression))

    def constant(self, code: str) -> str:
        return self.once.setdefault(code, f"c{len(self.once)}")

    def code(self, node: Any) -> str:
        if node.is_Symbol:
            return self.names.get(node) or str(node.name)
        if node not in self.written:
            self.written[node] = self._new_code(node)
        return self.written[node]

    def _new_code(self, node: Any) -> str:
        if node.is_Atom:
            return self.constant(f"float64({float(node)!r})")
        if node.is_Add and len(factors := _factored(node)) > 1:
            return self._product(factors)
        if node.is_Add:
            terms = sorted(node.args, key=self._is_negative)
            rest = (
                f" - {self.code(-t)}" if self._is_negative(t) else f" + {self.code(t)}"
                for t in terms[1:]
            )
            return f"({self.code(terms[0])}{''.join(rest)})"
        if node.is_Mul or self._is_reciprocal(node):
            return self._product(sympy.Mul.make_args(node))
        if node.is_Pow and node.exp in (2, 3, 4) and node.base.is_Symbol:
            return f"({'*'.join([self.code(node.base)] * int(node.exp))})"
        if node.is_Pow and node.exp == sympy.S.Half:
            return f"sqrt({self.code(node.base)})"
        name = "power" if node.is_Pow else node.func.__name__
        return f"{name}({', '.join(map(self.code, node.args))})"

    @staticmethod
    def _is_negative(term: Any) -> bool:
        return bool(term.as_coeff_Mul()[0] < 0)

    @staticmethod
    def _is_reciprocal(node: Any) -> bool:
        return bool(node.is_Pow and node.exp.is_Rational and node.exp < 0)

    def _product(self, factors: tuple[Any, ...]) -> str:
        fixed = tuple(factor for factor in factors if not factor.free_symbols & self.varying)
        above = []
        if 1 < len(fixed) < len(factors):
            above, factors = (
                [self.constant(self._product(fixed))],
                tuple(f for f in factors if f not in fixed),
            )
        above += [self.code(factor) for factor in factors if not self._is_reciprocal(factor)]
        below = [f"/{self.code(f.base**-f.exp)}" for f in factors if self._is_reciprocal(f)]
        return f"({'*'.join(above) or '1'}{''.join(below)})"

    def function(self, name: str, outputs: tuple[Any, ...]) -> str:
        # Adding 0 * something lends its shape to a constant, and its holes to a derivative.
        holes = [log for log in self.program.logarithms if log in self.varying]
        results = []
        for output in outputs:
            lenders = holes or ([] if output.free_symbols & self.varying else [X])
            results.append(
                self.code(output) + "".join(f" + 0.0*{lender.name}" for lender in lenders)
            )
        needed = set(holes).union(*(output.free_symbols for output in outputs))
        for symbol in reversed(self.lines):
            if symbol in needed:
                needed |= self.reads[symbol]
        body = [line for symbol, line in self.lines.items() if symbol in needed]
        return "\n        ".join(
            [f"    def {name}(x, y):", *body, f"return {', '.join(results)}\n"]
        )


@lru_cache(maxsize=128)
def compile_formula(formula: Formula) -> Callable[..., Functions]:
    """Gives `bind`, which takes a value for each of the formula's letters."""
    program = differentiate(formula.expression)
    writer, (value, gradient, hessian) = _Writer(program, formula.symbols), program.result
    outputs = (value,), gradient, (value, *gradient), hessian
    functions = "".join(map(writer.function, Functions._fields, outputs))
    source = (
        f"def bind({', '.join(f'p{i}' for i in range(len(formula.letters)))}):\n"
        + "".join(f"    {name} = {code}\n" for code, name in writer.once.items())
        + f"{functions}    return Functions({', '.join(Functions._fields)})\n"
    )
    namespace: dict[str, Any] = _NAMESPACE | {"float64": np.float64, "power": np.power}
    namespace |= {"Functions": Functions, "__builtins__": {}}
    exec(source, namespace)
    bind: Callable[..., Functions] = np.errstate(all="ignore")(namespace["bind"])
    return bind
