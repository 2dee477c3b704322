"""Losses that can be trusted. Far out, huge terms cancel and leave only rounding error."""

import numpy as np

from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.rows import Flag, Number

LOST = 1e-6
"""A loss is lost when rounding may be this share of it and of the surface's relief."""
BEYOND_PRECISION = 1e80
"""Rounding so many times larger would swamp a precise value too."""


def _allowance(objective: Objective, f: Number) -> Number:
    return LOST * (abs(f) + objective.scale.relief)


def is_lost(objective: Objective, x: Number, y: Number) -> Flag:
    return objective.rounding(x, y) > _allowance(objective, objective.value(x, y))


def true_losses(objective: Objective, x: Number, y: Number) -> Number:
    """The losses at arrays of points, with those that were lost worked out again, precisely.

    Where even that would fail, the loss is the highest that it could be.
    """
    f, rounding = np.array(objective.value(x, y)), objective.rounding(x, y)
    excess = rounding / _allowance(objective, f)
    for i in np.flatnonzero(excess > 1).tolist():
        true = (
            objective.precise_value(x[i], y[i])
            if excess[i] < BEYOND_PRECISION
            else f[i] + rounding[i]
        )
        f[i] = true if np.isfinite(true) else f[i]
    return f
