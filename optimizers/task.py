"""A method on a problem, with all that decides its path but the start."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from descent_lab.optimizers.arrays import Floats, Rows
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.problem import Problem

DEFAULT_TOLERANCE = 1e-8


class RateSchedule(Protocol):
    def factors(self, steps: int) -> Floats: ...


@dataclass(frozen=True)
class Conditions:
    """What a run works under, besides its method's own parameters."""

    seed: int = 0
    batch_size: int | None = None
    noise: float = 0.0
    clip: float | None = None
    schedule: RateSchedule | None = None

    @property
    def is_random(self) -> bool:
        return self.batch_size is not None or self.noise > 0


PLAIN = Conditions()


@dataclass(frozen=True)
class Task:
    """A continuous setting may be an array, with a value for each run of a batch."""

    optimizer: Optimizer
    problem: Problem
    settings: Mapping[str, Any]
    steps: int
    tolerance: float = DEFAULT_TOLERANCE
    conditions: Conditions = PLAIN

    @cached_property
    def factors(self) -> Floats | None:
        """Of the rate, at each step and at one more, which tells resting from passing through."""
        if not self.conditions.schedule:
            return None
        factors = self.conditions.schedule.factors(self.steps)
        return np.append(factors, factors[-1])

    @property
    def varies_by_run(self) -> bool:
        return np.ndarray in map(type, self.settings.values())

    def of_runs(self, rows: Rows | slice) -> "Task":
        settings = {k: v[rows] if type(v) is np.ndarray else v for k, v in self.settings.items()}
        return replace(self, settings=settings)

    @property
    def may_stop_early(self) -> bool:
        return self.tolerance > 0 and not self.conditions.is_random
