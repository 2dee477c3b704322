"""The Nelder-Mead simplex method. The path follows the triangle's best corner."""

import numpy as np

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Number, Vector, pick
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step
from descent_lab.optimizers.parameters import Parameter


def ranked(*corners: tuple[Vector, Number]) -> State:
    """Three corners from best to worst. Ties keep their order, and no value counts as worst."""
    order = [(p, pick(np.isnan(f), np.inf, f)) for p, f in corners]
    for i in (0, 1, 0):
        (p, f), (q, h) = order[i], order[i + 1]
        swap = h < f
        order[i] = pick(swap, q, p), pick(swap, h, f)
        order[i + 1] = pick(swap, p, q), pick(swap, f, h)
    return tuple(order)


def init(p: Vector, s: Settings, oracle: Oracle) -> State:
    width, height = oracle.objective.scale.size
    corners = p, np.array([p[0] + s.size * width, p[1]]), np.array([p[0], p[1] + s.size * height])
    return ranked(*((corner, oracle.value(corner)) for corner in corners))


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    (best, f_best), (middle, f_middle), (worst, f_worst) = state
    centre = (best + middle) / 2
    reflected = 2 * centre - worst
    f_reflected = oracle.value(reflected)
    expands, contracts = f_reflected < f_best, ~(f_reflected < f_middle)
    outside = f_reflected < f_worst
    other = centre + pick(expands, 2.0, pick(outside, 0.5, -0.5)) * (centre - worst)
    f_other = oracle.value(other, needed=expands | contracts)
    contracted = contracts & pick(outside, f_other <= f_reflected, f_other < f_worst)
    takes_other, shrinks = contracted | (expands & (f_other < f_reflected)), contracts & ~contracted
    new, f_new = pick(takes_other, other, reflected), pick(takes_other, f_other, f_reflected)

    second, third = pick(shrinks, centre, middle), pick(shrinks, (best + worst) / 2, new)
    f_second = pick(shrinks, oracle.value(second, needed=shrinks), f_middle)
    f_third = pick(shrinks, oracle.value(third, needed=shrinks), f_new)
    state = ranked((best, f_best), (second, f_second), (third, f_third))
    leader = state[0][0]
    return (
        leader,
        state,
        lambda: {
            "simplex_move": leader - p,
            "simplex": (best, middle, worst),
            "reflected": reflected,
        },
    )


NELDER_MEAD = Optimizer(
    name="nelder_mead",
    title="Nelder-Mead",
    family=Family.DERIVATIVE_FREE,
    summary="Tumbles a triangle downhill by comparing values alone.",
    equations=(
        r"r = c + (c - p_{\text{worst}}), \quad c = (p_{\text{best}} + p_{\text{middle}}) / 2",
        r"\text{keep } r \text{, go twice or half as far, or shrink}",
        r"p \leftarrow \part1{p_{\text{best}}}",
    ),
    paper="Nelder and Mead (1965), in the form of Lagarias, Reeds, Wright and Wright (1998)",
    pytorch="Not in PyTorch. The same as SciPy's `Nelder-Mead` from the same first triangle.",
    parameters=(
        Parameter(
            "size",
            "h",
            0.05,
            1e-12,
            10,
            "The first triangle, as a share of the surface's view.",
            "log",
            (1e-3, 1),
        ),
    ),
    rule=Joint(init, step),
    parts=(Term("simplex_move", r"\Delta p_{\text{best}}", "move of the best corner"),),
    readouts=(Term("reflected", "r", "reflected corner"),),
    descends=True,
    patience=200,
    needs_exact_gradient=True,
)
