"""The running server, through its own protocol and routes."""

import asyncio
import gzip
import io
import json
import os
import signal
import socket
import sys
import urllib.error
import urllib.request

import psutil
import pytest
from PIL import Image

from benchmarks.student import Student, fetch, query_of
from descent_lab import jobs
from descent_lab.player import assets
from tests.harness import ROOT, Server
from tests.helpers import awaited

RACE = query_of({"surface": "beale", "steps": 50, "optimizers": ["gd", "adam"]})
FRAMES = {"Content-Type": "application/x-frames"}
# The app, with short waits and a route that counts what is left of visitors' data.
WATCHED = """
import gc, sys
from starlette.responses import PlainTextResponse
from descent_lab.cli import main
from descent_lab.player import live
from descent_lab.ui import server, transfers, upkeep
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from descent_lab.surfaces.data.points import Points

async def count(request):
    kept = [item for item in gc.get_objects() if isinstance(item, Points | UploadedFileRec)]
    return PlainTextResponse(str(len(live._parts if request.query_params else kept)))

server._plotly, transfers.STALL_SECONDS, upkeep.SWEEP_SECONDS = count, 8, 0.5
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def server():
    options = ("--no-browser", "--port", "{port}", "--base-path", "lab/2")
    with Server(sys.executable, "-c", WATCHED, *options, base="lab/2", cwd=ROOT) as server:
        yield server
        assert "Traceback" not in server.output()


async def exporting(server):
    student = Student(server.url, RACE)
    await student.open()
    await student.open_menu("Export")
    return student


def framed(*images):
    return b"".join(len(image).to_bytes(4, "little") + image for image in images)


def png():
    image = io.BytesIO()
    Image.effect_noise((300, 300), 90).convert("RGB").save(image, "PNG")
    return image.getvalue()


def test_every_download_arrives_while_others_work(server):
    async def scene():
        owner, other = await exporting(server), await exporting(server)
        files = asyncio.gather(*(owner.download("standings.json") for _ in range(30)))
        while not files.done():
            await other.rerun()
        await asyncio.gather(owner.socket.close(), other.socket.close())
        return files.result()

    assert [len(json.loads(file)) for file in awaited(scene())] == [2] * 30


def test_a_file_belongs_to_its_visit(server):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        fetch(f"{server.url}/lab/file/{'0' * 32}/standings.json")


def test_stalled_clips_keep_nobody_waiting_and_time_out(server):
    path = "/lab/2/lab/clip?format=gif&rate=20&pause=1"
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-frames\r\n"
    stalled = [socket.create_connection(("127.0.0.1", server.port), 60) for _ in range(6)]
    for connection in stalled:
        connection.sendall(f"{head}Content-Length: 9999\r\n\r\nabc".encode())
    assert fetch(f"http://127.0.0.1:{server.port}{path}", framed(png()), FRAMES)[:3] == b"GIF"
    stalled.pop().close()
    for connection in stalled:
        with connection:
            assert connection.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize("kind", ["gif", "mp4"])
def test_a_broken_frame_gets_a_message(server, kind):
    good = png()
    second_chunk = good.index(b"IDAT", 100)
    renamed = good[:second_chunk] + b"\0\1\2\3" + good[second_chunk + 4 :]
    for body in (framed(renamed), framed(good[:500]), framed(b"x"), b"", b"\xff" * 9):
        with pytest.raises(urllib.error.HTTPError, match="400") as refusal:
            fetch(f"{server.url}/lab/clip?format={kind}&rate=20&pause=1", body, FRAMES)
        assert refusal.value.read().startswith(b"clip: ")


def test_a_visitors_data_is_freed_with_the_visit(server):
    def kept():
        return int(fetch(f"{server.url}/lab/count/plotly.min.js"))

    async def scene():
        student, before = await exporting(server), kept()
        await student.edit({"action": "set", "path": "surface", "value": "upload"})
        await student.upload("csv", "own.csv", b"a,b\n1,2\n2,5\n4,6\n")
        assert len(json.loads(await student.download("race.json"))["runs"]) == 2
        assert kept() > before and not student.errors
        await student.socket.close()
        async with asyncio.timeout(30):
            while kept() > before:
                await asyncio.sleep(0.5)

    awaited(scene())


@pytest.mark.skipif(sys.platform != "linux", reason="reads the processes' maps")
def test_no_worker_loads_streamlit(server):
    def has_protobuf(process):
        return any("_upb" in mapped.path for mapped in process.memory_maps())

    async def scene():
        student, comparing = await exporting(server), Student(server.url, RACE, "compare")
        await student.download("standings.csv")
        await student.edit({"action": "set", "path": "surface", "value": "upload"})
        await student.upload("csv", "own.csv", b"a,b\n" + b"1,2\n2,5\n4,6\n" * 10_000)
        await comparing.open()
        assert not student.errors + comparing.errors

    awaited(scene())
    assert has_protobuf(server.process) and server.workers()
    assert not any(map(has_protobuf, server.workers()))


def test_the_cache_of_races_goes_with_the_last_visitor():
    async def scene(server):
        def parts():
            return int(fetch(f"{server.url}/lab/count/plotly.min.js?parts"))

        student, at_first = Student(server.url, RACE), parts()
        await student.open()
        assert parts() > at_first > 0
        await student.socket.close()
        async with asyncio.timeout(30):
            while parts() != at_first:
                await asyncio.sleep(0.5)

    options = ("--no-browser", "--port", "{port}")
    with Server(sys.executable, "-c", WATCHED, *options, cwd=ROOT) as server:
        awaited(scene(server))


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_stopping_the_server_ends_its_workers(ending):
    runs = [{"name": "adam", "params": {"lr": n / 100}} for n in range(1, 33)]
    heavy = {"surface": "ackley", "steps": 100_000, "tolerance": 0, "optimizers": runs}

    async def scene(server):
        await (await exporting(server)).download("standings.csv")
        busy = asyncio.create_task(Student(server.url, query_of(heavy)).open())
        async with asyncio.timeout(60):
            while len(server.workers()) < jobs.cores():
                await asyncio.sleep(0.1)
        family = server.family()
        os.kill(server.process.pid, getattr(signal, ending))
        await asyncio.gather(busy, return_exceptions=True)
        return family

    with Server() as server:
        _, alive = psutil.wait_procs(awaited(scene(server)), 20)
        assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_the_players_files_come_zipped_and_may_be_kept(server):
    files = f"{server.url}/lab/{assets.version()}"
    request = urllib.request.Request(
        f"{files}/views/contour.js", headers={"Accept-Encoding": "gzip"}
    )
    with urllib.request.urlopen(request) as answer:
        assert gzip.decompress(answer.read()) == assets.files()["views/contour.js"]
        assert "immutable" in answer.headers["Cache-Control"]
        assert answer.headers.get_content_subtype() == "javascript"
    for name in ("missing.js", "../assets.py"):
        with pytest.raises(urllib.error.HTTPError) as refusal:
            fetch(f"{files}/{name}")
        assert refusal.value.code in (400, 404)
