"""Visitors who send what once hurt a class, and a rush of downloads."""

import asyncio
import json
import socket
import time
import urllib.error
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import cache
from itertools import count
from urllib.parse import urlsplit

import numpy as np

from benchmarks.student import CORE, Student, fetch, query_of
from descent_lab.scenario import links

FRAMES = {"Content-Type": "application/x-frames"}
CLIP = "/lab/clip?format=gif&rate=20&pause=1"
SMALL_RACE = {"surface": "beale", "optimizers": CORE[:6]}


async def _lesson(url: str, text: str) -> None:
    visitor = Student(url, f"lesson=own&l={links.packed(text.encode())}", "lessons")
    await visitor.open()
    await visitor.socket.close()
    assert visitor.errors, "the lesson was not refused"


async def _upload(url: str, content: bytes, *edits: tuple[str, object]) -> None:
    visitor = Student(url, query_of(SMALL_RACE))
    await visitor.open()
    await visitor.edit({"action": "set", "path": "surface", "value": "upload"})
    await visitor.upload("csv", "own.csv", content)
    for path, value in edits:
        await visitor.edit({"action": "set", "path": path, "value": value})
    await visitor.socket.close()


async def _broken_frame(url: str) -> None:
    frame = b"\x89PNG\r\n\x1a\n" + bytes(40)
    try:
        await asyncio.to_thread(fetch, url + CLIP, len(frame).to_bytes(4, "little") + frame, FRAMES)
    except urllib.error.HTTPError as refusal:
        assert refusal.code == 400


async def _stalled_clips(url: str) -> None:
    head = f"POST {CLIP} HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-frames\r\n"
    with ExitStack() as stack:
        for _ in range(4):
            stalled = stack.enter_context(
                socket.create_connection(("127.0.0.1", urlsplit(url).port))
            )
            stalled.sendall(f"{head}Content-Length: 9999\r\n\r\nabc".encode())
        await _broken_frame(url)


@cache
def classes(are_separate: bool) -> bytes:
    """100,000 rows with a long tail in x."""
    random = np.random.default_rng(0)
    x = random.lognormal(0, 2, 100_000)
    y = x > 1 if are_separate else random.uniform(size=x.size) < x / (1 + x)
    rows = (f"{a:.5g},{'yes' if b else 'no'}\n" for a, b in zip(x, y, strict=True))
    return ("x,y\n" + "".join(rows)).encode()


TROUBLES: dict[str, Callable[[str], Awaitable[None]]] = {
    "a TOML key 20,000 deep": lambda url: _lesson(url, "a." * 20_000 + "a = 1"),
    "a TOML number of 5,000 digits": lambda url: _lesson(url, "a = " + "1" * 5000),
    "40 KB of spaces": lambda url: _upload(url, b"a,b\n1" + b" " * 40_000 + b"2,3\n4,5\n6,7\n"),
    "a broken frame": _broken_frame,
    "four stalled clips": _stalled_clips,
    "a skewed logistic fit, then a large batch": lambda url: _upload(
        url, classes(False), ("optimizers/0/batch_size", 20_000)
    ),
    "a separable logistic fit": lambda url: _upload(url, classes(True)),
}


class Troubles:
    def __init__(self, url: str) -> None:
        self.url = url
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.downloads: list[bool] = []

    async def each_in_turn(self, until: float) -> None:
        for n in count():
            name = list(TROUBLES)[n % len(TROUBLES)]
            if (began := time.monotonic()) > until:
                return
            await TROUBLES[name](self.url)
            self.seconds[name].append(time.monotonic() - began)
            await asyncio.sleep(2)

    async def rush_for_downloads(self, visitors: int = 30) -> None:
        async def save(seed: int) -> bool:
            visitor = Student(self.url, query_of(SMALL_RACE | {"seed": seed}))
            await asyncio.sleep(seed / 3)
            await visitor.open()
            await visitor.open_menu("Export")
            try:
                return json.loads(await visitor.download("race.json"))["scenario"]["seed"] == seed
            except urllib.error.URLError:
                return False
            finally:
                await visitor.socket.close()

        self.downloads += await asyncio.gather(*map(save, range(visitors)))
