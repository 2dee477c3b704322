"""The framing, the readouts, and fingers on the plots."""

import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

import descent_lab
from descent_lab.figures.style import run_colour
from tests.browser.driver import RACE, pixels_of_colour

STILL = {"reduced_motion": "reduce"}
PHONE = STILL | {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def framing(tab):
    eye = tab.eye()
    ranges = np.reshape(tab.ranges(), (2, 2))
    curve = tab.plotly("loss", "[plot.layout.yaxis.title.text, plot.layout.yaxis.type]")
    centre = tab.plotly("surface3d", "Object.values(plot.layout.scene.camera.center)")
    towards = (eye - centre) / np.linalg.norm(eye - centre)
    is_true = tab.page.get_by_label("True heights").is_checked()
    return [*ranges.mean(axis=1).round(3), *towards.round(3), *curve, is_true]


def test_a_reload_a_link_and_an_offline_page_keep_the_framing(race, visit, tmp_path):
    tab = race(**STILL)
    first = framing(tab)
    tab.drag(tab.middle_of("surface3d"), (70, 15))
    tab.page.mouse.move(*tab.pixel_of(-2, 2))
    tab.page.mouse.wheel(0, -300)
    tab.until(lambda: "zoom=" in tab.page.url)
    tab.page.get_by_label("True heights").check()
    tab.page.get_by_label("What to plot", exact=True).select_option("distance")
    tab.page.get_by_label("Log scale up the side").uncheck()
    tab.until(lambda: "logMeasure=false" in tab.page.url)
    framed = framing(tab)
    assert all(a != b for a, b in zip(first, framed, strict=True))
    tab.button("Share").click()
    link = tab.page.get_by_role("textbox", name="Link")
    tab.until(lambda: "logMeasure" in link.input_value())
    assert framing(visit(link.input_value(), **STILL)) == framed
    tab.page.reload()
    assert framing(tab.ready()) == framed
    tab.button("Export").click()
    (tmp_path / "race.html").write_bytes(tab.download("Offline page"))
    offline = visit((tmp_path / "race.html").as_uri(), **STILL)
    assert framing(offline) == framed
    offline.button("Reset the view").click()
    offline.until(lambda: framing(offline)[:2] == first[:2])


def test_going_back_draws_what_going_forward_does(race):
    noisy = [{"name": "gd", "params": {"lr": 0.004}, "noise": size} for size in (30, 60)]
    tab = race(RACE | {"optimizers": noisy, "steps": 4000}, **STILL)
    tab.eye()

    def inked():
        canvas = tab.page.get_by_test_id("loss").locator("canvas").first
        content = base64.b64decode(canvas.evaluate("(c) => c.toDataURL()").partition(",")[2])
        return np.array(Image.open(io.BytesIO(content)))[..., 3] > 128

    tab.seek(0)
    tab.seek(1700)
    forward = inked()
    for step in (4000, 3000, 900, 2500, 1700):
        tab.seek(step)
    assert forward.sum() > 2000 and (inked() != forward).sum() < 0.02 * forward.sum()


def test_a_framing_that_makes_no_sense_is_left_out(visit, server):
    odd = "&zoom=3,1,0,1&camera=a,b&measure=nothing&progress=%3Cb%3E&constructor=1"
    tab = visit(descent_lab.link(RACE, server.url) + odd, **STILL)
    assert framing(tab)[:2] == [0, 0] and framing(tab)[5:] == ["loss", "log", False]


def test_a_picture_has_the_camera_on_screen_after_a_change_of_surface(race):
    tab = race(**STILL)
    tab.eye()
    tab.field("surface").select_option("name:beale")
    tab.until(lambda: tab.plotly("surface3d", "plot.layout.scene.xaxis.range[1]") == 4.5)
    tab.drag(tab.middle_of("surface3d"), (120, -30))
    tab.page.mouse.wheel(0, -100)
    tab.frames(10)
    screen = tab.picture("surface3d", style=".dl-layer, .dl-tools, .dl-foot { display: none }")
    size = "{ width: plot.clientWidth, height: plot.clientHeight }"
    taken = tab.plotly("surface3d", f"Plotly.toImage(plot, {size})").partition(",")[2]
    taken = Image.open(io.BytesIO(base64.b64decode(taken)))
    screen = screen.crop((1, 1, taken.width + 1, taken.height + 1))
    assert abs(np.subtract(*(np.array(i.convert("L"), int) for i in (screen, taken)))).mean() < 4


def test_a_clip_follows_the_run_over_fresh_terrain(race):
    adam = {"name": "adam", "params": {"lr": 0.3}}
    tab = race({"surface": "saddle", "steps": 30, "optimizers": [adam]}, **STILL)
    tab.page.get_by_label("Speed").select_option("4")
    tab.seek(0)
    tab.button("Follow the run").click()
    tab.button("Record").click()
    for view in ("3D view", "Curves"):
        tab.page.get_by_role("dialog").get_by_label(view).uncheck()
    *_, last = (
        f.copy() for f in ImageSequence.Iterator(Image.open(io.BytesIO(tab.download("GIF"))))
    )
    middle = last.crop([share * side for share in (0.15, 0.75) for side in last.size])
    assert len(pixels_of_colour(middle, run_colour(0))) > 100
    assert len(pixels_of_colour(middle, "#ffffff", 4)) < 0.1 * middle.width * middle.height


def test_the_pointer_reads_the_loss_and_the_table_lists_the_iterates(race):
    tab = race(**STILL)
    tab.page.mouse.move(*tab.pixel_of(2, -3))
    # By hand: (4 - 3 - 11)² + (2 + 9 - 7)², and its gradient.
    expect(tab.page.get_by_test_id("readout")).to_have_text(
        "x 2, y −3 loss 116 gradient (−72, −68)"
    )
    tab.page.get_by_label("What to plot", exact=True).select_option("table")
    tab.page.get_by_label("Run in the table").select_option(label="Adam")
    tab.seek(40)
    now = tab.page.get_by_test_id("iterates").locator("[aria-current=true] td")
    expect(now.first).to_have_text("40")
    run = descent_lab.run(RACE).runs[1]
    shown = [float(text.replace("−", "-")) for text in now.all_inner_texts()]
    assert shown[1:3] == pytest.approx(run.path[40], rel=1e-7)
    assert shown[3:5] == pytest.approx([run.f[40], run.gradient_norm[40]], rel=1e-3)


def test_the_keyboard_turns_the_3d_view_which_the_inspector_can_keep(race):
    tab = race(**STILL)
    eye = tab.eye()
    tab.button("Adam").click()
    tab.page.get_by_role("checkbox", name="3D view").check()
    tab.page.get_by_role("application", name="Camera").press("ArrowDown")
    tab.until(lambda: not np.allclose(tab.eye(), eye, atol=0.02))
    assert tab.step == 1000 and len(tab.ink("surface3d", 1)) > 30
    expect(tab.page.get_by_test_id("inspector")).to_be_in_viewport()


def test_fingers_scroll_past_the_plots_pinch_them_and_move_the_start_only_by_its_ring(race):
    tab = race(**PHONE)
    tab.eye()
    screen = tab.page.context.new_cdp_session(tab.page)

    def touch(*strokes):
        for i in range(9):
            points = [np.add(start, np.multiply(by, i / 8)).tolist() for start, by in strokes]
            points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(points)]
            kind = "touchMove" if i else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            tab.frames(2)
        tab.page.wait_for_timeout(150)  # A finger that rests before it lifts flings nothing.
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        tab.frames(5)

    home, start = tab.ranges(), tab.start
    tab.page.touchscreen.tap(*tab.pixel_of(3, 3))
    for view in ("contour", "surface3d"):
        tab.page.get_by_test_id(view).evaluate("(e) => e.scrollIntoView({ block: 'center' })")
        before, eye = tab.middle_of(view), tab.eye()
        touch((before + 60, (0, -90)))
        assert tab.middle_of(view)[1] < before[1] - 50
        assert tab.ranges() == home and tab.eye() == pytest.approx(eye)
    middle = tab.middle_of("surface3d")
    touch((middle - 20, (-30, -30)), (middle + 20, (30, 30)))
    assert np.linalg.norm(tab.eye()) < 0.7 * np.linalg.norm(eye)
    tab.page.get_by_test_id("contour").evaluate("(e) => e.scrollIntoView({ block: 'center' })")
    spot = np.array(tab.pixel_of(1, 1.5))
    half = np.array([25, 0])
    touch((spot - half, -half), (spot + half, half))
    assert np.ptp(tab.ranges()[:2]) == pytest.approx(np.ptp(home[:2]) / 2, rel=0.05)
    assert tab.pixel_of(1, 1.5) == pytest.approx(spot, abs=4) and tab.start == start
    touch((tab.pixel_of(*start), (30, -40)))
    tab.until(lambda: tab.start[0] > start[0] and tab.start[1] > start[1])
