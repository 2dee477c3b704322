"""Records NumPy code as straight-line arithmetic, by running it on stand-ins for the numbers.

Python's own numbers become literals. NumPy's become inputs, so that one tape serves any values.
Whatever involves no stand-in is simply computed by NumPy, as the code runs.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

HIGHEST_POWER_BY_HAND = 12
_CALLED = {name: (name, 1, 0) for name in ("exp", "tanh", "log", "hypot", "logaddexp")}
_CALLED |= {"sin": ("sin_and_cos", 2, 0), "cos": ("sin_and_cos", 2, 1)}
"""Each ufunc's function in `elementary`, how many results that has, and which one is meant."""


class Operation(NamedTuple):
    """Its result is known by its place on the tape."""

    name: str
    operands: tuple[int, ...] = ()
    detail: Any = None


Operations = tuple[Operation, ...]


class Tape:
    """An input broadcasts to (runs, times), or to (n, runs, times) if it is a vector."""

    def __init__(self, inverts_divisors: bool = False) -> None:
        self.inverts_divisors = inverts_divisors
        """To multiply by an input's reciprocal, which is quicker and differs only by rounding."""
        self.operations: list[Operation] = []
        self.inputs: list[Any] = []
        self._known: dict[Operation, Recorded] = {}
        self._lifted: dict[int, tuple[Any, Any]] = {}
        self.time = self.record("time")

    def record(self, name: str, *operands: Any, detail: Hashable = None) -> "Recorded":
        if name in _CALLED:
            function, results, meant = _CALLED[name]
            return self.call(function, operands, results)[meant]
        places = tuple([(x if type(x) is Recorded else self.lift(x)).place for x in operands])
        operation = Operation(name, places, detail)
        if operation not in self._known:
            self._known[operation] = self._append(operation)
        return self._known[operation]

    def _append(self, operation: Operation) -> "Recorded":
        self.operations.append(operation)
        return Recorded(self, len(self.operations) - 1)

    def slot(self, array: Any) -> int:
        self.inputs.append(array)
        return len(self.inputs) - 1

    def lift(self, value: Any) -> Any:
        """The stand-in for a number or an array."""
        if isinstance(value, StandIn):
            return value
        if type(value) in (bool, int, float):
            return self.record("literal", detail=float(value).hex())
        if id(value) not in self._lifted:
            is_vector = np.ndim(value) == 3
            slots = [self.slot(part) for part in value] if is_vector else self.slot(value)
            self._lifted[id(value)] = value, slots
        slots = self._lifted[id(value)][1]
        if isinstance(slots, int):
            return self.record("input", detail=slots)
        return RecordedVector([self.record("input", detail=slot) for slot in slots])

    def apply(self, name: str, *operands: Any) -> Any:
        """Coordinate by coordinate, if any operand is a vector."""
        lifted = [x if isinstance(x, StandIn) else self.lift(x) for x in operands]
        count = max(len(x) if type(x) is RecordedVector else 0 for x in lifted)
        if not count:
            return self.record(name, *lifted)
        columns = [x if type(x) is RecordedVector else [x] * count for x in lifted]
        return RecordedVector([self.record(name, *row) for row in zip(*columns, strict=True)])

    def call(self, name: str, operands: Sequence[Any], results: int) -> list["Recorded"]:
        """A function that is compiled apart."""
        call = self.record("call", *operands, detail=(name, results))
        return [self.record("result", call, detail=i) for i in range(results)]

    def loop(self, body: Callable[..., Sequence[Any]], count: Any, *carry: Any) -> list["Recorded"]:
        """`count, *carry = body(k, count, *carry)` for k = 0, 1, ... while k < count in any run."""
        first = [self.lift(value).place for value in (count, *carry)]
        outside, counter = dict(self._known), self._append(Operation("loop"))
        carried = [
            self._append(Operation("carried", (counter.place,), i)) for i in range(len(first))
        ]
        later = [self.lift(value).place for value in body(counter, *carried)]
        self.operations[counter.place] = Operation("loop", tuple(first), tuple(later))
        self._append(Operation("repeat", (counter.place,)))
        self._known = outside
        return carried


class StandIn(NDArrayOperatorsMixin):
    """It has no truth value, so a branch on it cannot go unseen."""

    tape: Tape

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        if ufunc is np.power and np.isscalar(exponent := operands[1]):
            halves = 2 * float(exponent)  # type: ignore[arg-type]
            if halves.is_integer() and 0 < abs(halves) <= 2 * HIGHEST_POWER_BY_HAND:
                return _power(self, int(halves))
        is_by_input = ufunc is np.divide and isinstance(operands[1], np.ndarray | np.generic)
        if is_by_input and self.tape.inverts_divisors:
            return self * (1 / operands[1])
        return self.tape.apply(ufunc.__name__, *operands)

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Any:
        return self.tape.apply("where", *operands) if function is np.where else NotImplemented

    def __bool__(self) -> bool:
        raise TypeError("a rule must choose with `where`, not with `if`")


def _power(base: Any, halves: int) -> Any:
    if halves < 0:
        return 1 / _power(base, -halves)
    if halves <= 2:
        return base if halves == 2 else np.sqrt(base)
    if halves % 4:
        odd = 2 - halves % 2
        return _power(base, halves - odd) * _power(base, odd)
    root = _power(base, halves // 2)
    return root * root


class Recorded(StandIn):
    """One number of each run."""

    def __init__(self, tape: Tape, place: int) -> None:
        self.tape, self.place = tape, place


class RecordedVector(StandIn):
    def __init__(self, coordinates: list[Recorded]) -> None:
        self.tape, self.coordinates = coordinates[0].tape, coordinates

    def __len__(self) -> int:
        return len(self.coordinates)

    def __iter__(self) -> Iterator[Recorded]:
        return iter(self.coordinates)

    def __getitem__(self, axis: int) -> Recorded:
        return self.coordinates[axis]


class RecordedTable:
    """Numbers or vectors in memory, which each run reads or writes at an index of its own."""

    def __init__(self, tape: Tape, slots: list[int], holds_vectors: bool) -> None:
        self.tape, self.slots, self.holds_vectors = tape, slots, holds_vectors

    def __getitem__(self, index: Any) -> Any:
        loaded = [self.tape.record("load", index, detail=slot) for slot in self.slots]
        return RecordedVector(loaded) if self.holds_vectors else loaded[0]

    def set_next(self, value: Any) -> None:
        """At the index after the tape's time. All that is read must be read before."""
        value = self.tape.lift(value)
        parts = value if type(value) is RecordedVector else [value] * len(self.slots)
        for slot, part in zip(self.slots, parts, strict=True):
            self.tape.record("store", part, detail=slot)
