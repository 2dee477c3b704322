"""What happens inside a worker process."""

import gc
import os
import pickle
import sys
import time
from collections.abc import Callable
from threading import Thread
from typing import Any

import cloudpickle

MOST_GIGABYTES = 2
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise glibc hands a batch's temporaries back to the system and faults them in again.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
}
_latest: list[Any] = []
"""A job's next call finds its surface built, because this holds the data. No earlier data stays."""


def prepare(parent: int) -> None:
    gc.freeze()
    if sys.platform == "win32":
        return
    Thread(target=_end_with, args=(parent,), daemon=True).start()
    if sys.platform == "linux":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= allowed <= MOST_GIGABYTES << 30:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_GIGABYTES << 30, ceiling))


def _end_with(parent: int) -> None:
    """A server that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def packed(call: Callable[[], Any]) -> bytes:
    """Unlike plain pickle, this also carries what a user's script or notebook defines."""
    return bytes(cloudpickle.dumps(call))


def perform(task: bytes) -> Any:
    call = pickle.loads(task)
    try:
        return call()
    finally:
        _latest[:] = [call]
