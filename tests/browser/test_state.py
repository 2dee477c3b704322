"""The form, the address and the paths say the same, whatever is done in whatever order."""

import json
import random
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import descent_lab
from descent_lab.figures.looks import looks_of
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.scenario import links
from tests.browser.driver import RACE

THREE = RACE | {"optimizers": ["gd", "momentum", "adam"]}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

READ_PAGE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (field) => field.querySelector("input:not([type=range], [type=checkbox]), select");
  const colour = (element) => element.querySelector(".dl-swatch").getAttribute("fill");
  const fields = all(".dl-form [data-path]");
  return {
    address: location.href,
    values: Object.fromEntries(fields.filter(box).map((f) => [f.dataset.path, box(f).value])),
    pressed: fields.flatMap((f) => [...f.querySelectorAll("[aria-pressed=true]")]
      .map((button) => `${f.dataset.path} ${button.textContent}`)),
    cards: all(".dl-run").map((card) => [card.ariaLabel, colour(card)]),
    rows: all(".dl-standings tbody tr").map((row) =>
      [row.cells[0].textContent, colour(row), Number(row.querySelector(".dl-number").title)]),
    rule: document.querySelector(".dl-standings > p")?.textContent,
    start: document.querySelector("[data-testid=player]")?.dataset.start,
  };
}"""


def agreed(tab):
    """All that the page shows, once that is the race that Python runs from its address."""
    page = tab.page.evaluate(READ_PAGE)
    query = parse_qs(urlsplit(page.pop("address")).query)
    if "s" not in query or not page["start"]:
        return None
    race = descent_lab.run(links.decode(query["s"][0]))
    scenario, colours = race.scenario, [look.colour for look in looks_of(race.scenario)]
    numbers = {"steps": scenario.steps, "start/0": scenario.start[0], "start/1": scenario.start[1]}
    for entry in scenario.optimizers:
        numbers |= {
            f"optimizers/{entry.id}/params/{name}": value
            for name, value in entry.params.items()
            if isinstance(value, float)
        }
    runs = [[run.label, colour, run.f[-1]] for run, colour in zip(race.runs, colours, strict=True)]
    rule = "One for all" if isinstance(scenario.rates, float) else f"Each {scenario.rates}"
    needs_rates = any(entry.needs_rate for entry in scenario.optimizers)
    is_agreed = (
        (not scenario.rates or f"rule {rule}" in page["pressed"] or not needs_rates)
        and page["values"].get("surface") == f"name:{scenario.surface.name}"
        and {path: float(page["values"].get(path, "nan")) for path in numbers}
        == pytest.approx(numbers, rel=1e-9)
        and page["cards"] == [run[:2] for run in runs]
        and sorted(page["rows"]) == sorted(runs)
        and tuple(map(float, page["start"].split(","))) == scenario.start
    )
    return is_agreed and page | {"scenario": scenario, "automatic": query.get("auto")}


def type_shown(tab, path, text):
    card = tab.page.locator(".dl-run, .dl-section").filter(has=tab.field(path))
    if not tab.field(path).is_visible():
        card.get_by_role("button", name="More settings").click()
    tab.type_into(path, text)


def make_an_edit(tab, chance, now):
    """Returns what must hold of the page after it."""
    scenario = now["scenario"]
    run, count = chance.choice(scenario.optimizers), len(scenario.optimizers)
    kind = chance.choice(["steps", "rate", "rule", "start", "surface", "add", "remove", "drag"])
    if kind == "rate" and run.needs_rate:
        path, text = f"optimizers/{run.id}/params/lr", f"{chance.uniform(1e-3, 2e-3):.6f}"
        type_shown(tab, path, text)
        return lambda page: float(page["values"][path]) == float(text)
    if kind == "rule" and any(entry.needs_rate for entry in scenario.optimizers):
        names = ("One for all", "Each tuned", "Each chosen")
        name = chance.choice([name for name in names if f"rule {name}" not in now["pressed"]])
        tab.button(name).click()
        return lambda page: f"rule {name}" in page["pressed"]
    if kind == "start":
        x = round(chance.uniform(-1, 1), 5)
        tab.type_into("start/0", str(x))
        return lambda page: page["scenario"].start[0] == x
    if kind == "surface":
        name = chance.choice(sorted({"beale", "saddle", "bowl", "booth"} - {scenario.surface.name}))
        tab.field("surface").select_option(f"name:{name}")
        return lambda page: page["scenario"].surface.name == name
    if kind == "add":
        tab.field("add").select_option(chance.choice(["gd", "adam", "rmsprop", "bfgs"]))
        return lambda page: len(page["cards"]) == count + 1
    if kind == "remove" and count > 1:
        place = chance.randrange(count)
        colours = [colour for i, (_, colour) in enumerate(now["cards"]) if i != place]
        tab.button("Remove this run").nth(place).click()
        return lambda page: [colour for _, colour in page["cards"]] == colours
    if kind == "drag":
        slider = tab.page.get_by_role("slider", name="steps")
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        share = 0.12 if scenario.steps > 60 else 0.4
        tab.drag((box["x"] + 0.3 * box["width"], box["y"] + 12), ((share - 0.3) * box["width"], 0))
        steps = int(tab.field("steps").input_value())
    else:
        steps = scenario.steps + chance.randrange(1, 9)
        tab.type_into("steps", str(steps))
    return lambda page: page["scenario"].steps == steps


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_undo_redo_reload_and_back_keep_all_in_agreement(visit, server, seed):
    tab, chance = visit(server.url, reduced_motion="reduce"), random.Random(seed)
    now, past, future = tab.until(lambda: agreed(tab)), [], []
    moves = ["edit"] * 18 + ["undo"] * 8 + ["redo"] * 5 + ["reload", "back"] * 2
    chance.shuffle(moves)
    for move in moves:
        if move == "edit":
            holds = make_an_edit(tab, chance, now)
            past, future = [*past, now], []
        elif move in ("undo", "redo"):
            source, sink = (past, future) if move == "undo" else (future, past)
            button = tab.button(move.capitalize())
            expect(button).to_have_attribute("aria-disabled", str(not source).lower())
            if source:
                sink.append(now)
                now = source.pop()
                button.click()
        elif move == "reload":
            tab.page.reload()
            past, future = [], []
        else:
            tab.page.get_by_role("link", name="Reference").click()
            expect(tab.player).to_be_hidden()
            tab.page.go_back()
        if move == "edit":
            now = tab.until(lambda holds=holds: (page := agreed(tab)) and holds(page) and page)
        else:
            with suppress(AssertionError):  # The next line says what differs.
                tab.until(lambda now=now: agreed(tab) == now, 15)
            assert agreed(tab) == now, move


def names(tab):
    return [entry.name for entry in tab.scenario.optimizers]


def after_another_edit(tab):
    """Edits are made in order, so all that were sent before this one have had their effect."""
    tab.type_into("steps", "77")
    tab.until(lambda: tab.scenario.steps == 77)
    return tab


@pytest.mark.parametrize("how", ["double click", "Space twice"])
def test_one_run_goes_and_the_others_keep_their_looks_and_the_inspector(race, how):
    tab = race(THREE)
    tab.button("Momentum").click()
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("velocity")
    cards, remove = tab.page.evaluate(READ_PAGE)["cards"], tab.button("Remove this run").first
    box = remove.bounding_box()
    remove.focus()
    tab.page.mouse.move(box["x"] + 12, box["y"] + 12)
    for count in (1, 2):
        if how == "double click":
            tab.page.mouse.down(click_count=count)
            tab.page.mouse.up(click_count=count)
        else:
            tab.page.keyboard.press("Space")
        expect(tab.button("Remove this run")).to_have_count(2)
    assert names(after_another_edit(tab)) == ["momentum", "adam"]
    assert tab.page.evaluate(READ_PAGE)["cards"] == cards[1:]
    expect(tab.page.get_by_label("Run to inspect").locator("option:checked")).to_have_text(
        "Momentum"
    )
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("velocity")


def test_arrow_keys_browse_the_optimizers_and_enter_adds_one(race):
    tab = race()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown"):
        tab.field("add").press(key)
    expect(tab.button("Add")).to_be_visible()
    chosen = tab.field("add").input_value()
    assert chosen in OPTIMIZERS and names(after_another_edit(tab)) == ["gd", "adam"]
    tab.field("add").press("Enter")
    tab.until(lambda: names(tab) == ["gd", "adam", chosen])


def test_a_click_on_the_map_commits_typed_text_and_hands_over_the_keys(race):
    tab = race(reduced_motion="reduce")
    tab.field("steps").fill("1,200")
    tab.page.mouse.click(*tab.pixel_of(2, -1))
    tab.until(lambda: tab.scenario.steps == 1200 and np.allclose(tab.start, (2, -1), atol=0.1))
    tab.page.keyboard.press("Home")
    tab.until(lambda: tab.step == 0)
    for keys, steps in (("Control+z", 1000), ("Control+Shift+z", 1200)):
        for _ in range(2):
            tab.page.keyboard.press(keys)
        tab.until(lambda steps=steps: tab.scenario.steps == steps)
        tab.until(lambda steps=steps: (tab.start == (-0.5, -0.5)) == (steps == 1000))


def test_a_drag_is_drawn_by_sketches_and_undone_as_one(race):
    tab, sketches = race(reduced_motion="reduce"), []
    tab.page.on("response", lambda reply: "/sketch/" in reply.url and sketches.append(reply.status))
    tab.drag(tab.pixel_of(*tab.start), (60, 40), steps=12)
    end = np.add(tab.pixel_of(-0.5, -0.5), (60, 40))
    tab.until(lambda: np.allclose(tab.pixel_of(*tab.start), end, atol=1) and agreed(tab))
    assert 200 in sketches
    tab.button("Undo").click()
    tab.until(lambda: tab.start == (-0.5, -0.5) and agreed(tab))


def test_a_colour_is_set_from_the_form(race):
    tab = race()
    tab.page.locator(".dl-run").first.get_by_role("button", name="More settings").click()
    tab.field("optimizers/0/colour").fill("#123456")
    tab.until(lambda: (page := agreed(tab)) and page["cards"][0][1] == "#123456")


def test_an_exported_standings_file_gets_a_plain_message(race):
    tab = race()
    tab.page.get_by_role("button", name="Open").click()
    tab.upload("standings.json", json.dumps(descent_lab.run(RACE).standings()).encode())
    expect(tab.alert).to_contain_text("holds a race's standings")


CUT = """() => [...document.querySelectorAll(
    ".dl-form :is(h2, span, .dl-typeset), .dl-standings, .dl-standings :is(th, td, span)")]
  .filter((e) => e.clientWidth && e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent)"""


@pytest.mark.parametrize("width", [1024, 1366])
def test_long_labels_and_derivatives_are_whole(race, width):
    label = "Heavy ball with a rather long label, such as a teacher might write"
    scenario = {
        "surface": {"formula": "(x^2 + 3y^2) e^(-x^2 - y^2) + x^3/3 - x"},
        "optimizers": [{"name": "momentum", "label": label}, "saddle_free_newton"],
    }
    tab = race(scenario, viewport={"width": width, "height": 768})
    expect(tab.page.get_by_role("group", name="Hessian")).to_contain_text("H₂₂")
    assert tab.page.evaluate(CUT) == []
    assert tab.page.locator(".dl-heading > div").evaluate("(e) => e.scrollWidth <= e.clientWidth")


def test_a_phone_opens_the_form_changes_the_rate_and_closes_it(visit, server):
    tab = visit(server.url, **PHONE)
    tab.page.get_by_test_id("stExpandSidebarButton").tap()
    tab.button("Each tuned").tap()
    expect(tab.page.get_by_test_id("standings")).to_contain_text("Each rate tuned")
    tab.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap(timeout=10_000)
    expect(tab.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    assert tab.page.evaluate(CUT) == []


def test_tab_reaches_every_control_of_the_form(visit, server):
    tab = visit(server.url, reduced_motion="reduce")
    for button in tab.button("More settings").all():
        button.press("Enter")
    controls = (
        tab.page.get_by_test_id("settings").locator("button, input, select").filter(visible=True)
    )
    controls.evaluate_all("(all) => all.forEach((e) => (e.onfocus = () => (e.wasReached = true)))")
    controls.first.focus()
    for _ in range(controls.count() + 2):
        tab.page.keyboard.press("Tab")
    assert controls.evaluate_all("(all) => all.filter((e) => !e.wasReached).length") == 0
