"""Opens a formula that the first release saved, when every letter but x and y was a slider."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from descent_lab.surfaces.errors import FormulaError
from descent_lab.surfaces.formula.derivatives import X, Y
from descent_lab.surfaces.formula.functions import BY_NODE
from descent_lab.surfaces.formula.parser import Formula, parse

# Spellings that it took for products, though nobody can have meant them so.
_MISREAD = re.compile(
    r"log1p|exp(?:2|10)\s*+[(\[{]|log(?:2|10)\s*+[\[{]|(?:sqrt|√)\s*+\["
    r"|[lt]g|cotan|ar(?:sin|cos|tan)h|[^\W\d][(\[]++\s*+\d++\s*+[)\]]",
    re.IGNORECASE,
)


class Reopened(NamedTuple):
    text: str
    formula: Formula
    stale: frozenset[str] = frozenset()
    """Sliders that only the misreading made."""
    may_differ: bool = False


def reopen(text: str, params: Mapping[str, Any]) -> Reopened:
    """The same function, in text that raises no question, unless the text was plainly misread."""
    sliders = tuple(params)
    if not _MISREAD.search(text[:2000]):
        return Reopened(*_spelled_out(text, (), sliders))
    with suppress(FormulaError):
        mended, meant = _spelled_out(text, (), ())
        stale = _stale(sliders, meant)
        is_untouched = all(params[name] == 1 for name in stale)
        if is_untouched and {*meant.letters} <= {*sliders} and stale.isdisjoint(meant.variables):
            return Reopened(mended, meant, stale, may_differ=True)
    mended, formula = _spelled_out(text, (), sliders)
    if not {*formula.letters} <= {*sliders}:
        with suppress(FormulaError):
            mended, formula = _spelled_out(text, ("x", "y"), sliders)
    return Reopened(mended, formula, _stale(sliders, formula), may_differ=True)


def _stale(sliders: tuple[str, ...], formula: Formula) -> frozenset[str]:
    return frozenset(name for name in sliders if len(name) == 1 and name not in formula.letters)


def _spelled_out(
    text: str, variables: tuple[str, ...], sliders: tuple[str, ...]
) -> tuple[str, Formula]:
    """Answers each question with the reading of the grammar alone, which was that release's."""
    while True:
        try:
            return text, parse(text, variables, sliders)
        except FormulaError as question:
            if question.literal in (None, text):
                raise
            text = question.literal or text


@np.errstate(all="ignore")
def has_value(formula: Formula, params: Mapping[str, float], point: tuple[float, float]) -> bool:
    """Without compiling, which takes too long for the server's own process."""
    numbers = (*point, *(params[name] for name in formula.letters))
    values = dict(zip((X, Y, *formula.symbols), numbers, strict=True))

    def value(node: Any) -> Any:
        if node.is_Atom:
            return np.float64(values.get(node, node))
        operands = [value(operand) for operand in node.args]
        if node.is_Add or node.is_Mul:
            return np.sum(operands) if node.is_Add else np.prod(operands)
        return (np.power if node.is_Pow else BY_NODE[node.func].compute)(*operands)

    return bool(np.isfinite(value(formula.expression)))
