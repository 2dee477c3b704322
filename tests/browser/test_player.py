import numpy as np
import pytest
from playwright.sync_api import expect

import descent_lab
from descent_lab.figures.terrain import landscape_relief
from descent_lab.surfaces.builtin import BUILTINS
from tests.browser.driver import RACE, pixels_of_colour
from tests.harness import launch

RATE = "optimizers/0/params/lr"


def test_the_first_screen_is_a_race_already_playing(visit, server):
    tab = visit(server.url)
    expect(tab.button("Pause")).to_be_in_viewport()
    for view in ("contour", "surface3d", "loss", "standings"):
        expect(tab.page.get_by_test_id(view)).to_be_in_viewport(ratio=0.99)
    tab.until(lambda: tab.step > 2)
    assert tab.scenario.start == tab.start


def test_the_views_stay_through_playing_scrubbing_and_a_new_rate(race):
    tab = race()
    home, first_eye = tab.ranges(), tab.eye()
    tab.drag(tab.middle_of("surface3d"), (90, 20))
    tab.page.mouse.move(*tab.pixel_of(-2, 2))
    tab.page.mouse.wheel(0, -300)
    tab.until(lambda: tab.plotly("contour", "plot.data[0].x[0]") > home[0] - 1)  # Resampled.
    ranges, eye = tab.ranges(), tab.eye()
    assert ranges[1] - ranges[0] < 0.95 * (home[1] - home[0]) and not np.allclose(
        eye, first_eye, atol=0.1
    )
    tab.seek(300)
    tab.button("Play").click()
    tab.type_into(RATE, "0,004")
    tab.until(lambda: tab.scenario.optimizers[0].params["lr"] == 0.004)
    tab.frames()
    assert tab.ranges() == pytest.approx(ranges) and tab.eye() == pytest.approx(eye, abs=1e-3)


def test_dragging_the_3d_view_and_playback_both_go_on(race):
    tab = race()
    eye = tab.eye()
    tab.button("Loop (L)").click()
    tab.page.mouse.move(*tab.middle_of("surface3d"))
    tab.page.mouse.down()
    tab.page.mouse.move(*(tab.middle_of("surface3d") + 60), steps=4)
    step = tab.step
    tab.until(lambda: tab.step != step and not np.allclose(tab.eye(), eye, atol=0.05))
    tab.page.mouse.up()
    expect(tab.button("Pause")).to_be_visible()


def test_a_click_puts_the_start_exactly_there_and_a_drag_carries_it(race):
    tab = race()
    spot = np.round(tab.pixel_of(1.234, -2.345))
    tab.page.mouse.click(*spot)
    tab.until(lambda: tab.start != (-0.5, -0.5))
    assert tab.pixel_of(*tab.start) == pytest.approx(spot, abs=0.02)
    tab.drag(spot, (-70, -110), steps=30)
    tab.until(
        lambda: np.allclose(tab.pixel_of(*tab.start), spot + np.array([-70, -110]), atol=0.02)
    )
    tab.until(lambda: tab.scenario.start == tab.start)
    start = tab.start
    tab.page.reload()
    assert tab.ready().start == start


def test_scrubbing_sends_nothing_even_while_inspecting(race):
    tab = race().opened()
    tab.button("Gradient descent").click()
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("downhill step")
    tab.seek(0)
    before = len(tab.sent)
    tab.page.get_by_role("slider", name="Step", exact=True).evaluate(
        """async (slider) => { for (let step = 1; step <= 1000; step++) {
            slider.value = step; slider.dispatchEvent(new Event("input"));
            if (step % 10 === 0) await new Promise(requestAnimationFrame); } }"""
    )
    expect(tab.player).to_have_attribute("data-step", "1000")
    assert len(tab.sent) == before > 0


def test_after_the_end_a_rewind_shows_only_the_start(race):
    far = RACE | {"start": [-0.5, -4.5]}
    tab = race(far)
    tab.eye()
    tab.page.get_by_label("Speed").select_option("4")
    expect(tab.button("Play")).to_be_visible()
    assert tab.step == 1000
    views = ("contour", "surface3d", "loss")
    assert min(np.ptp(tab.ink(view, 1), axis=0).max() for view in views) > 40
    tab.button("Rewind (Home)").click()
    expect(tab.player).to_have_attribute("data-step", "0")
    assert max(np.ptp(tab.ink(view, 1), axis=0).max() for view in views) < 16


def test_switching_surface_30_times_keeps_one_webgl_context(race):
    tab = race(reduced_motion="reduce")
    tab.eye()
    tab.page.evaluate(
        """() => { window.contexts = 0; const make = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          window.contexts += kind.includes("webgl"); return make.call(this, kind, ...rest); }; }"""
    )
    for builtin in [*BUILTINS.values(), *BUILTINS.values()][:30]:
        tab.field("surface").select_option(f"name:{builtin.name}")
        expect(tab.player.get_by_role("heading", level=1)).to_have_text(builtin.title)
    tab.until(lambda: tab.start == builtin.start)
    assert tab.page.evaluate("contexts") == 0
    assert len(pixels_of_colour(tab.picture("surface3d"), "#80b7d2", 40)) > 5000


