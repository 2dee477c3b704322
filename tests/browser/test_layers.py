"""The basins and the swarm on the contour map."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

import descent_lab
from tests.browser.driver import pixels_of_colour

# Gradient descent ends at (1, 0) or (-1, 0), by the sign of x. At a rate of 3 it blows up.
WELLS = {
    "surface": {"formula": "(x^2 - 1)^2/4 + y^2/2"},
    "start": [0.1, 0.1],
    "view": [-2, 2, -1.5, 1.5],
    "steps": 300,
    "optimizers": [
        {"name": "gd", "label": "Careful", "params": {"lr": 0.1}},
        {"name": "gd", "label": "Wild", "params": {"lr": 3}},
    ],
}
SHARP = 60_000


def switched_on(tab, *names):
    for name in names:
        tab.button(name).click()
        least = SHARP if name == "Basins" else 2000
        tab.until(lambda name=name, least=least: tab.layer_starts(name.lower()) > least, 90)
    return tab


def key_of(tab):
    swatches = tab.page.locator(".dl-ends i").evaluate_all(
        "(all) => all.map((i) => [i.parentElement.textContent, i.style.background])"
    )
    return {label: np.array(ImageColor.getrgb(colour)) for label, colour in swatches}


def end_shown_at(tab, x, y):
    """The key's entry whose colour, thinned with white, is nearest to the screen's."""
    image = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    column, row = map(round, tab.pixel_of(x, y))
    tint = 255 - np.median(np.array(image)[row - 4 : row + 5, column - 4 : column + 5], (0, 1))
    if tint.max() < 10:
        return None
    inks = {label: 255 - colour for label, colour in key_of(tab).items()}
    return max(inks, key=lambda label: inks[label] @ tint / np.linalg.norm(inks[label]))


def dots(tab):
    """The data coordinates of the swarm's pixels."""
    tab.frames()
    columns, rows = np.array(
        tab.page.locator(".dl-swarm").evaluate(
            """(canvas) => {
              const { width, height } = canvas, box = canvas.getBoundingClientRect();
              const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
              const inked = [...Array(width * height).keys()].filter((i) => data[4 * i + 3] > 128);
              return [inked.map((i) => box.left + (i % width) + 0.5),
                      inked.map((i) => box.top + Math.floor(i / width) + 0.5)];
            }"""
        )
    )
    (x0, y0), (x1, y1) = tab.pixel_of(0, 0), tab.pixel_of(1, 1)
    return (columns - x0) / (x1 - x0), (rows - y0) / (y1 - y0)


def requests_of(tab):
    asked = []
    tab.page.on("request", lambda request: "/layer/" in request.url and asked.append(request))
    return asked


def test_basins_follow_their_run_and_nothing_else(race):
    tab = switched_on(race(WELLS), "Basins")
    assert [end_shown_at(tab, x, 0.8) for x in (-1.4, 1.4)] == ["☆ (-1, 0)", "☆ (1, 0)"]
    asked = requests_of(tab)
    tab.type_into("optimizers/1/params/lr", "2.5")
    tab.page.mouse.click(*tab.pixel_of(-0.5, -1))
    tab.until(lambda: tab.start[0] < 0 and tab.scenario.optimizers[1].params["lr"] == 2.5)
    tab.page.wait_for_timeout(500)
    assert asked == []
    tab.type_into("optimizers/0/params/lr", "4")
    tab.until(lambda: end_shown_at(tab, 1.4, 0.8) == "blew up")
    assert "/basins?" in asked[0].url
    assert "starts=" not in asked[0].url


def test_the_layers_and_the_inspector_share_their_run(race):
    tab = switched_on(race(WELLS), "Basins")
    choice = tab.page.get_by_label("Run of the basins")
    choice.select_option(label="Wild")
    tab.until(lambda: end_shown_at(tab, 1.4, 0.8) == "blew up")
    tab.button("Why this step").click()
    expect(inspected := tab.page.get_by_label("Run to inspect")).to_have_value("1")
    inspected.select_option(label="Careful")
    expect(choice).to_have_value("0")
    tab.until(lambda: end_shown_at(tab, 1.4, 0.8) == "☆ (1, 0)")


def test_an_outdated_layer_goes_and_its_request_is_dropped(race):
    tab, held, dropped = switched_on(race(WELLS), "Basins"), [], []
    tab.page.route("**/layer/**", lambda route: held.append(route))
    tab.page.on("requestfailed", lambda request: dropped.append(request.url))
    tab.type_into("optimizers/0/params/lr", "0.2")
    tab.until(lambda: held and end_shown_at(tab, 1.4, 0.8) is None)
    expect(status := tab.page.locator(".dl-working")).to_have_text("Working it out…")
    tab.type_into("optimizers/0/params/lr", "0.15")
    tab.until(lambda: len(held) == 2 and dropped)
    assert dropped == [held[0].request.url]
    held[1].abort()
    expect(status).to_contain_text("The server could not be reached.")
    tab.page.unroute("**/layer/**")
    tab.page.mouse.click(*tab.pixel_of(-0.5, -1))
    tab.until(lambda: end_shown_at(tab, 1.4, 0.8) == "☆ (1, 0)")


