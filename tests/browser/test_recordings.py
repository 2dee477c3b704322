"""Pictures, clips and figures against what the screen shows."""

import io
import re

import av
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.browser.driver import RACE

WITHOUT_CONTROLS = """
.dl-pane > :not(.dl-plot, canvas), .dl-dialog, .dl-dialog::backdrop { visibility: hidden }"""
MARGIN = 10
"""Of a recording, and between its views."""


def blurred(image):
    return np.asarray(image.convert("RGB").filter(ImageFilter.GaussianBlur(1.5)), dtype=int)


def mismatch(recording, shots, index):
    """The share of a view's pixels that the recording's first row has otherwise."""
    width = sum(shot.width + MARGIN for shot in shots) + MARGIN
    height = round(recording.height * width / recording.width)
    recorded, shot = blurred(recording.resize((width, height))), blurred(shots[index])
    left, (rows, columns, _) = MARGIN + sum(s.width + MARGIN for s in shots[:index]), shot.shape
    return min(
        (abs(recorded[top : top + rows, x : x + columns] - shot).max(-1) > 30).mean()
        for top in range(30, 42)
        for x in range(left - 2, left + 3)
    )


def screen(tab):
    """Once it has stopped changing."""
    seen = []

    def has_settled():
        tab.page.wait_for_timeout(400)
        seen.append([tab.picture(v, style=WITHOUT_CONTROLS) for v in ("contour", "surface3d")])
        return len(seen) > 1 and seen[-1] == seen[-2]

    tab.until(has_settled, 60)
    return seen[-1]


def clip(tab):
    with av.open(io.BytesIO(tab.download("Video (MP4)"))) as video:
        return [frame.to_image() for frame in video.decode(video=0)]


def test_a_recording_shows_what_the_screen_shows(race):
    tab = race(RACE | {"steps": 60})
    tab.eye()
    tab.page.get_by_label("Speed").select_option("4")
    tab.field("surface").select_option("name:beale")
    expect(tab.player).to_contain_text("Beale")
    tab.seek(60)
    unframed = screen(tab)
    tab.drag(tab.middle_of("surface3d"), (110, -25))
    tab.page.mouse.wheel(0, -200)
    tab.button("Zoom in").click()
    tab.page.mouse.move(0, 0)
    shots = screen(tab)
    tab.button("Record").click()
    for recording in (Image.open(io.BytesIO(tab.download("Picture (PNG)"))), clip(tab)[-1]):
        for view in (0, 1):
            assert mismatch(recording, shots, view) < 0.02
            assert mismatch(recording, unframed, view) > 0.1


def test_a_clip_that_follows_a_run_ends_as_the_screen_does(race):
    tab = race(RACE | {"steps": 12, "optimizers": [{"name": "adam", "params": {"lr": 0.2}}]})
    tab.eye()
    tab.page.get_by_label("Speed").select_option("4")
    tab.seek(0)
    for _ in range(3):
        tab.button("Zoom in").click()
    tab.button("Follow the run").click()
    first = screen(tab)
    tab.button("Record").click()
    frames = clip(tab)
    tab.button("Close").click()
    for step in range(1, 13):
        tab.seek(step)
        tab.frames()
    last = screen(tab)
    assert mismatch(frames[0], first, 0) < 0.02 and mismatch(frames[-1], first, 0) > 0.1
    assert mismatch(frames[-1], last, 0) < 0.02


def test_a_picture_is_headed_by_the_typed_formula(race):
    tab = race({"surface": {"formula": "x^4 + sin(y)"}, "optimizers": ["gd"]})
    tab.page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype, fill = pen.fillText;
        window.written = "";
        pen.fillText = function (...all) { window.written += all[0]; fill.apply(this, all); };
    }""")
    tab.button("Record").click()
    tab.download("Picture (PNG)")
    written = tab.page.evaluate("written")
    assert "f(x, y) = x4 + sin(y)" in written and "Your formula" not in written


def test_losing_the_network_while_recording_is_said_plainly(race):
    tab = race(RACE | {"steps": 3})
    tab.button("Record").click()
    tab.page.route("**/lab/clip?*", lambda route: route.abort("internetdisconnected"))
    tab.button("Video (MP4)").click()
    expect(tab.page.get_by_role("dialog").get_by_role("status")).to_contain_text(
        "Nothing was saved. The server could not be reached."
    )
    tab.page.unroute("**/lab/clip?*")
    assert len(clip(tab)) > 45


def test_the_page_draws_figures_for_papers(race, browser):
    tab = race(RACE | {"optimizers": [{"name": "adam", "label": "<b>&", "colour": "#aa00ff"}]})
    tab.page.get_by_role("button", name="Export").click()
    drawing = tab.download("Figure (SVG)").decode()
    assert "&lt;b&gt;&amp;" in drawing.replace("&#60;", "&lt;").replace("&#62;", "&gt;")
    assert "Himmelblau" in drawing and "rgb(170, 0, 255)" in drawing
    tab.page.get_by_role("radio", name="3D").click()
    tab.until(lambda: b"loss, stretched" in tab.download("Figure (SVG)"))
    tab.button("Figure (print to PDF)").click()
    printed = browser.new_page()
    printed.set_content(tab.page.locator(".dl-printed").get_attribute("srcdoc"))
    pdf = printed.pdf(prefer_css_page_size=True)
    printed.close()
    (width,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+)", pdf)
    assert float(width) == pytest.approx(6 * 72, abs=1) and b"/Subtype /Image" not in pdf
