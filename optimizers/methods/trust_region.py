"""A trust-region method that solves its subproblem exactly (Nocedal and Wright, section 4.3)."""

from typing import Any

from numpy import maximum, sqrt

from descent_lab.optimizers.algebra import (
    Spectrum,
    combination,
    dot,
    largest,
    norm,
    spectrum,
    times,
    total,
)
from descent_lab.optimizers.arrays import (
    EPSILON,
    Flag,
    Matrix,
    Number,
    Vector,
    repeat_until_done,
    where,
)
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Rule, Variables
from descent_lab.optimizers.stopping.measures import has_not_moved

ACCEPTABLE_AGREEMENT = 0.15
MOST_TRIALS = 100


def model_minimum(g: Vector, curvatures: Spectrum, radius: Number) -> tuple[Vector, Flag]:
    """The lowest point of the quadratic model within `radius`, and whether it is on the edge."""
    values, axes = curvatures
    slopes, gaps = times(axes, g), values - values[0]
    # `lifted` is the lowest eigenvalue plus the multiplier. From below, Newton's method on
    # 1/|step| = 1/radius rises to it without overshooting.
    floor = maximum(values[0], 1e-300)
    lifted = maximum(floor, largest(abs(slopes) / radius - gaps))
    for _ in range(12):
        d = slopes / (lifted + gaps)
        length = norm(d)
        rise = (length / radius - 1) * length * length / total(d * d / (lifted + gaps))
        lifted = lifted + where(rise > 0, rise, 0.0)
    d = -slopes / (lifted + gaps)
    # The hard case: no slope along the axis that curves down, yet the edge is lower that way.
    is_hard = (values[0] < 0) & (lifted == floor)
    lowest, d[0] = d[0].copy(), 0
    d[0] = where(is_hard, sqrt(maximum(radius * radius - dot(d, d), 0)), lowest)
    return combination(axes, d), is_hard | (lifted > floor)


def start(p: Vector, oracle: Oracle) -> Variables:
    return {"f": oracle.value(p)}


def trust_region(
    p: Vector, f: Number, g: Vector, H: Matrix, radius: Number, oracle: Oracle
) -> Variables:
    def attempt(carry: tuple[Any, ...]) -> Any:
        p, f, g, H, curvatures, radius, trial = carry
        d, is_on_edge = model_minimum(g, curvatures, radius)
        promised, f_there = -dot(d, g + times(H, d) / 2), oracle.problem.value(p + d)
        rounding = 8 * EPSILON * abs(f)
        agreement = (f - f_there + rounding) / (promised + rounding)
        grown = where((agreement > 0.75) & is_on_edge, 2 * radius, radius)
        next_radius = where(agreement >= 0.25, grown, radius / 4)
        accepted = agreement > ACCEPTABLE_AGREEMENT
        failed = ~(promised > 0) | has_not_moved(p + d, p) | (trial == MOST_TRIALS)
        taken = where(accepted, d, 0 * p), where(accepted, f_there, f)
        result = *taken, radius, next_radius, agreement, trial
        return accepted | failed, result, (p, f, g, H, curvatures, next_radius, trial + 1)

    carry = p, f, g, H, spectrum(H), radius, 1
    d, f, radius_used, radius, agreement, trials = repeat_until_done(attempt, carry)
    oracle.charge(values=trials)
    p = p + d
    return locals()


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
    rule=Rule(trust_region, state=("f", "radius"), start=(start,)),
    parts=(Term("model_step", "d", "best step in the circle", lambda step: step.d),),
    readouts=(
        GRADIENT,
        Term("radius", r"\Delta", "radius", lambda step: step.radius_used),
        Term("agreement", "r", "agreement"),
    ),
    drawn={"model": lambda step: step.H},
    descends=True,
    patience=1,
    needs_exact_gradient=True,
    needs_hessian=True,
)
