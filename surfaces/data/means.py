"""The mean of a per-sample loss over many samples, without visiting them all.

The loss is analytic in the input u and at most quadratic in the target v, so it equals its
interpolant on a few Chebyshev nodes to rounding. The mean of the interpolant is a weighted sum over
those nodes, with weights that depend on the data alone. A steeper model needs more nodes; once it
needs about as many as there are samples, the samples themselves are used.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from surfaces.formula.compiler import Functions

DIGITS = 42  # The interpolation error falls below exp(-DIGITS).
MOST_NODES = 1024
CHUNK = 1 << 15


class SampleMeans:
    """`bind(u, v)` gives the per-sample functions. The model's input is x·u plus a constant, and
    it is analytic within `strip` of the real axis.
    """

    def __init__(
        self, bind: Callable[..., Functions], u: Any, v: Any, targets: Any, strip: float
    ) -> None:
        self.bind, self.u, self.v, self.targets, self.strip = bind, u, v, targets, strip
        self.middle, self.half_range = (u.max() + u.min()) / 2, np.ptp(u) / 2
        self.rules: dict[int, tuple[Functions, Any]] = {
            0: (bind(u, v), np.full(len(u), 1 / len(u)))
        }
        self.most_nodes = min(MOST_NODES, len(u) // (2 * len(targets)))

    def functions(self) -> Functions:
        value, gradient, both, hessian = (self._mean_of(i) for i in range(4))
        return Functions(lambda x, y: value(x, y)[0], gradient, both, hessian)

    def _mean_of(self, which: int) -> Callable[[Any, Any], Any]:
        def over_nodes(nodes: int, x: Any, y: Any) -> list[Any]:
            functions, weights = self._rule(nodes)
            outputs: Any = functions[which](x, y)
            return [(output * weights).sum(axis=-1) for output in (outputs if which else [outputs])]

        def mean(x: Any, y: Any) -> Any:
            needed = self._nodes_needed(x)
            if type(x) is not np.ndarray:
                return tuple(over_nodes(int(needed), x, y))
            results = np.empty(((1, 2, 3, 3)[which], x.size))
            flat_x, flat_y, needed = x.reshape(-1, 1), y.reshape(-1, 1), np.ravel(needed)
            for nodes in np.unique(needed).tolist():
                rows = np.flatnonzero(needed == nodes)
                per_chunk = max(CHUNK // len(self._rule(nodes)[1]), 1)
                for first in range(0, len(rows), per_chunk):
                    chunk = rows[first : first + per_chunk]
                    results[:, chunk] = over_nodes(nodes, flat_x[chunk], flat_y[chunk])
            return tuple(results.reshape(len(results), *x.shape))

        return mean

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
            self.rules[nodes] = self._interpolating_rule(nodes)
        return self.rules[nodes]

    def _interpolating_rule(self, nodes: int) -> tuple[Functions, Any]:
        shares = np.array(
            [
                np.prod(
                    [
                        (self.v - other) / (target - other)
                        for other in self.targets
                        if other != target
                    ],
                    axis=0,
                )
                for target in self.targets
            ]
        )
        t = (self.u - self.middle) / self.half_range
        moments, previous, current = [], t, np.ones_like(t)
        for _ in range(nodes):
            moments.append((shares * current).mean(axis=1))
            previous, current = current, 2 * t * current - previous
        moments[0] = moments[0] / 2
        angles = np.pi * (np.arange(nodes) + 0.5) / nodes
        weights = 2 / nodes * np.cos(np.outer(angles, np.arange(nodes))) @ np.array(moments)
        u, v = np.meshgrid(
            self.middle + self.half_range * np.cos(angles), self.targets, indexing="ij"
        )
        return self.bind(u.ravel(), v.ravel()), weights.ravel()
