"""A bounded pool of worker processes for long work, shared by all visitors.

Each lane is a loky executor with one worker, because an executor that loses a worker fails every
task that it holds. Here that is one task, and the lane is replaced.
"""

import atexit
import os
import queue
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import cache, partial
from itertools import islice
from threading import Event
from typing import Any, TypeVar
from weakref import WeakSet

import loky

from descent_lab.errors import ScenarioError
from descent_lab.resolve import forget_chosen_rates
from optimizers import OPTIMIZERS
from optimizers.declaration import Family, Optimizer

T = TypeVar("T")

MOST_SECONDS = 60
TICK_SECONDS = 0.1
IDLE_SECONDS = 600
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise glibc hands a batch's temporaries back to the system and faults them in again.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
}


def _prepare_worker() -> None:
    if hasattr(os, "nice"):
        os.nice(19)  # The page comes first.


def _with_optimizers(own: dict[str, Optimizer], call: Callable[[], T]) -> T:
    """A worker knows the built-in methods, but must be told of a Python user's own."""
    if own:
        OPTIMIZERS.update(own)
        forget_chosen_rates()
    return call()


class Pool:
    def __init__(self) -> None:
        self.cores = min(int(loky.cpu_count()), 8)
        # Spare lanes keep a short task from waiting behind others' long ones.
        lanes = self.cores + 2
        self._threads = ThreadPoolExecutor(lanes, "descent-lab-lane")
        self._free: queue.LifoQueue[Any] = queue.LifoQueue()
        for _ in range(lanes):
            self._free.put(None)
        self._lanes: WeakSet[Any] = WeakSet()
        # Executors that live into the interpreter's teardown print errors there.
        atexit.register(self._free.queue.clear)

    def shut_down(self) -> None:
        for lane in list(self._lanes):
            lane.shutdown(kill_workers=True)

    def submit(self, call: Callable[[], T], abandoned: Event) -> Future[T]:
        own = {name: method for name, method in OPTIMIZERS.items() if method.family == Family.OWN}
        return self._threads.submit(self._run, partial(_with_optimizers, own, call), abandoned)

    def _run(self, call: Callable[[], T], abandoned: Event) -> T:
        lane = self._free.get()
        try:
            lane = lane or self._new_lane()
            try:
                future: Future[T] = lane.submit(call)
            except loky.BrokenProcessPool:  # Its worker died between tasks, which need cost nobody.
                lane = self._new_lane()
                future = lane.submit(call)
            for second in range(MOST_SECONDS):
                if wait([future], 1).done:
                    return future.result()
                if abandoned.is_set() and second:
                    break
            lane.shutdown(wait=False, kill_workers=True)
            lane = None
            raise ScenarioError(
                "steps",
                f"this took more than {MOST_SECONDS} s. Use fewer steps or a simpler surface.",
            )
        except loky.BrokenProcessPool:
            lane = None
            raise ScenarioError(
                "worker", "the process doing this job died. Nothing else was harmed: try again."
            ) from None
        finally:
            self._free.put(lane)

    def _new_lane(self) -> Any:
        lane = loky.ProcessPoolExecutor(
            1, timeout=IDLE_SECONDS, initializer=_prepare_worker, env=_ENVIRONMENT
        )
        self._lanes.add(lane)
        return lane


@cache
def pool() -> Pool:
    return Pool()


def is_started() -> bool:
    return pool.cache_info().currsize > 0


@cache
def warm_up() -> None:
    """Start the workers now, without waiting for them."""
    for _ in range(pool().cores):
        pool().submit(os.getpid, Event())


def gather(calls: Sequence[Callable[[], T]]) -> Generator[float, None, list[T]]:
    """Yields the share done, at least ten times a second, and returns the calls' results.

    Calls are handed out only while this is read, so jobs take turns, and one that is dropped stops.
    """
    waiting, abandoned = enumerate(calls), Event()
    running: dict[Future[T], int] = {}
    results: dict[int, T] = {}
    try:
        while len(results) < len(calls):
            for index, call in islice(waiting, pool().cores - len(running)):
                running[pool().submit(call, abandoned)] = index
            yield len(results) / len(calls)
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                results[running.pop(future)] = future.result()
    finally:
        abandoned.set()
        for future in running:
            future.cancel()
    return [results[index] for index in range(len(calls))]


def results_of(calls: Sequence[Callable[[], T]], tick: Callable[[], object]) -> list[T]:
    """`tick` is called while waiting, and may raise to give the work up."""
    with closing(gather(calls)) as job:
        try:
            while True:
                next(job)
                tick()
        except StopIteration as end:
            return list(end.value)
