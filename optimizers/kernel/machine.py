"""Compiles tapes, and runs them on arrays.

Code is found again by the tape's operations, never by a name or by the values of its inputs. A
problem is compiled apart from the kernels that call it, so a new formula costs one small function.
"""

import ctypes
import itertools
import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from inspect import signature
from threading import RLock
from typing import Any, NamedTuple, ParamSpec, cast

import numpy as np

from descent_lab.optimizers.arrays import Floats
from descent_lab.optimizers.kernel import elementary, lowering
from descent_lab.optimizers.kernel.lowering import LANES
from descent_lab.optimizers.kernel.tape import (
    Operations,
    Recorded,
    RecordedTable,
    RecordedVector,
    Tape,
)

TILE = 4 * LANES
"""So many runs go through all their steps together. Their paths stay in the processor's cache."""
PROBLEM = "problem"
"""The name by which a kernel calls its problem."""

P = ParamSpec("P")
_LOCK = RLock()
_NUMBERS = itertools.count()
_DRIVER = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 6)


class Code(NamedTuple):
    address: int
    owner: object
    """The code is freed with it."""


@cache
def _compiler() -> tuple[Any, Any, Any]:
    import llvmlite.binding as llvm  # A command that runs nothing need not load it.

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=1, jit=True
    )
    return llvm, target, llvm.create_lljit_compiler(target)


def _compile(source: str) -> Code:
    llvm, target, linker = _compiler()
    with llvm.create_context() as context, llvm.parse_assembly(source, context) as module:
        image = target.emit_object(module)
    builder = llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
    library = builder.export_symbol("entry").link(linker, f"kernel{next(_NUMBERS)}")
    return Code(library["entry"], (library, linker))


def _recorded(function: Callable[..., Sequence[Any]], arguments: int) -> Tape:
    tape = Tape()
    results = function(*(tape.record("argument", detail=i) for i in range(arguments)))
    tape.record("return", *results)
    return tape


def _once(most: int | None) -> Callable[[Callable[P, Code]], Callable[P, Code]]:
    """A cache in which a second thread waits for the first. Otherwise it would get code that the
    cache does not keep alive.
    """

    def decorate(function: Callable[P, Code]) -> Callable[P, Code]:
        cached: Any = lru_cache(most)(function)

        def locked(*arguments: P.args, **options: P.kwargs) -> Code:
            with _LOCK:
                return cast(Code, cached(*arguments, **options))

        return locked

    return decorate


@cache
def _elementary(name: str) -> Operations:
    function = elementary.FUNCTIONS[name]
    return tuple(_recorded(function, len(signature(function).parameters)).operations)


@_once(None)  # Other code holds their addresses.
def _elementary_code(name: str) -> Code:
    return _compile(lowering.function_source(_elementary(name), _address_of))


def _address_of(name: str) -> int | None:
    return None if name == PROBLEM else _elementary_code(name).address


@_once(64)
def _function_code(operations: Operations) -> Code:
    return _compile(lowering.function_source(operations, _address_of))


@_once(128)
def kernel_code(operations: Operations, problem: Operations | None = None) -> Code:
    """With a `problem`, one piece of code for that problem alone. It gives the same digits."""

    def in_place(name: str) -> Operations | None:
        return problem if name == PROBLEM else _elementary(name)

    return _compile(lowering.kernel_source(operations, in_place if problem else _address_of))


@_once(None)
def _driver_code() -> Code:
    return _compile(lowering.DRIVER_SOURCE)


class Function(NamedTuple):
    code: Code
    constants: Floats
    operations: Operations

    @classmethod
    def of(cls, function: Callable[[list[Recorded]], Sequence[Any]], arguments: int) -> "Function":
        tape = _recorded(lambda *p: function(list(p)), arguments)
        operations = tuple(tape.operations)
        return cls(_function_code(operations), np.array(tape.inputs, dtype=float), operations)


class Columns(NamedTuple):
    """An array for a kernel to use in place, with the index down and the runs across. If it is only
    as wide as a tile, each tile has it in turn.
    """

    array: Floats


def columns_of(array: Floats) -> list[Columns]:
    """Of an array of shape (indices, runs) or (indices, n, runs)."""
    return [Columns(part) for part in (array.swapaxes(0, 1) if array.ndim == 3 else [array])]


def table_of(tape: Tape, array: Floats) -> RecordedTable:
    return RecordedTable(tape, list(map(tape.slot, columns_of(array))), array.ndim == 3)


class Kernel(NamedTuple):
    code: Code
    inputs: Sequence[Any]
    """For each slot of its tape: `Columns`, or else anything that broadcasts to (runs, times)."""
    times: int
    """An array that varies with time has this many indices, and one more if it is written."""


def aligned(*shape: int) -> Floats:
    """On a cache line, so that no group of lanes straddles two."""
    size = math.prod(shape)
    spare = np.empty(size + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + size].reshape(shape)


def _laid_out(value: Any) -> Floats:
    if isinstance(value, Columns):
        return value.array
    across = np.array(value, dtype=float, ndmin=2, copy=None).T
    return np.ascontiguousarray(across) if across.shape[1] > 1 else across.repeat(LANES, axis=1)


def _described(array: Floats, runs: int) -> tuple[int, ...]:
    """The fields that `lowering` reads."""
    length, width = array.shape
    if array.strides[1] != 8 or width not in (runs, TILE, LANES):
        raise ValueError(f"an array of shape {array.shape} does not fit {runs} runs")
    index_stride = array.strides[0] // 8 * (length > 1)
    return array.ctypes.data, index_stride, width == runs, width != LANES, length - 1


def run(kernels: Sequence[Kernel], problem: Function, runs: int) -> None:
    """`runs` is a multiple of `LANES`. Other threads go on meanwhile."""
    arrays = [list(map(_laid_out, kernel.inputs)) for kernel in kernels]
    descriptions = [
        np.array([_described(array, runs) for array in own], np.int64) for own in arrays
    ]
    entries = np.array(
        [
            (kernel.code.address, description.ctypes.data, kernel.times)
            for kernel, description in zip(kernels, descriptions, strict=True)
        ],
        np.int64,
    )
    constants = problem.constants.ctypes.data
    drive = _DRIVER(_driver_code().address)
    drive(entries.ctypes.data, len(kernels), problem.code.address, constants, runs, TILE)


def evaluate(function: Function, arguments: Floats, count: int) -> Floats:
    """Its `count` results along the first axis, as its arguments are."""
    size = arguments[0].size
    padded = np.pad(arguments.reshape(len(arguments), size), ((0, 0), (0, -size % LANES)), "edge")
    tape, results = Tape(), np.empty((count, 1, padded.shape[1]))
    table = table_of(tape, results.swapaxes(0, 1))
    table.set_next(RecordedVector(tape.call(PROBLEM, list(padded[..., None]), count)))
    run([Kernel(kernel_code(tuple(tape.operations)), tape.inputs, 1)], function, padded.shape[1])
    return results[:, 0, :size].reshape(count, *arguments.shape[1:])
