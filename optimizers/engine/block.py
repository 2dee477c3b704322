"""A stretch of steps between two looks at whether the runs have ended."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.engine.rows import Number

Rows = NDArray[np.intp]


class Block(NamedTuple):
    """`xs[0]` is the point after `first` steps. `rows` numbers the runs that are still going."""

    rows: Rows
    first: int
    xs: list[Number]
    ys: list[Number]
    spent_before: tuple[Number, ...]
    spent_after: tuple[Number, ...]

    @property
    def last(self) -> int:
        return self.first + len(self.xs) - 1

    def trail(self, which: Rows) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """x and y of some live rows, each of shape (points, rows)."""
        if type(self.xs[0]) is not np.ndarray:
            return np.array(self.xs)[:, None], np.array(self.ys)[:, None]
        return np.array([x[which] for x in self.xs]), np.array([y[which] for y in self.ys])

    def spent_at(self, which: Rows, index: Any) -> NDArray[np.int64]:
        """Evaluations so far, shape (3, rows). Only methods of fixed cost have long blocks."""
        spent = np.empty((3, which.size), dtype=np.int64)
        for kind, (before, after) in enumerate(
            zip(self.spent_before, self.spent_after, strict=True)
        ):
            before, after = select(before, which), select(after, which)
            spent[kind] = before + (after - before) * index // max(len(self.xs) - 1, 1)
        return spent


def select(value: Number, which: Rows) -> NDArray[Any]:
    """The chosen rows of a value that may be one for all."""
    return value[which] if type(value) is np.ndarray else np.full(which.shape, value)


def start_of_final_stretch(holds: NDArray[np.bool_]) -> Rows:
    """For each column, the index from which `holds` is true to the end."""
    return np.where(holds.all(axis=0), 0, len(holds) - np.argmin(holds[::-1], axis=0))