def test_the_last_of_two_quick_slider_moves_wins(race):
    tab = race()
    tab.page.get_by_role("slider", name="rate").first.evaluate(
        """(slider) => { for (const notch of [60, 170]) {
            slider.value = notch; slider.dispatchEvent(new Event("input")); } }"""
    )
    rate = float(tab.field(RATE).input_value())
    tab.until(lambda: tab.scenario.optimizers[0].params["lr"] == rate)
    loss = descent_lab.run(tab.scenario).runs[0].f[-1]
    cell = tab.page.get_by_role("row", name="Gradient descent").get_by_role("cell").nth(1)
    tab.until(lambda: float(cell.get_attribute("title")) == loss)
    assert float(tab.field(RATE).input_value()) == rate


def test_without_webgl_the_3d_pane_says_why(race, playwright):
    browser = launch(playwright, "--disable-3d-apis")
    tab = race(using=browser)
    expect(tab.page.get_by_test_id("surface3d")).to_contain_text("needs WebGL")
    tab.seek(900)
    assert len(tab.ink("contour")) > 100 and len(tab.ink("loss")) > 100
    browser.close()


def test_the_overlay_lies_on_plotlys_own_marks_after_a_turn_a_zoom_and_a_resize(race):
    tab = race(RACE | {"start": [-1, -1], "optimizers": ["gd"]})
    tab.eye()
    tab.seek(0)
    tab.drag(tab.middle_of("surface3d"), (50, 25))
    for view in ("surface3d", "contour"):
        tab.page.mouse.move(*tab.middle_of(view))
        tab.page.mouse.wheel(0, -120)
    tab.page.set_viewport_size({"width": 1200, "height": 820})
    tab.page.wait_for_timeout(2000)
    surface = BUILTINS["himmelblau"].surface({})
    height = float(landscape_relief(surface, surface.view).height(surface.value(-1.0, -1.0)))
    tab.plotly("surface3d", "Plotly.restyle(plot, { hidesurface: true, 'contours.z.show': false })")
    for view, trace in (
        ("contour", "type: 'scatter'"),
        ("surface3d", f"type: 'scatter3d', z: [{height}]"),
    ):
        ours = tab.ink(view)
        tab.plotly(
            view,
            "Plotly.addTraces(plot, "
            f"{{ {trace}, x: [-1], y: [-1], mode: 'markers', "
            "marker: { color: '#ff00ff', size: 9 } })",
        )
        theirs = pixels_of_colour(
            tab.picture(view, style=".dl-layer, .dl-start { display: none }"), "#ff00ff", 80
        )
        assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=1.5)


def test_the_keyboard_drives_the_player(race):
    tab = race()
    for key, step in (
        ("Home", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 11),
        ("ArrowLeft", 10),
        ("End", 1000),
    ):
        tab.page.keyboard.press(key)
        expect(tab.player).to_have_attribute("data-step", str(step))
    tab.page.keyboard.press("Space")
    expect(tab.button("Pause")).to_be_visible()
    tab.page.get_by_label("Start point").press("Shift+ArrowUp")
    tab.until(lambda: tab.start[1] > -0.2)
    tab.page.keyboard.press("f")
    tab.until(lambda: tab.page.evaluate("document.fullscreenElement?.dataset.testid") == "player")


def test_a_changed_optimizer_resends_no_surface_and_no_other_run(race):
    tab = race().opened()
    first_load = sum(map(len, tab.received))
    tab.received.clear()
    tab.type_into(RATE, "0.0003")
    tab.until(lambda: tab.scenario.optimizers[0].params["lr"] == 0.0003)
    assert first_load < 400_000 and sum(map(len, tab.received)) < 80_000


def test_the_inspector_shows_this_steps_numbers(race):
    tab = race()
    tab.button("Adam").click()
    tab.seek(7)
    part = descent_lab.run(RACE).runs[1].parts["momentum"][7]
    cells = tab.page.get_by_role("row", name="remembered gradients").get_by_role("cell")
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("from step 7 to 8")
    assert [float(text.replace("−", "-")) for text in cells.all_inner_texts()[1:]] == pytest.approx(
        part, rel=1e-4
    )
    tab.page.get_by_test_id("inspector").get_by_label("bias correction").uncheck()
    tab.until(lambda: not tab.scenario.optimizers[1].params["bias_correction"])
    tab.button("Probe").click()
    tab.page.mouse.click(*tab.pixel_of(2, -3))
    expect(tab.page.get_by_test_id("probe")).to_contain_text("Lowest")
    assert tab.start == (-0.5, -0.5)


def test_the_follow_view_keeps_the_run_in_frame(race):
    scenario = {
        "surface": "saddle",
        "steps": 300,
        "optimizers": [{"name": "adam", "params": {"lr": 0.05}}],
    }
    tab = race(scenario)
    tab.button("Follow the run").click()
    tab.seek(300)
    end = descent_lab.run(scenario).runs[0].y[-1]
    tab.until(lambda: 5 < tab.ranges()[2] < end < tab.ranges()[3])
