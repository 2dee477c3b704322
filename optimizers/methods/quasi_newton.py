"""What DFP, BFGS and the Broyden class share: all but the update of the inverse Hessian G."""

from collections.abc import Callable
from typing import Any

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import (
    dot,
    identity_like,
    inverse,
    is_positive_definite,
    norm,
    times,
)
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import EPSILON, Flag, Matrix, Vector, pick
from descent_lab.optimizers.engine.rules import Explain, Settings, State
from descent_lab.optimizers.engine.searching import (
    LOOSE_CURVATURE,
    Curvature,
    Direction,
    searching_method,
)

Update = Callable[[Matrix, Vector, Vector, Settings], Matrix]

SECANT = r"s = p - p_{\text{old}}, \quad y = g - g_{\text{old}}"
STEP_PART = Term("quasi_newton", r"-\alpha G g", "quasi-Newton step")


def has_positive_curvature(move: Vector, change: Vector) -> Flag:
    return dot(move, change) > EPSILON * norm(move) * norm(change)


def quasi_newton_method(
    update: Update,
    equations: tuple[str, ...],
    curvature: Curvature = lambda s: LOOSE_CURVATURE,
    **card: Any,
) -> Optimizer:
    def propose(
        p: Vector, g: Vector, memory: State, s: Settings, oracle: Oracle
    ) -> tuple[Vector, Explain]:
        (estimate,) = memory
        d = -times(estimate, g)
        return d, lambda: {"quasi_newton": d, "model": inverse(estimate)}

    def learn(memory: State, d: Vector, move: Vector, change: Vector, s: Settings) -> State:
        (estimate,) = memory
        updated = update(estimate, move, change, s)
        # In exact arithmetic it stays positive definite. Where rounding broke that, start again.
        fresh = dot(move, change) / dot(change, change) * identity_like(move)
        updated = pick(is_positive_definite(updated), updated, fresh)
        return (pick(has_positive_curvature(move, change), updated, estimate),)

    return searching_method(
        Direction(propose, lambda p: (identity_like(p),), learn, curvature, scaled_from_step=2),
        line_search="wolfe",
        family=Family.QUASI_NEWTON,
        equations=(SECANT, *equations, r"d = \part1{-G g}, \quad G = I \text{ at first}"),
        parts=(STEP_PART,),
        **card,
    )
