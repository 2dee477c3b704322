"""The Pebble pools. Each grows as needed, and stops when idle to give its memory back."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from threading import RLock, Timer
from typing import Any, TypeVar

import loky
from loky.backend.context import LokyContext
from loky.backend.process import LokyProcess
from pebble import ProcessPool

from descent_lab.jobs import worker
from descent_lab.jobs.worker import Answer

T = TypeVar("T")

MOST_SECONDS = 60
IDLE_SECONDS = 60
MOST_EXPRESS_WORKERS = 2
SPARE_WORKERS = 2
"""They keep a short task from waiting behind others' long ones."""


class _BackgroundProcess(LokyProcess):  # type: ignore[misc]
    def start(self) -> None:
        """It gives way to the page from its first import on."""
        super().start()
        with suppress(OSError):
            if sys.platform == "linux":  # Even the nicest process would finish its time slice.
                os.sched_setscheduler(self.pid, os.SCHED_IDLE, os.sched_param(0))
            elif sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, self.pid, 19)


class _Context(LokyContext):  # type: ignore[misc]
    """Unlike Python's own, these processes do not run the user's script again as they start."""

    def __init__(self, process: type) -> None:
        self.Process = partial(process, env=worker.ENVIRONMENT)


@cache
def cores() -> int:
    return min(int(loky.cpu_count()), 8)


class Pool:
    def __init__(self, size: Callable[[], int], process: type) -> None:
        self._size, self._context, self._lock = size, _Context(process), RLock()
        self._pool: ProcessPool | None = None
        self._idle_timer: Timer | None = None
        self._last_used = 0.0
        self.unfinished: set[Future[Any]] = set()
        self.is_warm = False
        """Whether its workers have got as far as answering."""

    def is_started(self) -> bool:
        return self._pool is not None

    def submit(self, call: Callable[[], T]) -> Future[Answer[T]]:
        """Cancelling the future ends the call, even while it runs."""
        task = worker.packed(call)
        with self._lock:
            pool = self._grown_to(1 + sum(not future.done() for future in self.unfinished.copy()))
            future = pool.schedule(worker.perform, (task,), timeout=MOST_SECONDS)
            self.unfinished.add(future)
        future.add_done_callback(self._finished)
        return future

    def _grown_to(self, count: int) -> ProcessPool:
        if self._pool and not self._pool.active:
            self.stop()
        if not self._pool:
            self._pool = ProcessPool(1, 0, worker.prepare, (os.getpid(),), self._context)
        # Pebble has no way to ask for more workers, but keeps up this number of them.
        workers = self._pool._pool_manager.worker_manager
        workers.workers_number = max(workers.workers_number, min(count, self._size()))
        return self._pool

    def _finished(self, future: Future[Any]) -> None:
        self.unfinished.discard(future)
        self.is_warm, self._last_used = not future.cancelled(), time.monotonic()
        if not self._idle_timer:
            self._watch(IDLE_SECONDS)

    def _watch(self, seconds: float) -> None:
        self._idle_timer = timer = Timer(seconds, self._stop_if_idle)
        timer.daemon = True
        timer.start()

    def _stop_if_idle(self) -> None:
        with self._lock:
            left = self._last_used + IDLE_SECONDS - time.monotonic()
            if self.unfinished or left > 0:
                self._watch(left if left > 0 else IDLE_SECONDS)
            else:
                self.stop()

    def warm_up(self) -> None:
        """Start a worker for each core now, without waiting for them."""
        with self._lock:
            self._grown_to(cores())
            if not (self.is_warm or self.unfinished):
                self.submit(worker.rehearse)

    def stop(self) -> None:
        """Ends every worker, and with it any call that was not finished."""
        with self._lock:
            if self._pool:
                self._pool.stop()  # type: ignore[no-untyped-call]
                self._pool.join()
            for future in list(self.unfinished):
                future.cancel()
            if self._idle_timer:
                self._idle_timer.cancel()
            self._pool, self._idle_timer, self.is_warm = None, None, False


LONG_WORK = Pool(lambda: cores() + SPARE_WORKERS, _BackgroundProcess)
EXPRESS = Pool(lambda: min(cores() - 1, MOST_EXPRESS_WORKERS), LokyProcess)
"""Only for work that gives up within a fraction of a second, so that none waits long."""


def stop() -> None:
    LONG_WORK.stop()
    EXPRESS.stop()
