"""An array that looks like one run's, and holds a whole batch.

So `np.linalg.norm(g)` is each run's own norm. Whatever it cannot do raises an error, and the caller
then takes the runs one at a time.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from descent_lab.optimizers.arrays import Flag


class RunsDisagree(BaseException):
    """At an `if`. It is no `Exception`, so that a rule's own handlers let it pass."""

    def __init__(self, answers: Flag) -> None:
        self.answers = answers


class PerRun(NDArrayOperatorsMixin):
    """`runs` has the runs along its first axis, which is hidden."""

    def __init__(self, runs: NDArray[Any]) -> None:
        self.runs, self.shape, self.ndim, self.dtype = (
            runs,
            runs.shape[1:],
            runs.ndim - 1,
            runs.dtype,
        )
        self.size = runs.size // len(runs)

    def __len__(self) -> int:
        return len(self.runs[0])

    def __iter__(self) -> Iterator["PerRun"]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, index: Any) -> "PerRun":
        return PerRun(self.runs[_behind_runs(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, PerRun) and index.dtype == bool and np.ndim(value) == 0:
            self.runs[...] = np.where(*_aligned(index, value, self))
        else:
            self.runs[_behind_runs(index)] = _aligned(self[index], value)[1]

    def astype(self, dtype: Any) -> "PerRun":
        return PerRun(self.runs.astype(dtype))

    def __bool__(self) -> bool:
        answers = self.runs.reshape(len(self.runs)).astype(bool)
        if answers.any() != answers.all():
            raise RunsDisagree(answers)
        return bool(answers[0])

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in ("sum", "mean", "max", "min", "any", "all", "dot", "clip", "copy"):
            raise AttributeError(name)
        return lambda *arguments, **options: getattr(np, name)(self, *arguments, **options)

    def __pow__(self, exponent: Any) -> Any:
        return _power(self, exponent)

    def __rpow__(self, base: Any) -> Any:
        return _power(base, self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        (out,) = options.pop("out", (None,))
        if ufunc is np.matmul and not options and out is None:
            return _dot(*operands)
        if method != "__call__" or options or ufunc.signature or ufunc.nout > 1:
            return NotImplemented
        result = PerRun(ufunc(*_aligned(*operands)))
        # One run's single number is immutable, so `+=` makes a new one.
        if out is None or not out.ndim:
            return result
        out[...] = result
        return out

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Any:
        if function in (np.where, np.clip) and len(operands) == 3:
            return PerRun(function(*_aligned(*operands), **options))
        if function in (
            np.zeros_like,
            np.ones_like,
            np.full_like,
            np.copy,
            np.nan_to_num,
            np.round,
        ):
            return PerRun(function(self.runs, *operands[1:], **options))
        if function in (np.sum, np.mean, np.max, np.min, np.amax, np.amin, np.any, np.all):
            return _reduced(function, *operands, **options)
        if function in _BY_HAND:
            return _BY_HAND[function](*operands, **options)
        return NotImplemented


def _behind_runs(index: Any) -> tuple[Any, ...]:
    parts = index if type(index) is tuple else (index,)
    if not all(part is None or part is ... or isinstance(part, int | slice) for part in parts):
        raise TypeError("only plain indices")
    return slice(None), *parts


def gathered(value: Any) -> Any:
    """`np.array([a, b])` of hidden runs gives an array of objects. This hides their runs again."""
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim:
        return _stack(list(value))
    return value


def _aligned(*operands: Any) -> list[Any]:
    """Plain arrays that broadcast as the operands would in one run."""
    operands = tuple([gathered(np.array(x) if type(x) in (list, tuple) else x) for x in operands])
    ndim = max([getattr(x, "ndim", 0) for x in operands])
    return [x.runs[:, *[None] * (ndim - x.ndim)] if isinstance(x, PerRun) else x for x in operands]


def _power(base: Any, exponent: Any) -> Any:
    """`**` on single numbers is the C library's, which NumPy's `power` need not equal."""
    is_single = all(getattr(x, "ndim", 0) == 0 for x in (base, exponent))
    return (np.float_power if is_single else np.power)(base, exponent)


def _reduced(function: Any, a: PerRun, axis: int | None = None, keepdims: bool = False) -> PerRun:
    axes = tuple(range(1, a.ndim + 1)) if axis is None else normalize_axis_index(axis, a.ndim) + 1
    return PerRun(function(a.runs, axes, keepdims=keepdims))


_PRODUCTS = {(1, 1): np.vecdot, (2, 1): np.matvec, (1, 2): np.vecmat, (2, 2): np.matmul}


def _dot(a: Any, b: Any) -> PerRun:
    """Contiguous, so that BLAS rounds as it does for one run."""
    product = _PRODUCTS[np.ndim(a), np.ndim(b)]
    return PerRun(
        product(*(np.ascontiguousarray(x.runs) if type(x) is PerRun else x for x in (a, b)))
    )


def _norm(a: PerRun, ord: Any = None, axis: int | None = None, keepdims: bool = False) -> Any:
    if a.ndim != 1:
        raise TypeError("only vectors")
    if ord in (None, 2) and axis is None and not keepdims:
        return np.sqrt(_dot(a, a))
    return PerRun(np.linalg.norm(a.runs, ord, 1, keepdims))


def _stack(items: Any, axis: int = 0) -> Any:
    items = list(map(gathered, items))
    if not any(isinstance(item, PerRun) for item in items):
        return np.array(items)
    arrays = np.broadcast_arrays(*_aligned(*items))
    return PerRun(np.stack(arrays, normalize_axis_index(axis, arrays[0].ndim) + 1))


_BY_HAND: dict[Any, Callable[..., Any]] = {
    np.dot: _dot,
    np.outer: lambda a, b: a[:, None] * b[None, :],
    np.linalg.norm: _norm,
    np.stack: _stack,
    np.shape: lambda a: a.shape,
    np.ndim: lambda a: a.ndim,
}
