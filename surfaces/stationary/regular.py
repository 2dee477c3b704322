"""Stationary points with a regular Hessian: Newton's method finds them, Krawczyk's test proves."""

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats, Kinds
from descent_lab.surfaces.stationary.bounds import Boxes
from descent_lab.surfaces.stationary.newton import newton_step
from descent_lab.surfaces.stationary.scope import Scope

NEWTON_STEPS = 12
PROOF_RADII = (1e-8, 1e-5, 1e-11)
"""A box must be wider than rounding, yet so narrow that the Hessian hardly changes in it."""


@np.errstate(all="ignore")
def newton(starts: Floats, scope: Scope, leash: float = np.inf) -> tuple[Floats, Flags]:
    """Where each start ends, and whether it came to rest there, within `leash` sizes."""
    p, moving, last = starts.copy(), np.arange(starts.shape[1]), np.zeros(starts.shape[1])
    for _ in range(NEWTON_STEPS):
        at = p[:, moving]
        terms = np.array([*scope.functions.gradient(*at), *scope.functions.hessian(*at)])
        step = np.array(newton_step(*terms / abs(terms[2:]).sum(axis=0)))
        p[:, moving] = at = at + step
        is_held = (abs(at - starts[:, moving]) <= leash * scope.size).all(axis=0)
        last[moving] = np.where(is_held, (abs(step) / (abs(at) + scope.size)).max(axis=0), np.nan)
        if not (moving := moving[last[moving] > 1e-15]).size:
            break
    return p, last < 1e-9


def prove_beside(starts: Floats, scope: Scope, leash: float = np.inf) -> tuple[Boxes, Kinds]:
    """A box around the point to which Newton leads from each start, and its proved kind or 0."""
    p, has_settled = newton(starts, scope, leash)
    boxes, kinds = Boxes(p, np.zeros_like(p)), np.zeros(p.shape[1], np.int8)
    for share in PROOF_RADII:
        if (rows := np.flatnonzero(has_settled & (kinds == 0))).size:
            boxes.radius[:, rows] = share * (abs(p[:, rows]) + 1e-3 * scope.size)
            kinds[rows] = scope.bounds.examine(boxes.only(rows)).kind
    return boxes, kinds


def distinct(p: Floats, boxes: Boxes) -> list[int]:
    """One index for each point. `p` lies in its box, which holds no other stationary point."""
    kept: list[int] = []
    is_new = np.ones(p.shape[1], dtype=bool)
    for i in range(p.shape[1]):
        if is_new[i]:
            kept.append(i)
            is_new &= ~(abs(p - boxes.centre[:, i, None]) <= boxes.radius[:, i, None]).all(axis=0)
    return kept
