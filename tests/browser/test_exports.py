import io
import os
import shutil
import sys
import urllib.request
from urllib.error import HTTPError

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

import descent_lab
from descent_lab.export.lessons import lesson_page
from descent_lab.figures.style import run_colour
from descent_lab.lessons import builtin_lessons
from tests.browser.driver import RACE, pixels_of_colour
from tests.harness import ROOT, Server

LABEL = "</script><img src=x onerror=alert(1)>$style"


def test_the_offline_page_plays_from_disk_and_in_a_frame(race, visit, tmp_path):
    app = race(RACE | {"optimizers": [{"name": "momentum", "label": LABEL}, "bfgs"]})
    app.page.get_by_role("button", name="Export").click()
    assert app.download("Paths (CSV)") == descent_lab.run(app.scenario).paths_csv()
    (tmp_path / "race.html").write_bytes(content := app.download("Offline page"))
    assert len(content) < 7_000_000
    tab = visit((tmp_path / "race.html").as_uri(), offline=True)
    tab.eye()
    tab.until(lambda: tab.step > 3)
    assert all(len(tab.ink(view)) > 20 for view in ("contour", "surface3d", "loss"))
    expect(tab.page.get_by_test_id("standings")).to_contain_text(LABEL)
    tab.button("BFGS").click()
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("quasi-Newton step")
    (tmp_path / "site.html").write_text(
        '<iframe src="race.html" sandbox="allow-scripts" width="1100" height="700"></iframe>'
    )
    framed = visit((tmp_path / "site.html").as_uri(), wait=False, offline=True).page.frame_locator(
        "iframe"
    )
    expect(framed.get_by_role("button", name="Pause")).to_be_visible()


def test_an_offline_lesson_turns_its_stages(visit, tmp_path):
    lesson = builtin_lessons()["gradient"]
    (tmp_path / "lesson.html").write_bytes(lesson_page(lesson))
    tab = visit((tmp_path / "lesson.html").as_uri(), offline=True)
    expect(tab.page.get_by_test_id("probe")).to_contain_text("against the gradient")
    tab.button("Next").click()
    expect(tab.player).to_contain_text(lesson.stages[1].question)
    expect(tab.page.get_by_test_id("standings")).to_contain_text("Blew up")


def test_clips_and_stills_show_the_paths_moving(race):
    tab = race()
    tab.eye()
    tab.page.get_by_label("Speed").select_option("4")
    tab.seek(1000)
    width = sum(tab.picture(view).width for view in ("contour", "surface3d"))
    tab.button("Record").click()
    still = Image.open(io.BytesIO(tab.download("Picture (PNG)")))
    assert still.width == pytest.approx(2 * width, rel=0.04)

    with av.open(io.BytesIO(tab.download("Video (MP4)"))) as video:
        stream = video.streams.video[0]
        assert (stream.codec_context.name, stream.pix_fmt, stream.average_rate) == (
            "h264",
            "yuv420p",
            30,
        )
        film = [frame.to_image() for frame in video.decode(stream)]
    # Three seconds of race and a pause, however long the machine took to draw them.
    assert len(film) == pytest.approx(4.5 * 30, abs=3)
    gif = Image.open(io.BytesIO(tab.download("Looping GIF")))
    assert gif.info["loop"] == 0
    for frames in (film[:91], [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]):
        ink = [
            len(pixels_of_colour(frames[i], run_colour(1), 60)) for i in (0, len(frames) // 2, -1)
        ]
        assert (np.diff(ink) > 100).all()


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/plain", b""),
        ("application/x-frames", b"\x04\0\0\0junk"),
        ("application/x-frames", b""),
    ],
)
def test_the_encoder_refuses_what_is_not_frames(server, kind, body):
    request = urllib.request.Request(
        f"{server.url}/lab/clip?format=gif&rate=20&pause=5", body, {"Content-Type": kind}
    )
    with pytest.raises(HTTPError) as refusal:
        urllib.request.urlopen(request)
    assert refusal.value.code == 400 and refusal.value.read().startswith(b"clip: ")


def test_the_example_notebook_runs_in_jupyterlab_with_two_players(visit, tmp_path):
    shutil.copy(ROOT / "examples" / "tour.ipynb", tmp_path)
    settings = {
        f"JUPYTER{name}_DIR": str(tmp_path / name)
        for name in ("_CONFIG", "_RUNTIME", "LAB_WORKSPACES", "LAB_SETTINGS")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port={port}",
        "--IdentityProvider.token=test",
        "--expose-app-in-browser",
    ]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with Server(
        sys.executable,
        "-m",
        "jupyterlab",
        *options,
        *offline,
        health="api",
        cwd=tmp_path,
        env=os.environ | settings,
    ) as lab:
        tab = visit(
            f"{lab.url}/lab/tree/tour.ipynb?token=test",
            wait=False,
            viewport={"width": 1500, "height": 2600},
        )
        expect(tab.page.get_by_text("| Idle")).to_be_visible(timeout=120_000)
        tab.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        for i, label in enumerate(("BFGS", "restarted_momentum")):
            player = tab.page.frame_locator("iframe[title='Descent Lab race']").nth(i)
            expect(player.get_by_test_id("standings")).to_contain_text(label, timeout=120_000)
            tab.until(
                lambda player=player: (
                    int(player.get_by_test_id("player").get_attribute("data-step") or 0) > 0
                )
            )
