"""Steepest descent: the negative gradient, with a line search."""

from descent_lab.optimizers.arrays import Vector
from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.searching import searching_method
from descent_lab.optimizers.rules import Variables


def direction(g: Vector) -> Variables:
    d = -g
    return locals()


STEEPEST_DESCENT = searching_method(
    direction,
    line_search="exact",
    name="steepest_descent",
    title="Steepest descent",
    family=Family.SEARCH,
    summary="Goes straight downhill as far as a line search says.",
    equations=(r"d = \part1{-g}",),
    paper="Nocedal and Wright (2006), Numerical Optimization, section 3.3",
    pytorch="Not in PyTorch.",
    parts=(Term("gradient", r"-\alpha g", "downhill step", lambda step: step.alpha * step.d),),
)
