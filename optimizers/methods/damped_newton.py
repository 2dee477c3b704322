"""Newton's method with a positive definite Hessian and a line search."""

from numpy import maximum

from descent_lab.optimizers.algebra import (
    identity_like,
    is_positive_definite,
    norm,
    solve,
    spectrum,
)
from descent_lab.optimizers.arrays import Matrix, Vector, where
from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.searching import searching_method
from descent_lab.optimizers.rules import Variables


def direction(g: Vector, H: Matrix, oracle: Oracle) -> Variables:
    curvatures = spectrum(H).values
    # Lift the lowest eigenvalue to its own size, or clear of zero where it has none.
    least = maximum(1e-3 * curvatures[-1], 1e-3 * norm(g) / max(oracle.problem.scale.size))
    shift = where(is_positive_definite(H), 0.0, maximum(-curvatures[0], least) - curvatures[0])
    B = H + shift * identity_like(g)
    d = -solve(B, g)
    return locals()


DAMPED_NEWTON = searching_method(
    direction,
    scaled_from_step=1,
    line_search="armijo",
    name="damped_newton",
    title="Damped Newton",
    family=Family.NEWTON,
    summary="Newton with its model bent into a bowl and its step checked, so it always descends.",
    equations=(r"d = \part1{-(H + \tau I)^{-1} g}, \quad H + \tau I \succ 0",),
    paper="Nocedal and Wright (2006), Numerical Optimization, Algorithm 3.2",
    pytorch="Not in PyTorch.",
    parts=(Term("newton", r"\alpha d", "damped Newton step", lambda step: step.alpha * step.d),),
    readouts=(Term("shift", r"\tau", "shift"),),
    drawn={"model": lambda step: step.B},
    needs_hessian=True,
)
