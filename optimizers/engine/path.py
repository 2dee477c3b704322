"""One run, with every point kept."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.engine.block import Block
from descent_lab.optimizers.engine.loop import STEPS_PER_BLOCK, Task, descend
from descent_lab.optimizers.stopping.rounding import is_lost, true_losses
from descent_lab.optimizers.stopping.status import Status, Verdict

Floats = NDArray[np.float64]

MOST_MENDED = 1000
"""Of a path that ends lost in rounding, so many last losses are worked out again."""


@dataclass(frozen=True, eq=False)
class Path:
    """Index 0 is the start, and all values are finite."""

    verdict: Verdict
    x: Floats
    y: Floats
    f: Floats
    evaluations: NDArray[np.int64]
    """Running totals of values, gradients and Hessians, shape (3, points)."""

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def steps(self) -> int:
        return len(self.x) - 1


@np.errstate(all="ignore")
def trace(task: Task, start: tuple[float, float], seconds: float = np.inf) -> Path:
    """Raises TimeoutError once the run has used `seconds` of processor time."""
    blocks: list[Block] = []
    deadline = time.thread_time() + seconds

    def record(block: Block) -> None:
        blocks.append(block)
        if block.last % STEPS_PER_BLOCK == 0 and time.thread_time() > deadline:
            raise TimeoutError

    outcome = descend(task, *start, watch=record)
    verdict, steps = Verdict(int(outcome.verdict[0])), int(outcome.steps[0])
    x = np.array([start[0], *(x for block in blocks for x in block.xs[1:])][: steps + 1])
    y = np.array([start[1], *(y for block in blocks for y in block.ys[1:])][: steps + 1])
    f = task.objective.value(x, y)
    if not np.isfinite(f).all():
        # It crossed a hole and came out again between two of the referee's looks.
        bad = int(np.argmin(np.isfinite(f)))
        verdict = (
            Verdict.OVERFLOWED if task.objective.overflows(x[[bad]], y[[bad]]) else Verdict.HOLE
        )
        steps = max(bad - 1, 0)
    elif is_lost(task.objective, x[-1:], y[-1:]):
        f = f.copy()
        f[-MOST_MENDED:] = true_losses(task.objective, x[-MOST_MENDED:], y[-MOST_MENDED:])
    ends, spent = [block.last for block in blocks], np.array([b.spent_after for b in blocks]).T
    totals = np.array([np.interp(np.arange(steps + 1), ends, kind) for kind in spent])
    evaluations = np.rint(totals).astype(np.int64)
    if steps == outcome.steps[0]:
        evaluations[:, -1] = outcome.evaluations[:, 0]

    points = np.arange(steps + 1)
    if task.tolerance == 0 and verdict.status.is_settled:
        # Asked never to stop, a method that cannot move any more stays where it is.
        points = np.minimum(np.arange(task.steps + 1), steps)
    path = Path(verdict, x[points], y[points], f[points], evaluations[:, points])
    for array in (path.x, path.y, path.f, path.evaluations):
        array.flags.writeable = False
    return path


def explain(task: Task, path: Path) -> dict[str, Any]:
    """Replay the run for each step's parts and readouts, by name, with one row per step."""
    notes: list[Any] = []

    def stop_at_end(block: Block) -> np.bool_:
        return np.bool_(block.last >= path.steps)

    descend(replace(task, tolerance=0), path.x[0], path.y[0], stop_at_end, notes)
    notes = notes[: path.steps]
    columns: dict[str, Any] = {part.name: np.zeros((0, 2)) for part in task.optimizer.parts}
    for name in notes[0] if notes else ():
        column = [note[name] for note in notes]
        columns[name] = column if name == "trials" else np.array(column, dtype=float)
    if idle := path.steps - len(notes):
        columns = {name: _pad(column, idle) for name, column in columns.items()}
    moved = (np.diff(path.x) != 0) | (np.diff(path.y) != 0)
    for part in task.optimizer.parts:
        columns[part.name][~moved & ~np.isfinite(columns[part.name]).all(axis=1)] = 0
    return columns


def _pad(column: Any, count: int) -> Any:
    if isinstance(column, list):
        return column + [[]] * count
    return np.concatenate([column, np.full((count, *column.shape[1:]), np.nan)])
