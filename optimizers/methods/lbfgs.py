"""Limited-memory BFGS."""

import numpy as np

from descent_lab.optimizers.declaration import Family
from descent_lab.optimizers.engine.algebra import dot, identity_like, inverse
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Number, Vector, pick
from descent_lab.optimizers.engine.rules import Explain, Settings, State
from descent_lab.optimizers.engine.searching import Direction, searching_method
from descent_lab.optimizers.methods.quasi_newton import SECANT, STEP_PART, has_positive_curvature
from descent_lab.optimizers.parameters import Parameter


def two_loop(g: Vector, pairs: State, gamma: Number) -> Vector:
    """G g, without ever forming G. `pairs` has the newest last."""
    weights = []
    for move, change, rho in reversed(pairs):
        weights.append(rho * dot(move, g))
        g = g - weights[-1] * change
    g = gamma * g
    for (move, change, rho), weight in zip(pairs, reversed(weights), strict=True):
        g = g + (weight - rho * dot(change, g)) * move
    return g


def propose(
    p: Vector, g: Vector, memory: State, s: Settings, oracle: Oracle
) -> tuple[Vector, Explain]:
    d = -two_loop(g, *memory)
    return d, lambda: {
        "quasi_newton": d,
        "model": inverse(np.array([two_loop(axis, *memory) for axis in identity_like(p)])),
    }


def learn(memory: State, d: Vector, move: Vector, change: Vector, s: Settings) -> State:
    pairs, gamma = memory
    useful = has_positive_curvature(move, change)
    # A skipped pair keeps its slot with no weight, so stale pairs still age out.
    pair = move, pick(useful, change, 0 * move), pick(useful, 1 / dot(move, change), 0.0)
    gamma = pick(useful, dot(move, change) / dot(change, change), gamma)
    return (*pairs, pair)[-s.memory :], gamma


LBFGS = searching_method(
    Direction(propose, lambda p: ((), 1.0), learn, scaled_from_step=2),
    line_search="wolfe",
    name="lbfgs",
    title="L-BFGS",
    family=Family.QUASI_NEWTON,
    summary="BFGS rebuilt at each step from its last few steps, which is what scales to millions.",
    equations=(
        SECANT,
        r"G = \frac{s^\top y}{y^\top y} I, \text{ updated by BFGS with the last } m \text{ pairs}",
        r"d = \part1{-G g}, \quad G = I \text{ at first}",
    ),
    paper="Liu and Nocedal (1989); Nocedal and Wright (2006), Algorithms 7.4 and 7.5",
    pytorch="`LBFGS` keeps 100 pairs, and searches only if `line_search_fn` is set.",
    parameters=(Parameter("memory", "m", 5, 1, 100, "Pairs remembered.", "count", (1, 20)),),
    parts=(STEP_PART,),
)
