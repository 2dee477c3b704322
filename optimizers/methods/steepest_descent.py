"""Steepest descent: the negative gradient, with a line search."""

from optimizers.declaration import Family, Term
from optimizers.oracle import Oracle
from optimizers.rows import Vector
from optimizers.rules import Explain, Settings, State
from optimizers.searching import Direction, searching_method


def propose(
    p: Vector, g: Vector, memory: State, s: Settings, oracle: Oracle
) -> tuple[Vector, Explain]:
    return -g, lambda: {"gradient": -g}


STEEPEST_DESCENT = searching_method(
    Direction(propose),
    line_search="exact",
    name="steepest_descent",
    title="Steepest descent",
    family=Family.SEARCH,
    summary="Goes straight downhill as far as a line search says.",
    equations=(r"d = \part1{-g}",),
    paper="Nocedal and Wright (2006), Numerical Optimization, section 3.3",
    pytorch="Not in PyTorch.",
    parts=(Term("gradient", r"-\alpha g", "downhill step"),),
)
