"""Limited-memory BFGS."""

import numpy as np

from descent_lab.optimizers.algebra import dot, identity_like, inverse
from descent_lab.optimizers.arrays import Matrix, Number, Vector, where
from descent_lab.optimizers.declaration import Family, Step
from descent_lab.optimizers.engine.searching import searching_method
from descent_lab.optimizers.methods.quasi_newton import (
    ESTIMATE,
    SECANT,
    SECANT_TERMS,
    STEP_PART,
    has_positive_curvature,
)
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Variables

Pairs = tuple[tuple[Vector, Vector, Number], ...]
"""s, y and 1 / sᵀy of the last steps, the newest last."""


def two_loop(q: Vector, pairs: Pairs, gamma: Number) -> Vector:
    """G q, without ever forming G."""
    alphas = []
    for s, y, rho in reversed(pairs):
        alphas.append(rho * dot(s, q))
        q = q - alphas[-1] * y
    r = gamma * q
    for (s, y, rho), alpha in zip(pairs, reversed(alphas), strict=True):
        r = r + (alpha - rho * dot(y, r)) * s
    return r


def start() -> Variables:
    return {"pairs": (), "gamma": 1.0}


def direction(g: Vector, pairs: Pairs, gamma: Number) -> Variables:
    d = -two_loop(g, pairs, gamma)
    return locals()


def learn(s: Vector, y: Vector, pairs: Pairs, gamma: Number, memory: int) -> Variables:
    is_useful = has_positive_curvature(s, y)
    # A skipped pair keeps its slot with no weight, so stale pairs still age out.
    pair = s, where(is_useful, y, 0 * s), where(is_useful, 1 / dot(s, y), 0.0)
    pairs = (*pairs, pair)[-memory:]
    gamma = where(is_useful, dot(s, y) / dot(y, y), gamma)
    return locals()


def estimate(step: Step) -> Matrix:
    axes = identity_like(step.p)
    return np.array([two_loop(axis, step.old.pairs, step.old.gamma) for axis in axes])


LBFGS = searching_method(
    direction,
    learn,
    state=("pairs", "gamma"),
    start=(start,),
    scaled_from_step=2,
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
    readouts=(ESTIMATE._replace(of=estimate), *SECANT_TERMS),
    drawn={"model": lambda step: inverse(estimate(step))},
)
