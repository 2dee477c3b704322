"""Steepest descent: the negative gradient, with a line search."""

from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector
from descent_lab.optimizers.engine.rules import Explain, Settings, State
from descent_lab.optimizers.engine.searching import Direction, searching_method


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
