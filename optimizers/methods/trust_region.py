"""A trust-region method that solves its subproblem exactly (Nocedal and Wright, section 4.3)."""

from typing import Any

import numpy as np
from numpy import sqrt

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import Spectrum, dot, spectrum, times
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import (
    EPSILON,
    Flag,
    Number,
    Vector,
    pick,
    repeat_until_done,
)
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.stopping.verdicts import has_not_moved

ACCEPTABLE_AGREEMENT = 0.15
MOST_TRIALS = 100


def model_minimum(g: Vector, axes: Spectrum, radius: Number) -> tuple[Vector, Flag]:
    """The lowest point of the quadratic model within `radius`, and whether it is on the edge."""
    g_low, g_high, gap = dot(g, axes.low_axis), dot(g, axes.high_axis), axes.high - axes.low
    # `lifted` is the lowest eigenvalue plus the multiplier. From below, Newton's method on
    # 1/|step| = 1/radius rises to it without overshooting.
    floor = np.maximum(axes.low, 1e-300)
    lifted = np.maximum(floor, np.maximum(abs(g_low) / radius, abs(g_high) / radius - gap))
    for _ in range(12):
        a, b = g_low / lifted, g_high / (lifted + gap)
        length = np.hypot(a, b)
        rise = (length / radius - 1) * length * length / (a * a / lifted + b * b / (lifted + gap))
        lifted = lifted + pick(rise > 0, rise, 0.0)
    a, b = -g_low / lifted, -g_high / (lifted + gap)
    # The hard case: no slope along the axis that curves down, yet the edge is lower that way.
    hard = (axes.low < 0) & (lifted == floor)
    a = pick(hard, sqrt(np.maximum(radius * radius - b * b, 0)), a)
    return a * axes.low_axis + b * axes.high_axis, hard | (lifted > floor)


def init(p: Vector, s: Settings, oracle: Oracle) -> State:
    return oracle.value(p), s.radius


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    g, hessian = oracle.gradient(p), oracle.hessian(p)

    def attempt(carry: State) -> Any:
        p, f, g, hessian, axes, radius, trial = carry
        d, on_edge = model_minimum(g, axes, radius)
        promised = -dot(d, g + times(hessian, d) / 2)
        f_there = oracle.objective.value(*(p + d))
        rounding = 8 * EPSILON * abs(f)
        agreement = (f - f_there + rounding) / (promised + rounding)
        grown = pick((agreement > 0.75) & on_edge, 2 * radius, radius)
        next_radius = pick(agreement >= 0.25, grown, radius / 4)
        accepted = agreement > ACCEPTABLE_AGREEMENT
        failed = ~(promised > 0) | has_not_moved(*(p + d), *p) | (trial == MOST_TRIALS)
        result = (
            *pick(accepted, d, 0 * p),
            pick(accepted, f_there, f),
            radius,
            next_radius,
            agreement,
            trial,
        )
        return accepted | failed, result, (p, f, g, hessian, axes, next_radius, trial + 1)

    f, radius = state
    carry = p, f, g, hessian, spectrum(hessian), radius, 1
    dx, dy, f, radius, next_radius, agreement, trials = repeat_until_done(attempt, carry)
    oracle.charge(values=trials)
    move = np.array([dx, dy])
    return (
        p + move,
        (f, next_radius),
        lambda: {
            "model_step": move,
            "g": g,
            "model": hessian,
            "radius": radius,
            "agreement": agreement,
        },
    )


TRUST_REGION = Optimizer(
    name="trust_region",
    title="Trust region",
    family=Family.NEWTON,
    summary="Goes to the model's lowest point within a circle that grows while the model is right.",
    equations=(
        r"\part1{d} = \operatorname{argmin}_{\|d\| \le \Delta} \; g^\top d + d^\top H d / 2",
        r"r = \text{actual fall} / \text{promised fall}",
        r"\Delta \leftarrow \Delta / 4 \text{ if } r < 1/4, \; "
        r"2 \Delta \text{ if } r > 3/4 \text{ at the edge}",
        r"p \leftarrow p + \part1{d} \text{ once } r > 0.15",
    ),
    paper="Moré and Sorensen (1983); Nocedal and Wright (2006), Algorithms 4.1 and 4.3",
    pytorch="Not in PyTorch. SciPy's `trust-exact` counts rejected trials as steps.",
    parameters=(
        Parameter("radius", r"\Delta", 1.0, 1e-100, 1e100, "The first radius.", "log", (0.01, 10)),
    ),
    rule=Joint(init, step),
    parts=(Term("model_step", "d", "best step in the circle"),),
    readouts=(GRADIENT, Term("radius", r"\Delta", "radius"), Term("agreement", "r", "agreement")),
    descends=True,
    patience=1,
    needs_exact_gradient=True,
    needs_hessian=True,
)
