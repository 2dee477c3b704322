"""Runs a rule as machine code: its step is recorded once, and the kernel repeats it.

What does not depend on the point, such as `beta**t` or a schedule, NumPy works out beforehand for
all steps at once.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from descent_lab.optimizers.algebra import FEW_COORDINATES
from descent_lab.optimizers.arrays import Floats, Vector, take
from descent_lab.optimizers.engine.compiled_problem import Called, function_of
from descent_lab.optimizers.engine.compiled_review import CompiledReview
from descent_lab.optimizers.engine.oracle import Oracle, noise_of
from descent_lab.optimizers.engine.stepping import as_arrays, first_state, step
from descent_lab.optimizers.kernel import machine
from descent_lab.optimizers.kernel.lowering import LANES
from descent_lab.optimizers.kernel.machine import (
    TILE,
    Kernel,
    aligned,
    table_of,
)
from descent_lab.optimizers.kernel.tape import Tape
from descent_lab.optimizers.rules import Variables
from descent_lab.optimizers.stopping.early import Stops
from descent_lab.optimizers.stopping.judge import Counts, Record
from descent_lab.optimizers.task import Task

WORTH_COMPILING = 2e6
"""From so many steps on, a kernel gets its problem written into it, which saves the calls."""
MOST_COMPILED_IN_PLACE = 150
"""Operations. Beside more, a call costs nothing."""


def can_fuse(task: Task) -> bool:
    """It never depends on the number of runs, so a run takes one route, alone or in a batch."""
    problem = task.problem
    is_small = len(problem.scale.size) <= FEW_COORDINATES
    return task.optimizer.is_fusable and problem.is_elementwise and is_small


class _Stepping(NamedTuple):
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


def _prepare(task: Task, starts: Vector, kept: tuple[str, ...]) -> _Stepping:
    """Only what is `kept` has all its steps afterwards."""
    rule, problem, (n, runs) = task.optimizer.rule, task.problem, starts.shape
    tape, oracle = Tape(inverts_divisors=True), Oracle(Called(), task.conditions.clip)
    states, is_tiled = {}, "p" not in kept
    for name, value in first_state(rule, starts, as_arrays(task.settings), oracle).items():
        length = task.steps + 2 if name in (*kept, "p") else 1
        states[name] = aligned(length, n, TILE if name == "p" and is_tiled else runs)
        if name != "p":
            states[name][0] = value
    loss_sum = np.zeros((1, runs))

    tables = {name: table_of(tape, array) for name, array in (states | {"Σ": loss_sum}).items()}
    state = {name: table[tape.time] for name, table in tables.items()}
    later = {"Σ": state.pop("Σ") + abs(oracle.problem.value(state["p"]))}
    later |= step(rule, state, *timed_inputs(task, oracle, n), oracle)
    for name, table in tables.items():
        table.set_next(later[name])
    inner = function_of(problem).operations
    is_worth_it = runs * task.steps > WORTH_COMPILING and len(inner) < MOST_COMPILED_IN_PLACE
    code = machine.kernel_code(tuple(tape.operations), inner if is_worth_it else None)
    kernel = Kernel(code, tape.inputs, task.steps + 1)
    return _Stepping(states, loss_sum, np.array(oracle.spent), kernel)


def _copying(source: Vector, path: Floats) -> Kernel:
    """Puts each tile's starts at the head of its path."""
    tape = Tape()
    table_of(tape, path[:1]).set_next(source[..., None])
    return Kernel(machine.kernel_code(tuple(tape.operations)), tape.inputs, 1)


def _padded(task: Task, starts: Vector) -> tuple[Task, Vector]:
    """To a whole number of lanes, with copies of the last run."""
    runs = starts.shape[1]
    if runs % LANES == 0:
        return task, starts
    rows = np.minimum(np.arange(runs + -runs % LANES), runs - 1)
    return task.of_runs(rows), take(starts, rows)


def history(task: Task, starts: Vector, names: tuple[str, ...] = ("p",)) -> dict[str, Floats]:
    """Variables at every step, each of shape (steps + 1, n, runs). Runs that blow up go on."""
    runs = starts.shape[1]
    task, starts = _padded(task, starts)
    stepping = _prepare(task, starts, names)
    stepping.states["p"][0] = starts
    machine.run([stepping.kernel], function_of(task.problem), starts.shape[1])
    return {name: stepping.states[name][:-1, :, :runs] for name in names}


def recorded(
    task: Task, starts: Vector, target: float, keeps_paths: bool = False
) -> tuple[Record, Floats]:
    """Also gives the paths, if they are kept."""
    runs = starts.shape[1]
    task, starts = _padded(task, starts)
    states, loss_sum, cost, stepping = _prepare(task, starts, ("p",) * keeps_paths)
    review = CompiledReview(task, states["p"], loss_sum, target)
    kernels = _copying(starts, states["p"]), stepping, review.kernel
    machine.run(kernels, function_of(task.problem), starts.shape[1])
    last, spent_by = np.array(float(task.steps)), partial(np.multiply.outer, cost)
    return Record(last, Stops.none(runs), review.findings(runs), spent_by), states["p"][..., :runs]
