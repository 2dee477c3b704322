"""What happens inside a worker process, and what passes to and from it."""

import gc
import os
import pickle
import sys
import time
from collections.abc import Callable
from threading import Lock, Thread
from typing import Any, TypeVar

import cloudpickle
from cachetools import TTLCache

from descent_lab.jobs.memory import return_free_memory
from descent_lab.optimizers.engine.path import trace
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.resolve import resolve, task_of
from descent_lab.surfaces.findings import Findings, sharing

T = TypeVar("T")
Answer = tuple[T, Findings]

MOST_GIGABYTES = 2
FINDINGS_BYTES = 200_000
FINDINGS_SECONDS = 300
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise glibc hands a batch's temporaries back to the system and faults them in again.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
}
_latest: list[Any] = []
"""A job's next call finds its surface built, because this holds the data. No earlier data stays."""
_findings: TTLCache[bytes, bytes] = TTLCache(FINDINGS_BYTES, FINDINGS_SECONDS, getsizeof=len)
"""The latest that workers have made. They go along with every call."""
_lock = Lock()


def prepare(parent: int) -> None:
    gc.freeze()
    if sys.platform == "win32":
        return
    Thread(target=_keep_watch, args=(parent,), daemon=True).start()
    if sys.platform == "linux":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= allowed <= MOST_GIGABYTES << 30:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_GIGABYTES << 30, ceiling))


def rehearse() -> None:
    """Compiles what every race needs, so that the first real one does not run out of time."""
    race = resolve(Scenario.from_dict({"surface": "bowl", "optimizers": ["gd"]}))
    trace(task_of(race, race.optimizers[0]), race.start)


def _keep_watch(parent: int) -> None:
    """A server that is killed outright cannot stop its workers, so each ends by itself."""
    while os.getppid() == parent:
        time.sleep(1)
        return_free_memory()
    os._exit(0)


def packed(call: Callable[[], Any]) -> bytes:
    """Unlike plain pickle, this also carries what a user's script or notebook defines."""
    with _lock:
        findings = {key: found for key in list(_findings) if (found := _findings.get(key))}
    return bytes(cloudpickle.dumps((findings, call)))


def perform(task: bytes) -> Answer[Any]:
    given, call = pickle.loads(task)
    try:
        with sharing(findings := dict(given)):
            return call(), {key: found for key, found in findings.items() if key not in given}
    finally:
        _latest[:] = [call]


def unpacked(answer: Answer[T]) -> T:
    result, findings = answer
    with _lock:
        _findings.update(item for item in findings.items() if len(item[1]) <= FINDINGS_BYTES)
    return result
