"""Uses the installed wheel as a user would. It may import only what the wheel depends on."""

import io
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from functools import partial
from pathlib import Path

from PIL import Image
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import descent_lab
from descent_lab import jobs
from descent_lab.export import clips
from descent_lab.jobs import pool
from descent_lab.player import assets

COMMAND = Path(sys.executable).with_name("descent-lab")
PAGES = dict.fromkeys(("", "lessons", "compare"), "bidi_component") | {"reference": "markdown"}


def races_and_exports() -> None:
    Path("data.csv").write_text("hours;mark\n1;2,5\n2;4,0\n3;6,5\n4;8,0\n")
    for surface in ({"formula": "x^2 + 3y^2"}, {"data": "data.csv"}):
        race = descent_lab.run({"surface": surface, "optimizers": ["adam", "bfgs"]})
        assert race.runs[1].status == "minimum", race.runs[1].status
        for name in ("race.html", "race.csv", "race.json"):
            race.save(name)
    subprocess.run([COMMAND, "lesson", "adam", "lesson.html"], check=True)
    command = [COMMAND, "export", "race.json", "race.svg"]
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert refusal.returncode == 2 and ".[figures]" in refusal.stderr, refusal
    assert race.paper_figure("surface3d").to_json()
    frame = io.BytesIO()
    Image.new("RGB", (64, 48), "teal").save(frame, "PNG")
    Path("frames").write_bytes(2 * (frame.tell().to_bytes(4, "little") + frame.getvalue()))
    assert b"ftyp" in clips.encode(Path("frames"), "mp4", 10, 1)
    assert clips.encode(Path("frames"), "gif", 10, 1).startswith(b"GIF")


def _final_loss(scenario: descent_lab.Scenario) -> float:
    return float(descent_lab.run(scenario).runs[0].f[-1])


def races_in_a_worker() -> None:
    scenario = descent_lab.Scenario.from_dict({"surface": "beale", "optimizers": ["adam"]})
    losses = jobs.results_of([partial(_final_loss, scenario)], lambda: None)
    assert losses == [_final_loss(scenario)], losses


def _tick_for_ever(path: Path) -> None:
    while True:
        with path.open("a") as file:
            file.write(".")
        time.sleep(0.01)


def ends_a_worker_that_overruns() -> None:
    ticks, problem = Path("ticks").absolute(), ""
    assert jobs.results_of([partial(abs, -1)], lambda: None) == [1]
    pool.MOST_SECONDS = 1
    try:
        jobs.results_of([partial(_tick_for_ever, ticks)], lambda: None)
    except descent_lab.ScenarioError as error:
        problem = error.problem
    assert "more than 1 s" in problem, problem
    for _ in range(20):
        before = ticks.read_text()
        time.sleep(0.5)
        if ticks.read_text() == before:
            return jobs.stop()
    raise AssertionError("the worker is still running")


def _fetch(address: str) -> bytes:
    for _ in range(600):
        with suppress(OSError), urllib.request.urlopen(address, timeout=10) as answer:
            return bytes(answer.read())
        time.sleep(0.1)
    raise AssertionError(f"{address} does not answer")


def _elements(host: str, page: str) -> set[str]:
    """The kinds of element that a visit to the page draws."""
    request, kinds = BackMsg(), set()
    request.rerun_script.page_name = page
    with connect(f"ws://{host}/_stcore/stream", max_size=None) as stream:
        stream.send(request.SerializeToString())
        while not (reply := ForwardMsg.FromString(stream.recv(60))).HasField("script_finished"):
            kinds.add(reply.delta.new_element.WhichOneof("type"))
    return kinds


def serves_the_pages() -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    host = f"127.0.0.1:{port}"
    with subprocess.Popen([COMMAND, "--no-browser", "--port", str(port)]) as server:
        try:
            assert b"<script" in _fetch(f"http://{host}/")
            for name in ("streamlit.js", "plotly.min.js"):
                assert _fetch(f"http://{host}/lab/{assets.version()}/{name}")
            for page, drawn in PAGES.items():
                kinds = _elements(host, page)
                assert drawn in kinds and "exception" not in kinds, (page, kinds)
        finally:
            server.terminate()


if __name__ == "__main__":
    assert Path(descent_lab.__file__).is_relative_to(sys.prefix), descent_lab.__file__
    assert Path("optimizers.py").is_file() and Path("surfaces.py").is_file()
    races_and_exports()
    races_in_a_worker()
    ends_a_worker_that_overruns()
    serves_the_pages()
    print("The installed wheel works.")
