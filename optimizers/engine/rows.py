"""Control flow that works on one run and on a batch of runs alike.

One run holds NumPy scalars, which are ten times faster than arrays of length one. A batch holds
arrays whose last axis has one row per run. Code written with these helpers serves both.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from descent_lab.optimizers.kernel.tape import Recorded

Number: TypeAlias = Any
"""A float for one run, or shape (rows,) for a batch."""
Flag: TypeAlias = Any
"""A NumPy bool for one run, or shape (rows,) for a batch."""
Vector: TypeAlias = Any
"""Shape (2,) or (2, rows)."""
Matrix: TypeAlias = Any
"""Shape (2, 2) or (2, 2, rows)."""

EPSILON = float(np.finfo(float).eps)

Carry = TypeVar("Carry", bound=tuple[Any, ...])


def pick(flag: Flag, if_true: Any, if_false: Any) -> Any:
    if type(flag) is np.ndarray:
        return np.where(flag, if_true, if_false)
    if type(flag) is Recorded:
        return flag.tape.record(np.where, flag, if_true, if_false)
    return if_true if flag else if_false


def some(flag: Flag) -> bool:
    return bool(flag.any() if type(flag) is np.ndarray else flag)


def take(tree: Any, keep: Any) -> Any:
    """Keep the given rows of every array in nested tuples and dicts; scalars serve all rows."""
    if type(tree) is np.ndarray:
        return tree.take(keep, axis=-1)
    if isinstance(tree, dict):
        return {name: take(item, keep) for name, item in tree.items()}
    if isinstance(tree, tuple):
        items = [take(item, keep) for item in tree]
        return tuple(items) if type(tree) is tuple else type(tree)(*items)
    return tree


def repeat_until_done(
    attempt: Callable[[Carry], tuple[Flag, tuple[Number, ...], Carry]], carry: Carry
) -> tuple[Number, ...]:
    """Call `attempt(carry) -> (done, result, carry)` until every row is done.

    Finished rows leave the batch, so one hard row does not make the others repeat their work.
    """
    done, result, carry = attempt(carry)
    if type(done) is not np.ndarray:
        while not done:
            done, result, carry = attempt(carry)
        return result
    results = tuple(np.array(np.broadcast_to(item, done.shape)) for item in result)
    rows = np.arange(done.size)
    while not done.all():
        keep = np.flatnonzero(~done)
        rows = rows[keep]
        done, result, carry = attempt(take(carry, keep))
        for column, item in zip(results, result, strict=True):
            column[rows] = item
    return results
