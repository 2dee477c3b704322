"""The review of each path as machine code, which serves every rule and problem."""

from functools import cache
from typing import Any

import numpy as np

from descent_lab.optimizers.arrays import Floats
from descent_lab.optimizers.engine.compiled_problem import Called
from descent_lab.optimizers.kernel import machine
from descent_lab.optimizers.kernel.lowering import LANES
from descent_lab.optimizers.kernel.machine import (
    Code,
    Columns,
    Kernel,
    aligned,
    columns_of,
    table_of,
)
from descent_lab.optimizers.kernel.tape import Tape
from descent_lab.optimizers.stopping.judge import course_of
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


@cache
def _code(n: int) -> Code:
    """Its slots are those of the tables, the course, the units and the review, in their order."""
    tape, vector = Tape(), np.empty((1, n, 1))
    tables: Any = [table_of(tape, table) for table in (vector, vector[:, 0], vector, vector)]

    def given(is_vector: bool = False) -> Any:
        return tape.lift(np.empty((n, 1, 1) if is_vector else ()))

    def shared() -> Any:
        return tape.record("uniform", given())

    course = Course(*(given() if name == "loss_sum" else shared() for name in Course._fields))
    units = Units(*(given(name in ("centre", "per_size")) for name in Units._fields))
    findings = review(Called().value_and_gradient, Tables(*tables), course, units)
    for name, finding in zip(Review._fields, findings, strict=True):
        table_of(tape, vector if name in VECTORS else vector[:, 0]).set_next(finding)
    return machine.kernel_code(tuple(tape.operations))


class CompiledReview:
    """Once `kernel` has run, `findings` are there. It reads `path` and `loss_sum` as it runs."""

    def __init__(self, task: Task, path: Floats, loss_sum: Floats, target: float) -> None:
        n, runs = path.shape[1], loss_sum.shape[1]
        course = course_of(task, np.array(float(task.steps)), loss_sum, target)
        landmarks = [table.repeat(LANES, axis=-1) for table in landmark_tables(task.problem)]
        units = Units.of(task.problem, np.empty((n, 1, 1)), task.tolerance)
        self.arrays = {name: aligned(1, *[n] * (name in VECTORS), runs) for name in Review._fields}
        inputs = [
            *(columns for table in (path, *landmarks) for columns in columns_of(table)),
            *(Columns(known) if known is loss_sum else known for known in course),
            *(part for unit in units for part in (unit if unit.ndim == 3 else [unit])),
            *(columns for array in self.arrays.values() for columns in columns_of(array)),
        ]
        self.kernel = Kernel(_code(n), inputs, 1)

    def findings(self, runs: int) -> Review:
        found: dict[str, Any] = {name: array[0, ..., :runs] for name, array in self.arrays.items()}
        return Review(**found | {name: found[name] > 0 for name in FLAGS})
