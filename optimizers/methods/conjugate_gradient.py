"""Nonlinear conjugate gradients."""

from numpy import maximum

from descent_lab.optimizers.algebra import dot
from descent_lab.optimizers.arrays import Vector, where
from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.searching import TIGHT_CURVATURE, searching_method
from descent_lab.optimizers.parameters import choice
from descent_lab.optimizers.rules import Variables


def direction(g: Vector, d: Vector, y: Vector, variant: str) -> Variables:
    last_g = g - y
    overlap = dot(g, g) if variant == "fletcher_reeves" else maximum(dot(g, y), 0)
    beta = overlap / dot(last_g, last_g)
    # An inexact search can leave a direction that climbs: start afresh.
    beta = where(dot(g, beta * d - g) < 0, beta, 0.0)
    d = beta * d - g
    return locals()


CONJUGATE_GRADIENT = searching_method(
    direction,
    state=("d", "y"),
    curvature=lambda settings: TIGHT_CURVATURE,
    line_search="wolfe",
    name="conjugate_gradient",
    title="Conjugate gradient",
    family=Family.SEARCH,
    summary="Mixes in just enough of the last direction not to undo what it gained.",
    equations=(
        r"\beta_{\text{PR+}} = \max(g^\top (g - g_{\text{old}}), 0) / \|g_{\text{old}}\|^2",
        r"\beta_{\text{FR}} = \|g\|^2 / \|g_{\text{old}}\|^2",
        r"d \leftarrow \part1{\beta d} \part2{- g}",
    ),
    paper="Fletcher and Reeves (1964); Polak and Ribière (1969); Nocedal and Wright, section 5.2",
    pytorch="Not in PyTorch.",
    parameters=(
        choice(
            "variant", "polak_ribiere", ("polak_ribiere", "fletcher_reeves"), "The formula for β."
        ),
    ),
    parts=(
        Term(
            "momentum",
            r"\alpha \beta d",
            "last direction",
            lambda step: step.alpha * step.beta * step.old.d,
        ),
        Term("gradient", r"-\alpha g", "fresh gradient", lambda step: -step.alpha * step.old.g),
    ),
    readouts=(
        Term("last_g", r"g_{\text{old}}", "last gradient"),
        Term("beta", r"\beta", "mixing weight"),
    ),
)
