"""Halves the sorted samples again and again, with a short rule for each stretch of them.

A steep model bends only around one input, its turn. A stretch's rule is exact to rounding if the
model is gentle across it, or if it is far from the turn for its own width. So a few dozen
stretches, narrow by the turn and ever wider away from it, cover any number of samples.
"""

from typing import Any

import numpy as np

from descent_lab.surfaces.data.quadrature import (
    DIGITS,
    Rule,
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

    def __init__(self, u: Any, v: Any, targets: Any, strip: float) -> None:
        order, size = np.argsort(u, kind="stable"), NODES * len(targets)
        self.inputs, self.strip = u[order], strip
        self.leaves = max(1 << ((len(u) - 1) // size).bit_length(), TOP)
        edges = np.arange(self.leaves + 1) * len(u) // self.leaves
        slots = edges[:-1, None] + np.arange(size)
        rows = order[np.minimum(slots, edges[1:, None] - 1)]
        self.rules = Rule(*np.zeros((3, 2 * self.leaves, size)))
        self._store(self.leaves, Rule(u[rows], v[rows], (slots < edges[1:, None]) / len(u)))
        self.middle, self.half = np.zeros((2, 2 * self.leaves))
        count = self.leaves
        while (count := count // 2) >= TOP:
            edges = edges[::2]
            low, high = self.inputs[edges[:-1]], self.inputs[edges[1:] - 1]
            self.middle[count : 2 * count] = (low + high) / 2
            self.half[count : 2 * count] = (high - low) / 2
            self._store(count, self._merged(count, targets))

    def _store(self, count: int, level: Rule) -> None:
        for column, values in zip(self.rules, level, strict=True):
            column[count : 2 * count] = values

    def _merged(self, count: int, targets: Any) -> Rule:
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

    def cover(self, steepness: Any, turn: Any) -> tuple[Any, Any]:
        """Pairs of a model's index and a stretch. Each model's stretches hold every sample once."""
        inputs, turn = self.inputs, np.clip(turn, self.inputs[0], self.inputs[-1])
        after = np.clip(np.searchsorted(inputs, turn), 1, len(inputs) - 1)
        # Between separated classes the whole loss is tiny, so "far" counts from the nearest sample.
        gap = np.minimum(turn - inputs[after - 1], inputs[after] - turn)
        widest = GENTLE * self.strip / steepness
        models, stretches = np.divmod(np.arange(len(turn) * TOP), TOP)
        stretches, found = stretches + TOP, []
        while models.size:
            half, away = self.half[stretches], abs(self.middle[stretches] - turn[models])
            is_split = (half > widest[models]) & (away - gap[models] < FAR * half)
            found.append((models[~is_split], stretches[~is_split]))
            models = np.repeat(models[is_split], 2)
            stretches = (2 * stretches[is_split, None] + (0, 1)).ravel()
        models, stretches = map(np.concatenate, zip(*found, strict=True))
        return models, stretches
