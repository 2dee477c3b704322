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
from descent_lab.surfaces.data.quadrature import (
    DIGITS,
    chebyshev_moments,
    chebyshev_nodes,
    shares_of,
)
from descent_lab.surfaces.data.tree import Tree
from descent_lab.surfaces.formula.compiler import Functions

MANY_SAMPLES = 2048
MOST_NODES_BESIDE_TREE = 256
KNOTS = 96
CHUNK = 1 << 15
MODELS_AT_ONCE = 2048


class SampleMeans:
    """`bind(u, v)` gives the per-sample functions. The model's input is x·u, plus y if it
    `has_bias`. It is analytic within `strip` of the real axis, and levels out away from zero.
    """

    def __init__(
        self,
        bind: Callable[..., Functions],
        u: Any,
        v: Any,
        targets: Any,
        strip: float,
        has_bias: bool = True,
    ) -> None:
        self.bind, self.u, self.v, self.targets, self.strip = bind, u, v, targets, strip
        self.has_bias, self.has_tree = has_bias, len(u) > MANY_SAMPLES
        self.middle, self.half_range = (u.max() + u.min()) / 2, np.ptp(u) / 2
        self.rules: dict[int, tuple[Functions, Any]] = {}
        self.most_nodes = MOST_NODES_BESIDE_TREE if self.has_tree else len(u) // (2 * len(targets))

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.u, self.v, self.targets, self.strip)

    def functions(self) -> Functions:
        value, gradient, both, hessian = (self._mean_of(i) for i in range(4))
        return Functions(lambda x, y: value(x, y)[0], gradient, both, hessian)

    def rough_gradient(self, x: Any, y: Any) -> tuple[Any, ...]:
        """For batches of trial runs: exact, but for steep models of many samples.

        There it is good to a few digits, and near a minimum the loss feels only the error's square.
        """
        exact = self._mean_of(1)
        if not (self.has_tree and type(x) is np.ndarray):
            return tuple(exact(x, y))
        results, is_steep = np.empty((2, *x.shape)), self._nodes_needed(x) == 0
        if not is_steep.all():
            results[:, ~is_steep] = exact(x[~is_steep], y[~is_steep])
        if is_steep.any():
            results[:, is_steep] = _sums(1, *self._knots, x[is_steep, None], y[is_steep, None])
        return tuple(results)

    @cached_property
    def _knots(self) -> tuple[Functions, Any]:
        """Each sample is shared between the knots on its two sides. They crowd in the tails."""
        shares = np.sin(np.linspace(0, np.pi / 2, KNOTS)) ** 2
        knots = np.unique(np.quantile(self.u, shares))
        left = np.minimum(np.searchsorted(knots, self.u, "right"), len(knots) - 1) - 1
        onward = (self.u - knots[left]) / np.diff(knots)[left]
        weights = [
            np.bincount(left, share * (1 - onward), len(knots))
            + np.bincount(left + 1, share * onward)
            for share in shares_of(self.v, self.targets) / len(self.u)
        ]
        u, v = np.meshgrid(knots, self.targets)
        return self.bind(u.ravel(), v.ravel()), np.ravel(weights)

    def _mean_of(self, which: int) -> Callable[[Any, Any], Any]:
        def over_nodes(nodes: int, x: Any, y: Any) -> list[Any]:
            return _sums(which, *self._rule(nodes), x, y)

        def mean(x: Any, y: Any) -> Any:
            needed = self._nodes_needed(x)
            if type(x) is not np.ndarray:
                if needed or not self.has_tree:
                    return tuple(over_nodes(int(needed), x, y))
                return tuple(self._over_tree(which, np.array([[x]]), np.array([[y]]))[:, 0])
            results = np.empty(((1, 2, 3, 3)[which], x.size))
            flat_x, flat_y, needed = x.reshape(-1, 1), y.reshape(-1, 1), np.ravel(needed)
            for nodes in np.unique(needed).tolist():
                rows = np.flatnonzero(needed == nodes)
                if nodes or not self.has_tree:
                    over, per_chunk = partial(over_nodes, nodes), CHUNK // self._rule(nodes)[1].size
                else:
                    over, per_chunk = partial(self._over_tree, which), MODELS_AT_ONCE
                for first in range(0, len(rows), per_chunk):
                    chunk = rows[first : first + per_chunk]
                    results[:, chunk] = over(flat_x[chunk], flat_y[chunk])
            return tuple(results.reshape(len(results), *x.shape))

        return mean

    def _over_tree(self, which: int, x: Any, y: Any) -> Any:
        with np.errstate(all="ignore"):
            models, stretches = self.tree.cover(abs(x[:, 0]), (-y * self.has_bias / x)[:, 0])
        sums, per_chunk = [], CHUNK // self.tree.rules.u.shape[1] // 2
        for first in range(0, len(models), per_chunk):
            rows, chunk = models[first : first + per_chunk], stretches[first : first + per_chunk]
            u, v, weights = (column[chunk] for column in self.tree.rules)
            sums.append(_sums(which, self.bind(u, v), weights, x[rows], y[rows]))
        return np.array([np.bincount(models, terms) for terms in np.hstack(sums)])

    def _nodes_needed(self, x: Any) -> Any:
        """A power of two, or 0 for the samples themselves."""
        if self.most_nodes < 32:
            return np.zeros(x.shape, dtype=int) if type(x) is np.ndarray else 0
        with np.errstate(all="ignore"):
            needed = DIGITS / np.arcsinh(self.strip / (abs(x) * self.half_range))
            nodes = 2 ** np.ceil(np.log2(np.fmax(needed, 32)))
        return np.where(nodes <= self.most_nodes, nodes, 0).astype(int)

    def _rule(self, nodes: int) -> tuple[Functions, Any]:
        if nodes not in self.rules:
            self.rules[nodes] = self._new_rule(nodes)
        return self.rules[nodes]

    def _new_rule(self, nodes: int) -> tuple[Functions, Any]:
        if not nodes:
            return self.bind(self.u, self.v), np.full(len(self.u), 1 / len(self.u))
        shares, t = shares_of(self.v, self.targets), (self.u - self.middle) / self.half_range
        moments = chebyshev_moments(t, nodes, lambda at: (shares * at).mean(axis=1))
        places, to_weights = chebyshev_nodes(nodes)
        u, v = np.meshgrid(self.middle + self.half_range * places, self.targets, indexing="ij")
        return self.bind(u.ravel(), v.ravel()), (to_weights @ moments).ravel()


def _sums(which: int, functions: Functions, weights: Any, x: Any, y: Any) -> list[Any]:
    checkpoint()
    outputs: Any = functions[which](x, y)
    return [(output * weights).sum(axis=-1) for output in (outputs if which else [outputs])]
