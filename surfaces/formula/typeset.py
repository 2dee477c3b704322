"""The gradient and Hessian written out in LaTeX, when they are short enough to read."""

from functools import lru_cache
from typing import Any

import sympy

from descent_lab.surfaces.formula.derivatives import Program, X, Y, differentiate
from descent_lab.surfaces.formula.functions import BY_NODE
from descent_lab.surfaces.formula.names import latex_of
from descent_lab.surfaces.formula.parser import Formula

MOST_NODES = 160
MOST_LATEX = 1200
MOST_OPERATIONS = 60


class _TooLong(Exception):
    pass


class _Expander:
    """Puts the intermediates back. Calls become opaque symbols, so SymPy only collects terms."""

    def __init__(self, program: Program, names: dict[Any, str]) -> None:
        self.steps, self.names = program.steps, names
        self.expanded: dict[Any, Any] = {}
        self.opaque: dict[str, Any] = {}

    def latex(self, expression: Any) -> str:
        names = self.names | {symbol: latex for latex, symbol in self.opaque.items()}
        latex = str(sympy.latex(expression, symbol_names=names, parenthesize_super=True))
        if len(latex) > MOST_LATEX:
            raise _TooLong
        return latex

    def expand(self, node: Any) -> Any:
        if node not in self.expanded:
            expanded = self._expand(node)
            parts = list(sympy.preorder_traversal(expanded))
            sizes = (max(abs(part.p), part.q) for part in parts if part.is_Rational)
            floats = (abs(part) for part in parts if part.is_Float)
            if (
                len(parts) > MOST_NODES
                or any(n > 1e12 for n in sizes)
                or any(n > 1e200 for n in floats)
            ):
                raise _TooLong
            self.expanded[node] = expanded
        return self.expanded[node]

    def _expand(self, node: Any) -> Any:
        if node in self.steps:
            return self.expand(self.steps[node])
        if node.is_Float and float(node).is_integer() and abs(node) <= 1e6:
            return sympy.Integer(int(node))
        if node.is_Atom:
            return node
        arguments = [self.expand(argument) for argument in node.args]
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Rational):
            return node.func(*arguments)
        if node.is_Pow:
            latex = self.latex(sympy.Pow(*arguments, evaluate=False))
        else:
            latex = BY_NODE[node.func].latex.replace("#", ", ".join(map(self.latex, arguments)))
        return self.opaque.setdefault(latex, sympy.Symbol(f"~{len(self.opaque):03}"))

    def matrix(self, *rows: tuple[Any, ...]) -> str | None:
        try:
            lines = [" & ".join(self.latex(self.expand(entry)) for entry in row) for row in rows]
        except _TooLong:
            return None
        return r"\begin{pmatrix}" + r" \\ ".join(lines) + r"\end{pmatrix}"


@lru_cache(maxsize=128)
def derivatives_latex(formula: Formula) -> tuple[str | None, str | None]:
    if formula.operations > MOST_OPERATIONS:
        return None, None
    program = differentiate(formula.expression)
    named = zip((X, Y, *formula.symbols), (*formula.variables, *formula.letters), strict=True)
    names = {symbol: latex_of(name) for symbol, name in named if name != symbol.name}
    expander, (_, (gx, gy), (xx, xy, yy)) = _Expander(program, names), program.result
    return expander.matrix((gx,), (gy,)), expander.matrix((xx, xy), (xy, yy))
