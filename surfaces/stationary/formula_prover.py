"""Everything that can be proved about a formula with its parameters bound."""

from functools import lru_cache

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats, Kinds
from descent_lab.surfaces.findings import found_once
from descent_lab.surfaces.formula.compiler import Functions
from descent_lab.surfaces.formula.parser import Formula
from descent_lab.surfaces.stationary import regular
from descent_lab.surfaces.stationary.bounds import Bounds, Boxes
from descent_lab.surfaces.stationary.census import NEAR, Census, Details, Point
from descent_lab.surfaces.stationary.details import describe
from descent_lab.surfaces.stationary.precise import Precise
from descent_lab.surfaces.stationary.scope import Scope
from descent_lab.surfaces.stationary.survey import take_census
from descent_lab.surfaces.stationary.tape import GRADIENT, VALUE, tape_of
from descent_lab.surfaces.view import View

OVERFLOW = 700
"""Near this argument, an exponential leaves the range of doubles."""


class FormulaProver:
    def __init__(self, formula: Formula, values: list[float], functions: Functions) -> None:
        self.functions = functions
        self.parameters = dict(zip(formula.symbols, values, strict=True))
        self.precise = Precise(tape_of(formula.expression), self.parameters)
        self.bounds = Bounds(self.precise)
        self.census = lru_cache(maxsize=8)(self._census)
        self._surveyed: Census | None = None

    def _scope(self, view: View) -> Scope:
        return Scope(self.functions, self.bounds, self.precise, np.array(view.size)[:, None])

    def _take_census(self, view: View, beyond: View | None = None) -> Census:
        question = self.precise.tape, self.parameters, [*map(float, view + (beyond or ()))]
        return found_once(question, lambda: take_census(self._scope(view), view, beyond))

    def _census(self, view: View) -> Census:
        if self._surveyed and (part := self._surveyed.part(view)):
            return part
        return self._take_census(view)

    def survey(self, view: View) -> Census:
        """The first census, from which that of a view inside it is cut if nothing is lost."""
        self._surveyed = self._take_census(view)
        return self._surveyed

    def glance(self, view: View, beyond: View) -> Census:
        """A quick census, which may leave out what lies inside `beyond`."""
        return self._take_census(view, beyond)

    def prove_beside(self, x: Floats, y: Floats, view: View) -> tuple[Floats, Kinds]:
        boxes, kinds = regular.prove_beside(np.array([x, y]), self._scope(view), NEAR)
        return boxes.centre, kinds

    def describe(self, points: list[Point]) -> list[Details]:
        return describe(points, self.bounds, self.precise, self.parameters)

    def rounding(self, x: Floats, y: Floats, blur: Floats | float = 0) -> Floats:
        return self.bounds.enclose(Boxes.around([x, y], blur), VALUE)[0][0].width

    def precise_value(self, x: float, y: float) -> float:
        return float(self.precise.at((x, y), VALUE)[0])

    def overflows(self, x: Floats, y: Floats) -> Flags:
        _, notes = self.bounds.enclose(Boxes.around([x, y], 0), GRADIENT)
        exists = ~notes.in_hole & (~notes.at_edge | (notes.exponent > OVERFLOW))
        return np.asarray(exists & np.isfinite(x) & np.isfinite(y))
