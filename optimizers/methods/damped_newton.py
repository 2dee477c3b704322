"""Newton's method with a positive definite Hessian and a line search."""

import numpy as np

from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.algebra import (
    identity_like,
    is_positive_definite,
    norm,
    solve,
    spectrum,
)
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector, pick
from descent_lab.optimizers.engine.rules import Explain, Settings, State
from descent_lab.optimizers.engine.searching import Direction, searching_method


def propose(
    p: Vector, g: Vector, memory: State, s: Settings, oracle: Oracle
) -> tuple[Vector, Explain]:
    hessian = oracle.hessian(p)
    low, high, _, _ = spectrum(hessian)
    # Lift the lowest eigenvalue to its own size, or clear of zero where it has none.
    least = np.maximum(1e-3 * high, 1e-3 * norm(g) / max(oracle.objective.scale.size))
    shift = pick(is_positive_definite(hessian), 0.0, np.maximum(-low, least) - low)
    model = hessian + shift * identity_like(p)
    d = -solve(model, g)
    return d, lambda: {"newton": d, "model": model, "shift": shift}


DAMPED_NEWTON = searching_method(
    Direction(propose, scaled_from_step=1),
    line_search="armijo",
    name="damped_newton",
    title="Damped Newton",
    family=Family.NEWTON,
    summary="Newton with its model bent into a bowl and its step checked, so it always descends.",
    equations=(r"d = \part1{-(H + \tau I)^{-1} g}, \quad H + \tau I \succ 0",),
    paper="Nocedal and Wright (2006), Numerical Optimization, Algorithm 3.2",
    pytorch="Not in PyTorch.",
    parts=(Term("newton", r"\alpha d", "damped Newton step"),),
    readouts=(Term("shift", r"\tau", "shift"),),
    needs_hessian=True,
)
