"""Estimates of work, in steps of a first-order method on a small formula, in NumPy."""

from descent_lab.scenario.model import Entry, FittedSurface, Resolved
from descent_lab.scenario.resolve import effort

FEWEST_ROWS = 1000
"""A step of a small batch costs as much as one of this many rows."""
KERNEL_SPEED = 6
"""The kernel gets through so many times more."""


def is_fused(scenario: Resolved, entry: Entry) -> bool:
    """Whether the kernel runs it, known without building the surface."""
    return entry.optimizer.is_fusable and not isinstance(scenario.surface, FittedSurface)


def step_cost(scenario: Resolved, entry: Entry) -> float:
    """Methods that search do far more in a step, but need few of them."""
    return (effort(scenario.surface) + 12) / 20 * (4 if entry.optimizer.is_judged_every_step else 1)


def work_of(scenario: Resolved, rows: int, steps: int | None = None) -> float:
    per_step = sum(step_cost(scenario, entry) for entry in scenario.optimizers)
    return max(rows, FEWEST_ROWS) * (steps or scenario.steps) * per_step
