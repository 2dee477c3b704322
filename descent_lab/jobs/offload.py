"""Work on a visitor's input starts in the server, and moves to a worker if it proves slow."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from descent_lab import jobs
from descent_lab.surfaces.allowance import allowance

T = TypeVar("T")

SECONDS_IN_SERVER = 0.3
LARGEST_READ_IN_SERVER = 100_000
"""In bytes. The libraries that parse files pass no checkpoints."""


def promptly(call: Callable[[], T], tick: Callable[[], object], may_be_quick: bool = True) -> T:
    """The call may be made twice, so it must change nothing but caches."""
    if may_be_quick:
        with suppress(TimeoutError), allowance(SECONDS_IN_SERVER):
            return call()
    return jobs.results_of([call], tick)[0]


def read(reader: Callable[[bytes], T], content: bytes, tick: Callable[[], object]) -> T:
    return promptly(lambda: reader(content), tick, len(content) <= LARGEST_READ_IN_SERVER)
