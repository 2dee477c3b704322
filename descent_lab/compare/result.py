"""What the results of all comparisons share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Resolved

Record = dict[str, Any]
"""A row of a table, in JSON's types."""


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    scenario: Resolved
    notes: list[str]

    @cached_property
    def labels(self) -> list[str]:
        return labels_of(self.scenario)

    @abstractmethod
    def table(self) -> list[Record]:
        """The results, one record a row."""

    def to_dict(self) -> dict[str, Any]:
        return {"scenario": self.scenario.to_dict(), "notes": self.notes, "table": self.table()}


def as_count(steps: float) -> int | None:
    """Arrays say "never" with infinity, which JSON lacks."""
    return int(steps) if math.isfinite(steps) else None


def with_params(scenario: Resolved, run: int, params: Mapping[str, object]) -> Resolved:
    entries = list(map(dict, scenario.optimizers))
    entries[run]["params"] = {**entries[run]["params"], **params}
    return scenario.but(optimizers=entries)
