"""A rough mean over many samples, from a few knots that each stand for the samples around them.

It is good to a few digits, and near a minimum the loss feels only the square of its slope's error.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data.means import as_functions, sums_in_chunks
from descent_lab.surfaces.formula.compiler import Functions

KNOTS = 96


def rough_means(bind: Callable[..., Functions], u: Floats, v: Floats) -> Functions:
    """A knot has its samples' mean target. So the loss must be linear in v, but for a constant."""

    @cache
    def rule() -> tuple[Functions, Floats]:
        # Knots crowd in the tails. Where classes end, they keep separate ones apart.
        crowded = np.quantile(u, np.sin(np.linspace(0, np.pi / 2, KNOTS)) ** 2)
        ends = [end(u[v == target]) for target in (v.min(), v.max()) for end in (np.min, np.max)]
        knots = np.union1d(crowded, ends)
        left = np.minimum(np.searchsorted(knots, u, "right"), len(knots) - 1) - 1
        onward = (u - knots[left]) / np.diff(knots)[left]
        # Each sample is shared between the knots on its two sides.
        sides, shares = np.append(left, left + 1), np.append(1 - onward, onward)
        counts, totals = np.bincount(sides, shares), np.bincount(sides, shares * np.tile(v, 2))
        used = np.flatnonzero(counts)
        return bind(knots[used], totals[used] / counts[used]), counts[used] / len(u)

    def mean(which: int, x: Floats, y: Floats) -> tuple[Floats, ...]:
        means = sums_in_chunks(which, *rule(), np.ravel(x), np.ravel(y))
        return tuple(means.reshape(len(means), *np.shape(x)))

    return as_functions(mean)
