"""Halves the sorted samples again and again, with a short rule for each stretch of them.

A steep model bends only around one input, its turn. A stretch's rule is exact to rounding if the
model is gentle across it, or if it is far from the turn for its own width. So a few dozen
stretches, narrow by the turn and ever wider away from it, cover any number of samples.
"""

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats, Integers
from descent_lab.surfaces.data.quadrature import (
    DIGITS,
    Rule,
    Targets,
    chebyshev_moments,
    chebyshev_nodes,
    shares_of,
)

NODES = 32
GENTLE = 1 / np.sinh(DIGITS / NODES)
FAR = np.cosh(DIGITS / NODES)
TOP = 8
"""The stretches that a search starts from."""


class Tree:
    """Stretch i has the halves 2i and 2i + 1. The last level's rules are the samples themselves."""

    def __init__(self, u: Floats, v: Floats, targets: Targets, strip: float) -> None:
        order, size = np.argsort(u, kind="stable"), NODES * len(targets)
        self.inputs, self.strip = u[order], strip
        self.leaves = max(1 << ((len(u) - 1) // size).bit_length(), TOP)
        edges = np.arange(self.leaves + 1) * len(u) // self.leaves
        slots = edges[:-1, None] + np.arange(size)
        rows = order[np.minimum(slots, edges[1:, None] - 1)]
        self.rules = Rule(*np.zeros((3, 2 * self.leaves, size)))
        self._store(self.leaves, Rule(u[rows], v[rows], (slots < edges[1:, None]) / len(u)))
        self.middle, self.half = np.zeros((2, 2 * self.leaves))
        self.too_near = np.array([[np.inf], [-np.inf]]).repeat(2 * self.leaves, axis=1)
        """For each stretch, the ends of the range of turns that are not far from it."""
        count = self.leaves
        while (count := count // 2) >= TOP:
            edges = edges[::2]
            low, high = self.inputs[edges[:-1]], self.inputs[edges[1:] - 1]
            self.middle[count : 2 * count] = middle = (low + high) / 2
            self.half[count : 2 * count] = half = (high - low) / 2
            # Whatever the rounding, a stretch's range holds those of its halves.
            lows, highs = self.too_near[:, 2 * count : 4 * count].reshape(2, count, 2)
            self.too_near[0, count : 2 * count] = np.minimum(middle - FAR * half, lows.min(axis=1))
            self.too_near[1, count : 2 * count] = np.maximum(middle + FAR * half, highs.max(axis=1))
            self._store(count, self._merged(count, targets))

    def _store(self, count: int, level: Rule) -> None:
        for column, values in zip(self.rules, level, strict=True):
            column[count : 2 * count] = values

    def _merged(self, count: int, targets: Targets) -> Rule:
        """The rules of a level's `count` stretches, from those of their halves."""
        u, v, weights = (column[2 * count : 4 * count].reshape(count, -1) for column in self.rules)
        middle, half = self.middle[count : 2 * count, None], self.half[count : 2 * count, None]
        t = np.clip((u - middle) / np.where(half > 0, half, 1), -1, 1)
        shares = shares_of(v, targets) * weights
        moments = chebyshev_moments(t, NODES, lambda at: np.einsum("tsk,sk->st", shares, at))
        places, to_weights = chebyshev_nodes(NODES)
        return Rule(
            np.repeat(middle + half * places, len(targets), axis=1),
            np.tile(targets, NODES),
            np.einsum("nm,mst->snt", to_weights, moments).reshape(count, -1),
        )

    def cover(self, steepness: Floats, turn: Floats) -> tuple[Integers, Integers]:
        """Pairs of a model's index and a stretch. Each model's stretches hold every sample once."""
        inputs, turn = self.inputs, turn.clip(self.inputs[0], self.inputs[-1])
        after = np.maximum(inputs[:-1].searchsorted(turn), 1)
        # Between separated classes the whole loss is tiny, so "far" counts from the nearest sample.
        gap = np.minimum(turn - inputs[after - 1], inputs[after] - turn)
        widest, before, beyond = GENTLE * self.strip / steepness, turn - gap, turn + gap

        def is_split(models: Integers | int, stretches: Integers | slice) -> Flags:
            return np.asarray(
                (self.half[stretches] > widest[models])
                & (self.too_near[0][stretches] < beyond[models])
                & (self.too_near[1][stretches] > before[models])
            )

        if len(turn) == 1:  # To ask of every stretch at once is quicker than to walk down.
            is_split_here = is_split(0, slice(None))
            is_split_here[TOP // 2 : TOP] = True
            halves = (2 * is_split_here.nonzero()[0][:, None] + (0, 1)).ravel()
            whole = halves[~is_split_here[halves]]
            return np.zeros_like(whole), whole
        models, stretches = np.divmod(np.arange(len(turn) * TOP), TOP)
        stretches, found = stretches + TOP, []
        while models.size:
            goes_on = is_split(models, stretches)
            found.append((models[~goes_on], stretches[~goes_on]))
            models = np.repeat(models[goes_on], 2)
            stretches = (2 * stretches[goes_on, None] + (0, 1)).ravel()
        models, stretches = map(np.concatenate, zip(*found, strict=True))
        return models, stretches
