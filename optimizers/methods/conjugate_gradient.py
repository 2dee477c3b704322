"""Nonlinear conjugate gradients."""

import numpy as np

from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.algebra import dot
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector, pick
from descent_lab.optimizers.engine.rules import Explain, Settings, State
from descent_lab.optimizers.engine.searching import TIGHT_CURVATURE, Direction, searching_method
from descent_lab.optimizers.parameters import choice


def init(p: Vector) -> State:
    return 0 * p, 0 * p


def propose(
    p: Vector, g: Vector, memory: State, s: Settings, oracle: Oracle
) -> tuple[Vector, Explain]:
    last_d, change = memory
    last_g = g - change
    overlap = dot(g, g) if s.variant == "fletcher_reeves" else np.maximum(dot(g, change), 0)
    beta = overlap / dot(last_g, last_g)
    # An inexact search can leave a direction that climbs: start afresh.
    beta = pick(dot(g, beta * last_d - g) < 0, beta, 0.0)
    return beta * last_d - g, lambda: {"momentum": beta * last_d, "gradient": -g, "beta": beta}


def learn(memory: State, d: Vector, move: Vector, change: Vector, s: Settings) -> State:
    return d, change


CONJUGATE_GRADIENT = searching_method(
    Direction(propose, init, learn, curvature=lambda s: TIGHT_CURVATURE),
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
        Term("momentum", r"\alpha \beta d", "last direction"),
        Term("gradient", r"-\alpha g", "fresh gradient"),
    ),
    readouts=(Term("beta", r"\beta", "mixing weight"),),
)
