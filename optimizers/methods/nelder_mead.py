"""The Nelder-Mead simplex method. The path follows the triangle's best corner."""

import numpy as np

from descent_lab.optimizers.algebra import identity_like, total
from descent_lab.optimizers.arrays import Floats, Number, Vector, along_axes, some, where
from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Rule, Variables


def ranked(corners: Floats, losses: Floats) -> Variables:
    """From best to worst. Ties keep their order, and no value counts as worst."""
    losses = np.where(np.isnan(losses), np.inf, losses)
    order = np.argsort(losses, axis=0, kind="stable")
    corners = np.take_along_axis(corners, order[:, None], axis=0)
    return {
        "p": corners[0],
        "corners": corners,
        "losses": np.take_along_axis(losses, order, axis=0),
    }


def start(p: Vector, oracle: Oracle, size: Number) -> Variables:
    edges = identity_like(p) * (size * along_axes(oracle.problem.scale.size, p))
    corners = np.array([p, *(p + edges)])
    return ranked(corners, np.array([oracle.value(corner) for corner in corners]))


def nelder_mead(corners: Floats, losses: Floats, oracle: Oracle) -> Variables:
    best, worst = corners[0], corners[-1]
    centre = total(corners[:-1]) / len(best)
    reflected = 2 * centre - worst
    f_reflected = oracle.value(reflected)
    expands, contracts = f_reflected < losses[0], ~(f_reflected < losses[-2])
    outside = f_reflected < losses[-1]
    other = centre + where(expands, 2.0, where(outside, 0.5, -0.5)) * (centre - worst)
    f_other = oracle.value(other, needed=expands | contracts)
    contracted = contracts & (
        outside & (f_other <= f_reflected) | ~outside & (f_other < losses[-1])
    )
    takes_other, shrinks = contracted | (expands & (f_other < f_reflected)), contracts & ~contracted

    kept = np.array([*corners[:-1], where(takes_other, other, reflected)])
    f_kept = np.array([*losses[:-1], where(takes_other, f_other, f_reflected)])
    if some(shrinks):
        for i in range(1, len(corners)):
            kept[i] = where(shrinks, (best + corners[i]) / 2, kept[i])
            f_kept[i] = where(shrinks, oracle.value(kept[i], needed=shrinks), f_kept[i])
    return locals() | ranked(kept, f_kept)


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
    rule=Rule(nelder_mead, state=("corners", "losses"), start=(start,)),
    parts=(
        Term(
            "simplex_move",
            r"\Delta p_{\text{best}}",
            "move of the best corner",
            lambda step: step.p - step.old.p,
        ),
    ),
    readouts=(
        Term("middle", r"p_{\text{middle}}", "middle corner", lambda step: step.old.corners[-2]),
        Term("worst", r"p_{\text{worst}}", "worst corner"),
        Term("centre", "c", "centre of the others"),
        Term("reflected", "r", "reflected corner"),
    ),
    drawn={"simplex": lambda step: step.old.corners},
    descends=True,
    patience=200,
    needs_exact_gradient=True,
)
