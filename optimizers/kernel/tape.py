"""Repeats a step on a large batch without allocating.

In rules written as in a textbook, each operation makes a new array, and a large batch spends much
of its time on fresh memory. Here one step is recorded as it runs, and later steps replay the
very same operations into a few reused buffers. The results are the same to the last bit.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class Operation(NamedTuple):
    function: Callable[..., Any]
    operands: tuple[int, ...]
    result: int


class Tape:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self.operations: list[Operation] = []
        self._known: dict[Any, Recorded] = {}

    def hold(self, value: Any) -> "Recorded":
        self.values.append(value)
        return Recorded(self, len(self.values) - 1)

    def _place_of(self, operand: Any) -> int:
        """Equal constants share a place, so that what x and y have in common is computed once."""
        if isinstance(operand, Recorded):
            return operand.place
        key = id(operand) if np.ndim(operand) else repr(operand)
        if key not in self._known:
            self._known[key] = self.hold(operand)
        return self._known[key].place

    def record(self, function: Callable[..., Any], *operands: Any) -> "Recorded":
        places = tuple(self._place_of(operand) for operand in operands)
        if (function, places) not in self._known:
            result = self.hold(function(*(self.values[place] for place in places)))
            self.operations.append(Operation(function, places, result.place))
            self._known[function, places] = result
        return self._known[function, places]


class Recorded(NDArrayOperatorsMixin):
    """Stands for a value on a tape. It has no truth value, so a branch on it cannot go unseen."""

    def __init__(self, tape: Tape, place: int) -> None:
        self.tape, self.place = tape, place

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **options: Any) -> Any:
        return self.tape.record(ufunc, *operands)

    def __rpow__(self, base: Any) -> Any:
        return self.tape.record(operator.pow, base, self)

    def __bool__(self) -> bool:
        raise TypeError("a rule must choose with `pick`, not with `if`")


def _aligned(size: int) -> Any:
    """On a cache line, so that no vector load straddles two."""
    spare = np.empty(size + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + size]


class Replay:
    """Records `step(t, *carried)`, which gives the next `carried`, and then runs it in place."""

    def __init__(self, step: Callable[..., Sequence[Any]], t: int, carried: Sequence[Any]) -> None:
        tape, size = Tape(), len(carried[0])
        self.carried = [_aligned(size) for _ in carried]
        for buffer, value in zip(self.carried, carried, strict=True):
            buffer[:] = value
        outputs = [output.place for output in step(*map(tape.hold, (t, *self.carried)))]
        last_use = {place: i for i, op in enumerate(tape.operations) for place in op.operands}
        last_use |= dict.fromkeys(outputs, len(tape.operations))

        # A ufunc reads a 0-d array faster than a float, and it can be rewritten for each t.
        homes = [np.asarray(value) for value in tape.values]
        self._homes = homes
        self._scalar_operations = [op for op in tape.operations if not homes[op.result].ndim]
        self._calls: list[tuple[Callable[..., Any], tuple[Any, ...]]] = []
        free: list[Any] = []
        lent: set[int] = set()
        for i, (function, operands, result) in enumerate(tape.operations):
            if not homes[result].ndim:
                continue
            free += [homes[place] for place in lent & set(operands) if last_use[place] == i]
            replaced = 1 + outputs.index(result) if result in outputs else None
            if replaced and last_use.get(replaced, 0) <= i:
                homes[result] = homes[replaced]
            elif homes[result].dtype == float:
                homes[result] = free.pop() if free else _aligned(size)
                lent.add(result)
            self._calls.append(
                (_writing_last(function), tuple(homes[p] for p in (*operands, result)))
            )
        self._calls += [
            (np.copyto, (buffer, homes[place]))
            for buffer, place in zip(self.carried, outputs, strict=True)
            if homes[place] is not buffer
        ]
        self._scalars = [value if np.ndim(value) == 0 else None for value in tape.values]

    def advance(self, t: int) -> None:
        scalars, homes = self._scalars, self._homes
        scalars[0] = homes[0][()] = t
        for function, operands, result in self._scalar_operations:
            scalars[result] = homes[result][()] = function(*[scalars[place] for place in operands])
        for function, arguments in self._calls:
            function(*arguments)


def _writing_last(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with its output as a last argument, as most ufuncs already take it."""
    if isinstance(function, np.ufunc) and function not in (np.maximum, np.minimum):
        return function
    return lambda *arrays: np.copyto(arrays[-1], function(*arrays[:-1]))
