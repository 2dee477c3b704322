"""Timing, and one printed line for each figure."""

import statistics
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """Interleaved, so that a busy moment slows each side alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def report(name: str, result: str, target: str = "", met: bool = True) -> None:
    verdict = f"  [{'met' if met else 'MISSED'}: {target}]" if target else ""
    print(f"{name}: {result}{verdict}", flush=True)


def race_against(name: str, ours: float, peer: str, theirs: float, at_least: float = 0) -> None:
    result = f"{duration(ours)}, {peer} {duration(theirs)}, {theirs / ours:.2f}x"
    report(name, result, f"{at_least:g}x" if at_least else "", theirs / ours >= at_least)
