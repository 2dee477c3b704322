"""Losses that can be trusted. Far out, huge terms cancel and leave only rounding error."""

import numpy as np

from descent_lab.optimizers.arrays import Flag, Number, Vector
from descent_lab.optimizers.problem import Problem

LOST = 1e-6
"""A loss is lost when rounding may be this share of it and of the surface's relief."""
BEYOND_PRECISION = 1e80
"""Rounding so many times larger would swamp a precise value too."""


def _allowance(problem: Problem, f: Number) -> Number:
    return LOST * (abs(f) + problem.scale.relief)


def is_lost(problem: Problem, p: Vector) -> Flag:
    return problem.rounding(p) > _allowance(problem, problem.value(p))


def true_losses(problem: Problem, p: Vector) -> Number:
    """The losses at some points, with those that were lost worked out again, precisely.

    Where even that would fail, the loss is the highest that it could be.
    """
    f, rounding = np.array(problem.value(p)), problem.rounding(p)
    excess = rounding / _allowance(problem, f)
    for i in np.flatnonzero(excess > 1).tolist():
        is_hopeless = excess[i] >= BEYOND_PRECISION
        true = f[i] + rounding[i] if is_hopeless else problem.precise_value(p[:, i])
        f[i] = true if np.isfinite(true) else f[i]
    return f
