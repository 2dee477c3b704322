"""One process computes on one core at a time. In a busy class, short work goes to another."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from threading import Lock
from typing import TypeVar

from pebble import ProcessExpired

from descent_lab.jobs.pool import EXPRESS, cores
from descent_lab.jobs.worker import unpacked

T = TypeVar("T")

LONGEST_QUEUE = 6
_in_server = Lock()


def on_a_free_core(call: Callable[[], T]) -> T:
    """The call must be brief, and change nothing but caches."""
    if _in_server.acquire(blocking=False):
        try:
            return call()
        finally:
            _in_server.release()
    if cores() > 1:
        EXPRESS.warm_up()
        if EXPRESS.is_warm and len(EXPRESS.unfinished) < LONGEST_QUEUE:
            with suppress(ProcessExpired, BrokenProcessPool, CancelledError, TimeoutError):
                return unpacked(EXPRESS.submit(call).result())
    return call()
