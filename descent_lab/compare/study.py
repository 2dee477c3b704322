"""What all comparisons share: their form, their limit, and how they are run."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from descent_lab import jobs
from descent_lab.export.files import records_csv, write_whole
from descent_lab.figures.style import Figure, as_text
from descent_lab.race.run import labels_of
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Entry, Resolved
from descent_lab.scenario.resolve import effort

T = TypeVar("T")
R = TypeVar("R", bound="Comparison")

MOST_WORK = 1e10
"""In steps of a first-order method on a small formula, each about 15 ns in a batch."""
WORTH_STARTING_WORKERS = 1e8
FEWEST_ROWS = 1000
"""A step of a small batch costs as much as one of this many rows."""


class Comparison(ABC):
    def __init__(self, scenario: Resolved) -> None:
        self.scenario, self.labels = scenario, labels_of(scenario)
        self.notes: list[str] = []

    @abstractmethod
    def panels(self) -> list[Figure]:
        """Figures as plain data, each with a `title`, and `wide` if it needs the full width."""

    @abstractmethod
    def table(self) -> list[dict[str, Any]]:
        """The results, one record a row."""

    @abstractmethod
    def race_at(self, figure: int, trace: int, point: Any) -> Resolved | None:
        """The race behind a point or cell of a panel, if it stands for one."""

    def figures(self) -> list[Any]:
        """The panels as Plotly figures."""
        from descent_lab.figures.standalone import as_plotly

        return [
            as_plotly(panel).update_layout(title_text=as_text(panel["title"]), margin_t=60)
            for panel in self.panels()
        ]

    def to_dict(self) -> dict[str, Any]:
        return {"scenario": self.scenario.to_dict(), "notes": self.notes, "table": self.table()}

    def to_csv(self) -> bytes:
        return records_csv(self.table())

    def to_json(self) -> bytes:
        return json.dumps(self.to_dict(), allow_nan=False).encode()

    def save(self, path: str | PathLike[str]) -> None:
        """Write `.csv` or `.json`, by the ending."""
        writers, path = {".csv": self.to_csv, ".json": self.to_json}, Path(path)
        if path.suffix.lower() not in writers:
            raise ScenarioError("file", f"{path.name} must end in .csv or .json.")
        write_whole(path, writers[path.suffix.lower()]())


Study = Generator[float | R, None, None]
"""Yields the share done while it works, and each better result as it has one."""


def step_cost(scenario: Resolved, entry: Entry) -> float:
    """Methods that search do far more in a step, but need few of them."""
    return (effort(scenario.surface) + 12) / 20 * (4 if entry.optimizer.is_judged_every_step else 1)


def work_of(scenario: Resolved, rows: int, steps: int | None = None) -> float:
    per_step = sum(step_cost(scenario, entry) for entry in scenario.optimizers)
    return max(rows, FEWEST_ROWS) * (steps or scenario.steps) * per_step


class Crew:
    """Runs a study's calls. A page must never wait on them; a small job elsewhere need not wait
    for workers to start.
    """

    def __init__(self, for_page: bool = False) -> None:
        self.for_page = self.shows_coarse_first = for_page
        self.uses_workers = for_page or jobs.is_started()

    def accept(self, work: float, field: str) -> None:
        if work > MOST_WORK:
            raise ScenarioError(
                field,
                f"this job is {work:.1e} steps' worth of work, and the limit is {MOST_WORK:.0e}. "
                "Use a smaller size, fewer steps or fewer optimizers.",
            )
        self.uses_workers |= work > WORTH_STARTING_WORKERS

    def gather(self, calls: Sequence[Callable[[], T]]) -> Generator[float, None, list[T]]:
        if not self.uses_workers:
            return [call() for call in calls]
        return (yield from jobs.gather(calls))

    def do(self, call: Callable[[], T]) -> Generator[float, None, T]:
        """For a step that needs the surface. Only a page has others to keep waiting."""
        return (yield from jobs.gather([call]))[0] if self.for_page else call()


def finished(study: Iterator[float | R]) -> R:
    return [event for event in study if not isinstance(event, float)][-1]


def with_params(scenario: Resolved, run: int, params: dict[str, Any]) -> Resolved:
    entries: list[Any] = list(scenario.optimizers)
    entries[run] = dict(entries[run]) | {"params": {**entries[run].params, **params}}
    return scenario.but(optimizers=entries)
