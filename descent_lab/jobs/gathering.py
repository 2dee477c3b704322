"""Runs a job's calls in the pool, taking turns with other jobs."""

import asyncio
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import islice
from threading import Timer
from typing import Any, TypeVar

from pebble import ProcessExpired

from descent_lab.jobs import pool
from descent_lab.jobs.worker import MOST_GIGABYTES, Answer, unpacked
from descent_lab.scenario.errors import ScenarioError

T = TypeVar("T")

TICK_SECONDS = 0.1
GRACE_SECONDS = 1
"""A dropped call that ends within this spares the start of a new worker."""
PATIENCE_SECONDS = 180
"""A job that gets nothing done for so long has not had its turn."""

_jobs: set[object] = set()


def gather(calls: Sequence[Callable[[], T]]) -> Generator[float, None, list[T]]:
    """Yields the share done, at least ten times a second, and returns the calls' results.

    Calls are handed out only while this is read, and only up to the job's share of the cores. So
    jobs take turns, and one that is dropped stops.
    """
    waiting, deadline = enumerate(calls), time.monotonic() + PATIENCE_SECONDS
    running: dict[Future[Answer[T]], int] = {}
    results: dict[int, T] = {}
    _jobs.add(waiting)
    try:
        while len(results) < len(calls):
            share = -(-pool.cores() // len(_jobs))
            for index, call in islice(waiting, max(share - len(running), 0)):
                running[pool.LONG_WORK.submit(call)] = index
            yield len(results) / len(calls)
            wait(running, TICK_SECONDS, FIRST_COMPLETED)
            for future in [future for future in running if future.done()]:
                results[running.pop(future)] = _result(future)
                deadline = time.monotonic() + PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise ScenarioError("worker", "the server is too busy. Try again in a minute.")
    finally:
        _jobs.discard(waiting)
        for future in running:
            _drop(future)
    return [results[index] for index in range(len(calls))]


def _drop(future: Future[Any]) -> None:
    if future.running():
        timer = Timer(GRACE_SECONDS, future.cancel)
        timer.daemon = True
        timer.start()
    else:
        future.cancel()


def _result(future: Future[Answer[T]]) -> T:
    try:
        return unpacked(future.result())
    except TimeoutError:
        problem = f"this took more than {pool.MOST_SECONDS:g} s"
        raise ScenarioError("steps", f"{problem}. Use fewer steps or a simpler surface.") from None
    except MemoryError:
        problem = f"this needed more than {MOST_GIGABYTES} GB of memory"
        raise ScenarioError("worker", f"{problem}. Ask for less at once.") from None
    except (ProcessExpired, BrokenProcessPool, CancelledError):
        problem = "the process doing this job died. Nothing else was harmed: try again."
        raise ScenarioError("worker", problem) from None


def results_of(calls: Sequence[Callable[[], T]], tick: Callable[[], object]) -> list[T]:
    """`tick` is called while waiting, and may raise to give the work up."""
    with closing(gather(calls)) as job:
        try:
            while True:
                next(job)
                tick()
        except StopIteration as end:
            return list(end.value)


async def result_of(call: Callable[[], T]) -> T:
    """For the server's event loop. Cancelling the wait ends the call."""
    is_wanted = True

    def tick() -> None:
        if not is_wanted:
            raise CancelledError

    try:
        return (await asyncio.to_thread(results_of, [call], tick))[0]
    finally:
        is_wanted = False
