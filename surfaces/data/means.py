"""The mean of a per-sample loss over many samples, without visiting them all.

The loss is analytic in the input u and at most quadratic in the target v, so it equals its
interpolant on a few Chebyshev nodes to rounding. The mean of the interpolant is a weighted sum over
those nodes, with weights that depend on the data alone. A steeper model needs more nodes; once it
needs about as many as there are samples, the samples themselves are used, or a tree of them.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data.quadrature import (
    DIGITS,
    Targets,
    chebyshev_moments,
    chebyshev_nodes,
    shares_of,
)
from descent_lab.surfaces.data.tree import Tree
from descent_lab.surfaces.formula.compiler import Functions

MANY_SAMPLES = 2048
MOST_NODES_BESIDE_TREE = 256
CHUNK = 1 << 15
MODELS_AT_ONCE = 2048


class SampleMeans:
    """`bind(u, v)` gives the per-sample functions. The model's input is x·u, plus y if it
    `has_bias`. It is analytic within `strip` of the real axis, and levels out away from zero.
    """

    def __init__(
        self,
        bind: Callable[..., Functions],
        u: Floats,
        v: Floats,
        targets: Targets,
        strip: float,
        has_bias: bool = True,
    ) -> None:
        self.bind, self.u, self.v, self.targets, self.strip = bind, u, v, targets, strip
        self.has_bias, self.has_tree = has_bias, len(u) > MANY_SAMPLES
        self.middle, self.half_range = (u.max() + u.min()) / 2, np.ptp(u) / 2
        self.rules: dict[int, tuple[Functions, Floats]] = {}
        most_nodes = MOST_NODES_BESIDE_TREE if self.has_tree else len(u) // (2 * len(targets))
        counts = 2 ** np.arange(5, most_nodes.bit_length())
        self.steepest = strip / (self.half_range * np.sinh(DIGITS / counts))
        """The largest x that each count of nodes can serve. Past the last, 0 stands for all."""
        self.node_counts = np.append(counts, 0)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.u, self.v, self.targets, self.strip)

    def functions(self) -> Functions:
        return as_functions(self._mean)

    def _mean(self, which: int, x: Floats, y: Floats) -> tuple[Floats, ...]:
        """Of the outputs of one of the `Functions`, by its index."""
        needed = self.node_counts[self.steepest.searchsorted(abs(x))]
        if type(x) is not np.ndarray:
            if needed or not self.has_tree:
                return tuple(_sums(which, *self._rule(int(needed)), x, y))
            return tuple(self._over_tree(which, np.array([[x]]), np.array([[y]]))[:, 0])
        results = np.empty(((1, 2, 3, 3)[which], x.size))
        flat_x, flat_y, needed = x.ravel(), y.ravel(), np.ravel(needed)
        for nodes in np.unique(needed).tolist():
            rows = np.flatnonzero(needed == nodes)
            if nodes or not self.has_tree:
                results[:, rows] = sums_in_chunks(
                    which, *self._rule(nodes), flat_x[rows], flat_y[rows]
                )
                continue
            for first in range(0, len(rows), MODELS_AT_ONCE):
                chunk = rows[first : first + MODELS_AT_ONCE]
                results[:, chunk] = self._over_tree(which, flat_x[chunk, None], flat_y[chunk, None])
        return tuple(results.reshape(len(results), *x.shape))

    def _over_tree(self, which: int, x: Floats, y: Floats) -> Floats:
        with np.errstate(all="ignore"):
            models, stretches = self.tree.cover(abs(x[:, 0]), (-y * self.has_bias / x)[:, 0])
        sums, per_chunk = [], CHUNK // self.tree.rules.u.shape[1] // 2
        for first in range(0, len(models), per_chunk):
            rows, chunk = models[first : first + per_chunk], stretches[first : first + per_chunk]
            u, v, weights = (column[chunk] for column in self.tree.rules)
            sums.append(_sums(which, self.bind(u, v), weights, x[rows], y[rows]))
        return np.array([np.bincount(models, terms) for terms in np.hstack(sums)])

    def _rule(self, nodes: int) -> tuple[Functions, Floats]:
        if nodes not in self.rules:
            self.rules[nodes] = self._new_rule(nodes)
        return self.rules[nodes]

    def _new_rule(self, nodes: int) -> tuple[Functions, Floats]:
        if not nodes:
            return self.bind(self.u, self.v), np.full(len(self.u), 1 / len(self.u))
        shares, t = shares_of(self.v, self.targets), (self.u - self.middle) / self.half_range
        moments = chebyshev_moments(t, nodes, lambda at: (shares * at).mean(axis=1))
        places, to_weights = chebyshev_nodes(nodes)
        u, v = np.meshgrid(self.middle + self.half_range * places, self.targets, indexing="ij")
        return self.bind(u.ravel(), v.ravel()), (to_weights @ moments).ravel()


def as_functions(mean: Callable[[int, Floats, Floats], tuple[Floats, ...]]) -> Functions:
    value, *others = (partial(mean, which) for which in range(4))
    return Functions._make([lambda x, y: value(x, y)[0], *others])


def sums_in_chunks(
    which: int, functions: Functions, weights: Floats, x: Floats, y: Floats
) -> Floats:
    size = CHUNK // weights.size
    chunks = (slice(first, first + size) for first in range(0, len(x) or 1, size))
    return np.hstack([_sums(which, functions, weights, x[c, None], y[c, None]) for c in chunks])


def _sums(which: int, functions: Functions, weights: Floats, x: Floats, y: Floats) -> list[Floats]:
    checkpoint()
    outputs: Any = functions[which](x, y)
    return [(output * weights).sum(axis=-1) for output in (outputs if which else [outputs])]
