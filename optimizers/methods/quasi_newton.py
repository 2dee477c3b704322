"""What DFP, BFGS and the Broyden class share: all but the update of the inverse Hessian G."""

from collections.abc import Callable
from typing import Any

from descent_lab.optimizers.algebra import (
    dot,
    identity_like,
    inverse,
    is_positive_definite,
    norm,
    times,
)
from descent_lab.optimizers.arrays import EPSILON, Flag, Matrix, Vector, where
from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.searching import searching_method
from descent_lab.optimizers.rules import Variables

Update = Callable[[Matrix, Vector, Vector, Variables], Matrix]
"""The next G, from G, s, y and the settings."""

SECANT = r"s = p - p_{\text{old}}, \quad y = g - g_{\text{old}}"
STEP_PART = Term("quasi_newton", r"-\alpha G g", "quasi-Newton step", lambda step: step.s)
SECANT_TERMS = (Term("s", "s", "move, for the next G"), Term("y", "y", "its change in gradient"))
ESTIMATE = Term("G", "G", "inverse Hessian, learnt", lambda step: step.old.G)


def has_positive_curvature(s: Vector, y: Vector) -> Flag:
    return dot(s, y) > EPSILON * norm(s) * norm(y)


def start(p: Vector) -> Variables:
    return {"G": identity_like(p)}


def direction(g: Vector, G: Matrix) -> Variables:
    d = -times(G, g)
    return locals()


def quasi_newton_method(update: Update, equations: tuple[str, ...], **card: Any) -> Optimizer:
    def learn(G: Matrix, s: Vector, y: Vector, settings: Variables) -> Variables:
        updated = update(G, s, y, settings)
        # In exact arithmetic it stays positive definite. Where rounding broke that, start again.
        if not (is_sound := is_positive_definite(updated)).all():
            updated = where(is_sound, updated, dot(s, y) / dot(y, y) * identity_like(s))
        G = where(has_positive_curvature(s, y), updated, G)
        return locals()

    return searching_method(
        direction,
        learn,
        state=("G",),
        start=(start,),
        scaled_from_step=2,
        line_search="wolfe",
        family=Family.QUASI_NEWTON,
        equations=(SECANT, *equations, r"d = \part1{-G g}, \quad G = I \text{ at first}"),
        parts=(STEP_PART,),
        readouts=(ESTIMATE, *SECANT_TERMS),
        drawn={"model": lambda step: inverse(step.old.G)},
        **card,
    )
