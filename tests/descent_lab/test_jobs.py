import asyncio
import os
import platform
import socket
import subprocess
import sys
import time
import weakref
from functools import partial
from unittest import mock

import psutil
import pytest

import descent_lab
from descent_lab import jobs
from descent_lab.jobs import pool
from descent_lab.player.parts import scene_part
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.stationary import formula_prover
from descent_lab.surfaces.stationary.survey import take_census
from descent_lab.surfaces.typed import formula_surface
from descent_lab.ui import upkeep
from tests.harness import ROOT, is_worker
from tests.helpers import awaited


def result(call):
    return jobs.results_of([call], lambda: None)[0]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def note_and_sleep(path):
    path.with_suffix(".new").write_text(str(os.getpid()))
    path.with_suffix(".new").rename(path)
    time.sleep(600)


def test_a_call_that_overruns_is_killed(monkeypatch, tmp_path):
    result(os.getpid)
    monkeypatch.setattr(pool, "MOST_SECONDS", 1.5)
    with pytest.raises(descent_lab.ScenarioError, match=r"took more than 1\.5 s"):
        result(partial(note_and_sleep, tmp_path / "pid"))
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    assert result(partial(pow, 2, 5)) == 32


def test_a_dropped_call_is_killed(tmp_path):
    job = jobs.gather([partial(note_and_sleep, tmp_path / "pid")])
    next(job)
    eventually((tmp_path / "pid").exists)
    job.close()
    eventually(lambda: not psutil.pid_exists(int((tmp_path / "pid").read_text())))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_call_cannot_take_all_memory():
    with pytest.raises(descent_lab.ScenarioError, match="more than 2 GB"):
        result(partial(bytearray, 3 << 30))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the idle class")
def test_long_work_gives_way():
    assert result(partial(os.sched_getscheduler, 0)) == os.SCHED_IDLE


def test_jobs_take_turns(tmp_path):
    long = jobs.gather([partial(time.sleep, 0.2)] * 1000)
    next(long)
    short = jobs.gather([os.getpid])
    for share, _ in zip(long, short, strict=False):
        assert share < 0.5
    long.close()


@pytest.mark.skipif(jobs.cores() < 2, reason="needs a second core")
def test_short_work_leaves_the_server_only_while_it_is_busy():
    def meanwhile():
        return jobs.on_a_free_core(os.getpid)

    assert jobs.on_a_free_core(os.getpid) == os.getpid()
    eventually(lambda: jobs.on_a_free_core(meanwhile) != os.getpid())


def test_an_idle_pool_gives_its_workers_back(monkeypatch):
    jobs.stop()
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.2)
    worker = result(os.getpid)
    eventually(lambda: not psutil.pid_exists(worker) and not jobs.is_started())
    assert result(os.getpid) != worker


def test_a_worker_starts_only_when_all_others_are_busy(tmp_path):
    def workers():
        return [child for child in psutil.Process().children() if is_worker(child)]

    jobs.stop()
    assert len({result(os.getpid) for _ in range(5)}) == len(workers()) == 1
    job = jobs.gather([partial(note_and_sleep, tmp_path / "pid")])
    next(job)
    eventually((tmp_path / "pid").exists)
    assert result(os.getpid) != int((tmp_path / "pid").read_text())
    assert len(workers()) == 2
    job.close()


def test_what_one_worker_has_proved_no_other_proves_again():
    def framed(a, may_prove):
        with mock.patch.object(formula_prover, "take_census", wraps=take_census) as spy:
            surface = formula_surface(parse("x^4 - a x^2 + y^2 + x/7"), {"a": a})
            found = surface.view, surface.start, surface.census.points
        assert spy.called == may_prove
        return found

    first = result(partial(framed, 3.25, True))
    jobs.stop()
    assert result(partial(framed, 3.25, False)) == first == framed(3.25, True)
    assert result(partial(framed, 3.5, True)) != first


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_a_worker_gives_freed_memory_back():
    def litter():
        blocks = [b"x" * 100_000 for _ in range(2000)]
        return os.getpid(), psutil.Process().memory_info().rss, blocks[-1]

    def keeping_the_top():
        os.kept = made = litter()
        return made[:2]

    pid, full = result(keeping_the_top)
    eventually(lambda: psutil.Process(pid).memory_info().rss < full - 150e6)


def test_a_script_needs_no_main_guard_and_leaves_no_worker(tmp_path):
    script = "import os\nfrom descent_lab import jobs\nprint(jobs.results_of([os.getpid], int)[0])"
    (tmp_path / "script.py").write_text(script)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    ended = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, env=environment, check=True
    )
    assert not ended.stderr and not psutil.pid_exists(int(ended.stdout))


def test_no_cache_keeps_data_alive():
    race = descent_lab.run(
        {"surface": {"data": {"x": [1, 2, 4], "y": [7, 1, 5]}}, "optimizers": ["gd"]}
    )
    scene_part(race.scenario.surface, race.scenario.view)
    column = weakref.ref(race.scenario.surface.points.x)
    del race
    assert column() is None


def test_connections_send_without_delay_on_asyncios_own_loop():
    async def option():
        upkeep.send_without_delay(asyncio.get_running_loop())
        seen = asyncio.Queue()

        def note(reader, writer):
            connection = writer.get_extra_info("socket")
            seen.put_nowait(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
            writer.close()

        listener = socket.socket()
        listener.bind(("127.0.0.1", 0))
        async with await asyncio.start_server(note, sock=listener):
            with socket.create_connection(listener.getsockname()):
                return await seen.get()

    assert awaited(option())
