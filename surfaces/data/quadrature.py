"""A few weighted nodes that stand in for many samples, in sums of a smooth function of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Floats

DIGITS = 42  # The interpolation error falls below exp(-DIGITS).

Targets = tuple[float, ...]


class Rule(NamedTuple):
    """Inputs, targets and weights along the last axis. Axes before it are separate rules."""

    u: Floats
    v: Floats
    weights: Floats


def shares_of(v: Floats, targets: Targets) -> Floats:
    """Each value as a blend of the targets, exact for polynomials that they determine."""
    return np.array(
        [
            np.prod(
                [(v - other) / (target - other) for other in targets if other != target], axis=0
            )
            for target in targets
        ]
    )


def chebyshev_moments(t: Floats, count: int, total: Callable[[Floats], Floats]) -> Floats:
    """`total` of each Chebyshev polynomial's values at `t`, with the first halved."""
    moments, previous, current = [], t, np.ones_like(t)
    for _ in range(count):
        moments.append(total(current))
        previous, current = current, 2 * t * current - previous
    moments[0] = moments[0] / 2
    return np.array(moments)


def chebyshev_nodes(count: int) -> tuple[Floats, Floats]:
    """Their places in (-1, 1), and the matrix that turns moments into their weights."""
    angles = np.pi * (np.arange(count) + 0.5) / count
    return np.cos(angles), 2 / count * np.cos(np.outer(angles, np.arange(count)))
