"""A surface from a formula."""

from collections.abc import Mapping

import numpy as np

from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.derivatives import differentiate
from descent_lab.surfaces.formula.parser import Formula
from descent_lab.surfaces.framing import propose_start, propose_view
from descent_lab.surfaces.stationary.formula_prover import FormulaProver
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View


def formula_surface(
    formula: Formula,
    values: Mapping[str, float],
    title: str = "Your formula",
    view: View | None = None,
    start: tuple[float, float] | None = None,
) -> Surface:
    numbers = [values[name] for name in formula.letters]
    prover = FormulaProver(formula, numbers, compile_formula(formula)(*map(np.float64, numbers)))
    view = view or propose_view(prover)
    return Surface(
        prover,
        view,
        start or propose_start(prover.functions, view),
        title=title,
        latex=formula.definition,
        cost=formula.operations + 1,
        is_smooth=differentiate(formula.expression).is_smooth,
        axes=formula.variables,
    )
