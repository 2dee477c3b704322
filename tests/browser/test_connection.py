"""A school's network: plain HTTP, and a server or a connection that goes away."""

from playwright.sync_api import expect

import descent_lab
from descent_lab.export.race import scenario_python
from descent_lab.scenario import links
from tests.browser.driver import RACE, SCHOOL
from tests.harness import Server

AWAY = "The server cannot be reached."


def notice(tab):
    return tab.page.get_by_role("status").filter(has_text=AWAY)


def pasted(tab):
    tab.page.evaluate(
        """() => { document.getElementById("paper")?.remove();
        document.querySelector(".dl-copy").appendChild(
          Object.assign(document.createElement("textarea"), { id: "paper" })).focus(); }"""
    )
    tab.page.keyboard.press("ControlOrMeta+v")
    paper = tab.page.locator("#paper")
    text = tab.until(paper.input_value)
    paper.evaluate("(paper) => paper.remove()")
    return text


def test_share_copies_and_export_saves_over_plain_http(visit, server):
    school = server.url.replace("127.0.0.1", SCHOOL)
    tab = visit(descent_lab.link(RACE, school))
    assert tab.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    tab.page.get_by_role("button", name="Share").click()
    for label, text in (
        ("Link", links.address(tab.scenario, school)),
        ("Python", scenario_python(descent_lab.run(RACE).scenario)),
    ):
        tab.button(f"Copy {label}").click()
        expect(tab.page.get_by_role("status").filter(has_text="Copied").last).to_be_visible()
        assert pasted(tab) == text
    assert b"himmelblau" in tab.download("Save the scenario file")


def test_text_that_cannot_be_copied_is_shown_selected(race):
    tab = race()
    tab.page.evaluate("() => { document.execCommand = () => false; }")
    tab.page.get_by_role("button", name="Share").click()
    tab.button("Copy Link").click()
    expect(tab.page.get_by_text("Selected: press Ctrl+C")).to_be_visible()
    box = tab.page.get_by_role("textbox", name="Link")
    expect(box).to_be_focused()
    selected = box.evaluate("(box) => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == box.input_value() and "?s=" in selected


def test_a_stopped_server_is_announced_and_the_race_comes_back_with_its_changes(visit):
    with Server() as server:
        tab, reader = (visit(descent_lab.link(RACE, server.url)) for _ in range(2))
        for each in (tab, reader):
            each.type_into("start/0", "2")
            each.until(lambda each=each: each.scenario.start[0] == 2)
        reader.page.get_by_role("link", name="Reference").click()
        # Firefox counts a font that fails to load as an error of the page.
        expect(reader.page.locator(".st-key-cards .katex").last).to_be_visible()
        expect(reader.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        reader.frames()
        reader.page.evaluate("async () => { await document.fonts.ready; }")
        expect(notice(tab)).to_have_count(0)
        server.kill()
        for each in (tab, reader):
            expect(notice(each)).to_be_in_viewport()
        tab.field("add").select_option("bfgs")
        tab.seek(40)
        server.start()
        expect(notice(tab)).to_have_count(0, timeout=90_000)
        expect(tab.page.get_by_test_id("standings")).to_contain_text("BFGS")
        tab.type_into("steps", "77")
        tab.until(lambda: tab.scenario.steps == 77)
        assert [entry.name for entry in tab.scenario.optimizers] == ["gd", "adam", "bfgs"]
        assert (tab.scenario.start, tab.step) == ((2, -0.5), 40)
        expect(notice(reader)).to_have_count(0, timeout=90_000)
        reader.page.get_by_role("link", name="Race").click()
        expect(reader.field("start/0")).to_have_value("2")
        assert reader.ready().start == (2, -0.5)


def test_a_long_absence_leaves_the_player_usable_and_a_recording_says_why_it_failed(visit):
    with Server() as server:
        tab = visit(descent_lab.link(RACE | {"steps": 3}, server.url))
        tab.page.evaluate(
            """() => new MutationObserver(() => {
              window.hadDialog ||= Boolean(document.querySelector("[data-testid=stDialog]"));
            }).observe(document.documentElement, { childList: true, subtree: true })"""
        )
        server.kill()
        tab.until(lambda: tab.page.evaluate("window.hadDialog"), 60)
        expect(tab.page.get_by_test_id("stDialog")).to_have_count(0)
        expect(notice(tab)).to_be_visible()
        tab.button("Record").click()
        tab.button("Looping GIF").click()
        expect(tab.page.get_by_role("dialog").get_by_role("status")).to_have_text(
            "Nothing was saved. The server could not be reached. "
            "Try again once the connection is back.",
            timeout=90_000,
        )


def test_a_connection_that_falls_silent_is_announced(race, server):
    tab = race()
    server.process.suspend()
    try:
        tab.type_into("steps", "77")
        expect(notice(tab)).to_be_visible()
    finally:
        server.process.resume()
    expect(notice(tab)).to_have_count(0)
    tab.until(lambda: tab.scenario.steps == 77)
