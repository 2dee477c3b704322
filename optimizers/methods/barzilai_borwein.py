"""The Barzilai-Borwein method."""

import numpy as np

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import dot, norm
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector, pick
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step
from descent_lab.optimizers.parameters import choice, rate


def init(p: Vector, s: Settings, oracle: Oracle) -> State:
    return p, 0 * p


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    last_p, last_g = state
    g = oracle.gradient(p)
    move, change = p - last_p, g - last_g
    curvature = dot(move, change)
    secant = dot(move, move) / curvature if s.variant == "long" else curvature / dot(change, change)
    # Where the surface curves down, the size of that curvature still gives a sensible rate.
    alpha = pick(curvature > 0, secant, norm(move) / norm(change))
    alpha = pick((alpha > 0) & (alpha < np.inf), alpha, s.lr)
    return p - alpha * g, (p, g), lambda: {"gradient": -alpha * g, "g": g, "alpha": alpha}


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
    rule=Joint(init, step),
    parts=(Term("gradient", r"-\alpha g", "downhill step"),),
    readouts=(GRADIENT, Term("alpha", r"\alpha", "secant rate")),
    patience=32,
    needs_exact_gradient=True,
    rate_can_vary=False,
)
