"""Lets processes hand each other answers that were slow to find, so that each is found once."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

T = TypeVar("T")
Findings = dict[bytes, bytes]
"""Pickled answers, by the digests of their questions."""

_findings: ContextVar[Findings | None] = ContextVar("findings", default=None)


@contextmanager
def sharing(findings: Findings) -> Iterator[None]:
    """Meanwhile, answers are taken from these findings, and new ones are added to them."""
    token = _findings.set(findings)
    try:
        yield
    finally:
        _findings.reset(token)


def found_once(question: object, find: Callable[[], T]) -> T:
    """The question's `repr` must determine the answer."""
    if (findings := _findings.get()) is None:
        return find()
    key = hashlib.sha256(repr(question).encode()).digest()
    if key not in findings:
        findings[key] = pickle.dumps(find())
    return cast(T, pickle.loads(findings[key]))