def test_basins_fill_a_view_that_is_zoomed_out(race):
    tab = switched_on(race(WELLS), "Basins")
    tab.button("Zoom out").click()
    tab.until(lambda: end_shown_at(tab, -3, 2) == "☆ (-1, 0)")


def test_the_swarm_flows_down_and_back_and_leaves_when_it_blows_up(race):
    tab = switched_on(race(WELLS), "Swarm")
    tab.seek(0)
    assert np.ptp(dots(tab)[1]) > 2.8
    tab.seek(10)
    on_the_way = dots(tab)
    assert abs(on_the_way[1]).max() == pytest.approx(1.5 * 0.9**10, abs=0.04)
    tab.page.keyboard.press("End")
    x, y = dots(tab)
    assert set(x.round()) >= {-1, 1}
    assert np.hypot(x - x.round(), y).max() < 0.04
    tab.seek(10)
    assert np.array_equal(dots(tab), on_the_way)
    tab.page.get_by_label("Run of the basins").select_option(label="Wild")
    tab.until(lambda: "blew up" in key_of(tab))
    tab.page.get_by_role("slider", name="Step", exact=True).press("End")
    assert dots(tab)[0].size == 0


def test_the_clock_runs_until_the_last_dot_has_ended(race):
    tab = race(WELLS | {"start": [1, 0], "optimizers": WELLS["optimizers"][:1]})
    scrubber = tab.page.get_by_role("slider", name="Step", exact=True)
    alone = scrubber.get_attribute("max")
    switched_on(tab, "Swarm").frames()
    assert int(scrubber.get_attribute("max")) > int(alone) + 100
    tab.button("Swarm").click()
    expect(scrubber).to_have_attribute("max", alone)


def test_a_picture_waits_for_the_layers_and_shows_them_as_on_screen(race):
    tab = race(WELLS)
    tab.seek(3)
    for name in ("Basins", "Swarm", "Record"):
        tab.button(name).click()
    picture = Image.open(io.BytesIO(tab.download("Picture (PNG)"))).convert("RGB")
    tab.button("Close").click()
    tab.frames()
    screen = tab.picture("contour").convert("RGB")
    on_screen = screen.crop((61, 61, 441, 281)).reduce(20)
    recorded = picture.crop((2 * 70, 2 * 94, 2 * 450, 2 * 314)).reduce(40)
    assert abs(np.array(on_screen, int) - np.array(recorded, int)).mean() < 5
    last_line = picture.crop((0, picture.height - 70, picture.width, picture.height))
    for colour in key_of(tab).values():
        assert len(pixels_of_colour(last_line, "#{:02x}{:02x}{:02x}".format(*colour), 5)) > 300


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_the_key_is_whole_and_below_the_map(race, size):
    scenario = {"surface": "himmelblau", "optimizers": ["momentum"]}
    tab = switched_on(race(scenario, viewport={"width": size[0], "height": size[1]}), "Basins")
    bar, plot = tab.page.get_by_test_id("layers"), tab.page.locator(".dl-contour .dl-plot")
    assert len(key_of(tab)) >= 4
    assert bar.evaluate("(bar) => bar.scrollHeight <= bar.clientHeight")
    assert bar.bounding_box()["y"] >= plot.bounding_box()["y"] + plot.bounding_box()["height"] - 1


def test_lessons_have_the_layers_and_offline_pages_no_switches(visit, server, tmp_path):
    switched_on(visit(f"{server.url.rstrip('/')}/lessons?lesson=ravine"), "Swarm")
    descent_lab.run(WELLS).save(tmp_path / "race.html")
    expect(visit((tmp_path / "race.html").as_uri()).button("Basins")).to_have_count(0)


def test_a_bad_request_is_refused_by_name(race):
    tab = race(WELLS)
    asked = requests_of(tab)
    tab.button("Basins").click()
    address = tab.until(lambda: asked)[0].url.partition("?")[0]
    for query, words in {
        "view=0,1,0,1&shape=1&starts=9999999": "starts",
        "view=0,1,0,nan&shape=1": "view",
        "view=0,1,0,1&shape=0": "shape",
        "shape=1": "not understood",
    }.items():
        answer = tab.page.request.get(f"{address}?{query}")
        assert (answer.status, words in answer.text()) == (400, True)
