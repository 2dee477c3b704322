"""Runs a rule as machine code: its step is recorded once, and the kernel repeats it.

What does not depend on the point, such as `beta**t` or a schedule, NumPy works out beforehand for
all steps at once.
"""

from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from descent_lab.optimizers.algebra import FEW_COORDINATES
from descent_lab.optimizers.arrays import Floats, Matrix, Number, Vector, take
from descent_lab.optimizers.engine.oracle import Oracle, noise_of
from descent_lab.optimizers.engine.stepping import as_arrays, first_state, step
from descent_lab.optimizers.kernel import machine
from descent_lab.optimizers.kernel.lowering import LANES
from descent_lab.optimizers.kernel.machine import TILE, Code, Columns, Function, Kernel, aligned
from descent_lab.optimizers.kernel.tape import RecordedTable, RecordedVector, Tape
from descent_lab.optimizers.problem import Problem
from descent_lab.optimizers.rules import Variables
from descent_lab.optimizers.stopping.early import Stops
from descent_lab.optimizers.stopping.judge import Counts, Record, course_of
from descent_lab.optimizers.stopping.measures import Units
from descent_lab.optimizers.stopping.review import (
    FLAGS,
    VECTORS,
    Course,
    Review,
    Tables,
    landmark_tables,
    review,
)
from descent_lab.optimizers.task import Task

WORTH_COMPILING = 2e6
"""From so many steps on, a kernel gets its problem written into it, which saves the calls."""
MOST_COMPILED_IN_PLACE = 150
"""Operations. Beside more, a call costs nothing."""

_FUNCTIONS: WeakKeyDictionary[Problem, Function] = WeakKeyDictionary()


def can_fuse(task: Task) -> bool:
    """It never depends on the number of runs, so a run takes one route, alone or in a batch."""
    problem = task.problem
    is_small = len(problem.scale.size) <= FEW_COORDINATES
    return task.optimizer.is_fusable and problem.is_elementwise and is_small


def _function_of(problem: Problem) -> Function:
    def value_and_gradient(p: list[Any]) -> list[Any]:
        f, g = problem.value_and_gradient(np.array(p))
        return [f, *g]

    if problem not in _FUNCTIONS:
        _FUNCTIONS[problem] = Function.of(value_and_gradient, len(problem.scale.size))
    return _FUNCTIONS[problem]


class _Called(Problem):
    """The problem as a kernel sees it."""

    is_elementwise = True

    def value_and_gradient(self, p: Any) -> tuple[Any, Any]:
        f, *g = p.tape.call(machine.PROBLEM, list(p), len(p) + 1)
        return f, RecordedVector(g)

    def hessian(self, p: Vector) -> Matrix:
        raise NotImplementedError("rules that need the Hessian run in NumPy")


class AsCompiled(_Called):
    """For NumPy code that must get the very digits that the kernel got."""

    def __init__(self, problem: Problem) -> None:
        self.function = _function_of(problem)

    def value_and_gradient(self, p: Vector) -> tuple[Number, Vector]:
        results = machine.evaluate(self.function, p, len(p) + 1)
        return results[0], results[1:]


def _columns(array: Floats) -> list[Columns]:
    """Of an array of shape (indices, runs) or (indices, n, runs)."""
    return [Columns(part) for part in (array.swapaxes(0, 1) if array.ndim == 3 else [array])]


def _table(tape: Tape, array: Floats) -> RecordedTable:
    return RecordedTable(tape, list(map(tape.slot, _columns(array))), array.ndim == 3)


class Flight(NamedTuple):
    states: dict[str, Floats]
    """The point and the rule's state. Each has the steps first, and the runs last."""
    loss_sum: Floats
    cost: Counts
    """The evaluations of each step."""
    kernel: Kernel


def timed_inputs(task: Task, oracle: Oracle, n: int) -> tuple[Floats, Variables]:
    """`t` and the settings for all steps, with the steps last. The oracle gets their noise."""
    settings = as_arrays(task.settings)
    settings |= {k: v[:, None] for k, v in settings.items() if type(v) is np.ndarray}
    if task.factors is not None:
        settings["lr"] = settings["lr"] * task.factors
    if (noise := noise_of(task.conditions, task.steps + 1, n)) is not None:
        oracle.noise = noise[:, None]
    return np.arange(1.0, task.steps + 2), settings


