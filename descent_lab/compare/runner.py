"""Makes a comparison's calls, here or elsewhere, and refuses a job that is too large."""

import operator
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from descent_lab import jobs
from descent_lab.compare.cost import is_fused
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Resolved

T = TypeVar("T")

MOST_WORK = 1e10
WORTH_STARTING_WORKERS = 1e8

Progress = Iterator[float | T]
"""Yields the share done while it works, and each better result as it has one."""


class Runner:
    """A page must never wait on a call. Elsewhere the kernel needs only threads, and any other
    small job is done before workers would have started.
    """

    def __init__(self, for_page: bool = False) -> None:
        self.for_page = self.uses_workers = for_page
        self.uses_threads = False

    def admit(self, scenario: Resolved, work: float, field: str) -> None:
        """`work` is in the units of cost.py, and `field` is blamed if there is too much."""
        if work > MOST_WORK:
            raise ScenarioError(
                field,
                f"this job is {work:.1e} steps' worth of work, and the limit is {MOST_WORK:.0e}. "
                "Use a smaller size, fewer steps or fewer optimizers.",
            )
        self.uses_threads = all(is_fused(scenario, entry) for entry in scenario.optimizers)
        if not self.uses_threads:
            self.uses_workers |= work > WORTH_STARTING_WORKERS or jobs.is_started()

    def gather(self, calls: Sequence[Callable[[], T]]) -> Generator[float, None, list[T]]:
        if self.uses_workers:
            return (yield from jobs.gather(calls))
        if not self.uses_threads:
            return [call() for call in calls]
        with ThreadPoolExecutor(jobs.cores()) as threads:
            return list(threads.map(operator.call, calls))

    def gather_groups(
        self, groups: Sequence[Sequence[Callable[[], T]]]
    ) -> Generator[float, None, list[list[T]]]:
        """All the calls as one job, with their results grouped as they were."""
        results = iter((yield from self.gather(list(chain.from_iterable(groups)))))
        return [list(islice(results, len(group))) for group in groups]

    def call(self, call: Callable[[], T]) -> Generator[float, None, T]:
        """For a step that needs the surface. Only a page has others to keep waiting."""
        return (yield from jobs.gather([call]))[0] if self.for_page else call()
