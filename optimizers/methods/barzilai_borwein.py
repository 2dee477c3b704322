"""The Barzilai-Borwein method."""

import numpy as np

from descent_lab.optimizers.algebra import dot, norm
from descent_lab.optimizers.arrays import Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import choice, rate
from descent_lab.optimizers.rules import Rule, Variables


def start(p: Vector) -> Variables:
    return {"last_p": p}


def barzilai_borwein(
    p: Vector, g: Vector, last_p: Vector, last_g: Vector, lr: Number, variant: str
) -> Variables:
    s, y = p - last_p, g - last_g
    alpha = dot(s, s) / dot(s, y) if variant == "long" else dot(s, y) / dot(y, y)
    # Where the surface curves down, the size of that curvature still gives a sensible rate.
    alpha = where(dot(s, y) > 0, alpha, norm(s) / norm(y))
    alpha = where((alpha > 0) & (alpha < np.inf), alpha, lr)
    last_p, last_g = p, g
    p = p - alpha * g
    return locals()


BARZILAI_BORWEIN = Optimizer(
    name="barzilai_borwein",
    title="Barzilai-Borwein",
    family=Family.SEARCH,
    summary="Takes its rate from the curvature along its last step. The loss may rise on the way.",
    equations=(
        r"s = p - p_{\text{old}}, \quad y = g - g_{\text{old}}",
        r"\alpha_{\text{long}} = s^\top s / s^\top y, "
        r"\quad \alpha_{\text{short}} = s^\top y / y^\top y",
        r"\alpha = \|s\| / \|y\| \text{ if } s^\top y \le 0",
        r"p \leftarrow p \part1{- \alpha g}",
    ),
    paper="Barzilai and Borwein (1988), Two-point step size gradient methods",
    pytorch="Not in PyTorch.",
    parameters=(
        rate("Used for the first step."),
        choice("variant", "long", ("long", "short"), "The formula for α."),
    ),
    rule=Rule(barzilai_borwein, state=("last_p", "last_g"), start=(start,)),
    parts=(Term("gradient", r"-\alpha g", "downhill step", lambda step: -step.alpha * step.g),),
    readouts=(
        GRADIENT,
        Term("s", "s", "last move"),
        Term("y", "y", "its change in gradient"),
        Term("alpha", r"\alpha", "secant rate"),
    ),
    patience=32,
    needs_exact_gradient=True,
    rate_can_vary=False,
)