def _prepare(task: Task, starts: Vector, kept: tuple[str, ...]) -> Flight:
    """Only what is `kept` has all its steps afterwards."""
    rule, problem, (n, runs) = task.optimizer.rule, task.problem, starts.shape
    tape, oracle = Tape(inverts_divisors=True), Oracle(_Called(), task.conditions.clip)
    states, is_tiled = {}, "p" not in kept
    for name, value in first_state(rule, starts, as_arrays(task.settings), oracle).items():
        length = task.steps + 2 if name in (*kept, "p") else 1
        states[name] = aligned(length, n, TILE if name == "p" and is_tiled else runs)
        if name != "p":
            states[name][0] = value
    loss_sum = np.zeros((1, runs))

    tables = {name: _table(tape, array) for name, array in (states | {"Σ": loss_sum}).items()}
    state = {name: table[tape.time] for name, table in tables.items()}
    later = {"Σ": state.pop("Σ") + abs(oracle.problem.value(state["p"]))}
    later |= step(rule, state, *timed_inputs(task, oracle, n), oracle)
    for name, table in tables.items():
        table.set_next(later[name])
    inner = _function_of(problem).operations
    is_worth_it = runs * task.steps > WORTH_COMPILING and len(inner) < MOST_COMPILED_IN_PLACE
    code = machine.kernel_code(tuple(tape.operations), inner if is_worth_it else None)
    kernel = Kernel(code, tape.inputs, task.steps + 1)
    return Flight(states, loss_sum, np.array(oracle.spent), kernel)


def _copying(source: Vector, path: Floats) -> Kernel:
    """Puts each tile's starts at the head of its path."""
    tape = Tape()
    _table(tape, path[:1]).set_next(source[..., None])
    return Kernel(machine.kernel_code(tuple(tape.operations)), tape.inputs, 1)


def _flat(*groups: tuple[Floats, ...]) -> list[Floats]:
    return [
        part
        for group in groups
        for value in group
        for part in (value if value.ndim == 3 else [value])
    ]


@cache
def _review_code(n: int) -> Code:
    """Its slots are those of the tables, the course, the units and the review, in their order."""
    tape, vector = Tape(), np.empty((1, n, 1))
    tables: Any = [_table(tape, table) for table in (vector, vector[:, 0], vector, vector)]

    def given(is_vector: bool = False) -> Any:
        return tape.lift(np.empty((n, 1, 1) if is_vector else ()))

    def shared() -> Any:
        return tape.record("uniform", given())

    course = Course(*(given() if name == "loss_sum" else shared() for name in Course._fields))
    units = Units(*(given(name in ("centre", "per_size")) for name in Units._fields))
    findings = review(_Called().value_and_gradient, Tables(*tables), course, units)
    for name, finding in zip(Review._fields, findings, strict=True):
        _table(tape, vector if name in VECTORS else vector[:, 0]).set_next(finding)
    return machine.kernel_code(tuple(tape.operations))


def _padded(task: Task, starts: Vector) -> tuple[Task, Vector]:
    """To a whole number of lanes."""
    runs = starts.shape[1]
    if runs % LANES == 0:
        return task, starts
    return task.of_runs(rows := np.minimum(np.arange(runs + -runs % LANES), runs - 1)), take(
        starts, rows
    )


def fly(task: Task, starts: Vector, kept: tuple[str, ...] = ("p",)) -> Flight:
    """Runs go on after they have broken. The arrays are padded with copies of the last run."""
    task, starts = _padded(task, starts)
    flight = _prepare(task, starts, kept)
    flight.states["p"][0] = starts
    machine.run([flight.kernel], _function_of(task.problem), starts.shape[1])
    return flight


def recorded(
    task: Task, starts: Vector, target: float, keeps_paths: bool = False
) -> tuple[Record, Floats]:
    """Also gives the paths, if they are kept."""
    wanted = starts.shape[1]
    task, starts = _padded(task, starts)
    flight, (n, runs) = _prepare(task, starts, ("p",) * keeps_paths), starts.shape
    path, last = flight.states["p"], np.array(float(task.steps))
    course = course_of(task, last, flight.loss_sum, target)
    landmarks = [table.repeat(LANES, axis=-1) for table in landmark_tables(task.problem)]
    findings = [aligned(1, *[n] * (name in VECTORS), runs) for name in Review._fields]
    inputs = [
        *(columns for table in (path, *landmarks) for columns in _columns(table)),
        *(Columns(known) if known is flight.loss_sum else known for known in course),
        *_flat(Units.of(task.problem, starts[..., None], task.tolerance)),
        *(columns for finding in findings for columns in _columns(finding)),
    ]
    kernels = _copying(starts, path), flight.kernel, Kernel(_review_code(n), inputs, 1)
    machine.run(kernels, _function_of(task.problem), runs)
    seen: dict[str, Any] = {
        name: finding[0, ..., :wanted]
        for name, finding in zip(Review._fields, findings, strict=True)
    }
    seen |= {name: seen[name] > 0 for name in FLAGS}
    record = Record(
        last,
        Stops.none(wanted),
        Review(**seen),
        lambda steps: np.multiply.outer(flight.cost, steps),
    )
    return record, path[..., :wanted]
