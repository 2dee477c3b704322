"""Arrays and control flow that serve one run and a batch of runs alike.

A batch has one more axis, the last, with an entry for each run. One run's numbers are NumPy
scalars, which are ten times faster than arrays of length one.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Number: TypeAlias = Floats
"""Shape () or (runs,)."""
Vector: TypeAlias = Floats
"""Shape (n,) or (n, runs)."""
Matrix: TypeAlias = Floats
"""Shape (n, n) or (n, n, runs)."""
Flag: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = NDArray[np.intp]

EPSILON = float(np.finfo(float).eps)

_SINGLE = (np.bool_, bool)
Tree = TypeVar("Tree")
Carry = TypeVar("Carry", bound=tuple[Any, ...])


def where(flag: Flag | bool, if_true: ArrayLike, if_false: ArrayLike) -> Floats:
    """`np.where`, without its cost on a single run."""
    chosen: Any
    if isinstance(flag, _SINGLE):
        chosen = if_true if flag else if_false
    else:
        chosen = np.where(flag, if_true, if_false)
    return chosen  # type: ignore[no-any-return]


def some(flag: Flag | bool) -> bool:
    return bool(flag.any() if type(flag) is np.ndarray else flag)


def along_axes(values: ArrayLike, p: Vector) -> Vector:
    """One value for each coordinate, shaped to go with `p`."""
    return np.asarray(values, dtype=float).reshape(-1, *[1] * (p.ndim - 1))


def take(tree: Tree, keep: Rows) -> Tree:
    """Keep the given runs of every array in nested tuples and dicts. All else serves every run."""
    kept: Any = tree
    if isinstance(tree, np.ndarray) and tree.ndim:
        kept = tree.take(keep, axis=-1)
    elif isinstance(tree, dict):
        kept = {name: take(item, keep) for name, item in tree.items()}
    elif isinstance(tree, tuple):
        items = [take(item, keep) for item in tree]
        kept = tuple(items) if type(tree) is tuple else type(tree)(*items)
    return kept  # type: ignore[no-any-return]


def repeat_until_done(
    attempt: Callable[[Carry], tuple[Flag, tuple[Any, ...], Carry]], carry: Carry
) -> tuple[Floats, ...]:
    """Call `attempt(carry) -> (done, result, carry)` until every run is done.

    Finished runs leave the batch, so one hard run does not make the others repeat their work.
    """
    done, result, carry = attempt(carry)
    if type(done) is not np.ndarray:
        while not done:
            done, result, carry = attempt(carry)
        return result
    results = tuple(np.array(np.broadcast_arrays(item, done)[0]) for item in result)
    rows = np.arange(done.size)
    while not done.all():
        keep = np.flatnonzero(~done)
        rows = rows[keep]
        done, result, carry = attempt(take(carry, keep))
        for column, item in zip(results, result, strict=True):
            column[..., rows] = item
    return results
