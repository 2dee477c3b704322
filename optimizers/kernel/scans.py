"""Searches along an index, for each run by itself. NumPy tries many indices at once, while a tape
gets a loop. A run's numbers have shape (runs, 1), and so do the results.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from descent_lab.optimizers.arrays import Flag, Floats
from descent_lab.optimizers.kernel.tape import Recorded

MOST_AT_ONCE = 1 << 16


class Table:
    """Of shape (indices, runs) or (indices, n, runs). One column may serve all runs."""

    def __init__(self, array: Floats) -> None:
        self.array = array

    def __getitem__(self, index: Floats | int) -> Floats:
        array, runs = self.array, self.array.shape[-1]
        whole = np.minimum(np.array(index, np.intp, ndmin=2), len(array) - 1)
        places = np.maximum(whole, 0) * array[0].size + np.arange(runs)[:, None]
        if array.ndim == 3:
            places = places + runs * np.arange(array.shape[1])[:, None, None]
        return np.asarray(array.take(places))


def _stretches(count: Floats) -> Iterator[Floats]:
    """The indices below `count`, which may be lowered meanwhile, in growing numbers."""
    done, most = 0, max(MOST_AT_ONCE // count.size, 1)
    while done < count.max():
        indices = np.arange(done, min(done + min(max(done, most // 1024, 2), most), count.max()))
        yield indices
        done += len(indices)


def first(count: Floats, holds: Callable[[Floats], Flag]) -> Floats:
    """The first k below `count` for which it holds, or else `count`."""
    if isinstance(count, Recorded):

        def try_next(k: Any, count: Any) -> list[Any]:
            return [np.where(holds(k) & (k < count), k, count)]

        return count.tape.loop(try_next, count)[0]
    count = np.array(count, dtype=float)
    for k in _stretches(count):
        count[:] = np.where(holds(k) & (k < count), k, count).min(axis=-1, keepdims=True)
    return count


def lowest(count: Floats, value: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
    """The lowest value for any k below `count`, and the first k that has it."""
    if isinstance(count, Recorded):

        def try_next(k: Any, count: Any, least: Any, place: Any) -> list[Any]:
            is_lower = ((here := value(k)) < least) & (k < count)
            return [count, np.where(is_lower, here, least), np.where(is_lower, k, place)]

        return tuple(count.tape.loop(try_next, count, np.inf, 0)[1:])
    least, place = np.full(count.shape, np.inf), np.zeros(count.shape)
    for k in _stretches(count):
        values = np.fmin(np.where(k < count, value(k), np.inf), np.inf)
        is_lower = (here := values.min(axis=-1, keepdims=True)) < least
        least = np.where(is_lower, here, least)
        place = np.where(is_lower, k[values.argmin(axis=-1, keepdims=True)], place)
    return least, place
