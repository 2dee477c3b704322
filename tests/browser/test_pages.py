import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import descent_lab
from descent_lab.lessons import builtin_lessons
from tests.browser.driver import RACE, require
from tests.descent_lab.test_lessons import OWN
from tests.harness import ROOT, Server

MARKUP = "<img src=x onerror=alert(1)> **$x$**"


def large_csv():
    rows = np.random.default_rng(0).normal(size=(9000, 2))
    return ("a,b\n" + "\n".join(f"{x},{2 * x + y}" for x, y in rows)).encode()


def test_bad_input_names_the_field_and_keeps_the_race(race):
    tab = race()
    before = tab.scenario
    for path, text, message in (
        ("optimizers/1/params/lr", "-1", "Adam, rate: must"),
        ("start/0", "nan", "Start x: must"),
        ("steps", "200000", "100,000"),
    ):
        tab.type_into(path, text)
        expect(tab.alert).to_contain_text(message)
        expect(tab.field(path)).to_have_value(text)
        assert tab.scenario == before
    for path in ("steps", "start/0", "optimizers/1/params/lr"):
        expect(tab.alert).to_be_visible()
        tab.type_into(path, "2")
        expect(tab.page.locator(f'.dl-refused[data-path="{path}"]')).to_have_count(0)
    expect(tab.alert).to_be_hidden()


def test_a_broken_link_gets_a_message_and_a_race(visit, server):
    expect(visit(descent_lab.link(RACE, server.url)[:-12]).alert).to_contain_text(
        "link: is damaged"
    )


def test_runs_are_added_and_removed_and_that_can_be_undone(race):
    tab = race()
    tab.field("add").select_option("adam")
    expect(tab.page.get_by_test_id("standings").get_by_role("row")).to_have_count(4)
    tab.button("Remove this run").first.click()
    tab.until(lambda: [entry.name for entry in tab.scenario.optimizers] == ["adam", "adam"])
    tab.button("More settings").nth(1).click()
    tab.field("optimizers/1/schedule/name").select_option("cosine")
    tab.page.get_by_label("What to plot", exact=True).select_option("rate")
    tab.until(lambda: tab.scenario.optimizers[0].schedule)
    tab.button("Undo").click()
    tab.until(lambda: not tab.scenario.optimizers[0].schedule)
    assert len(tab.scenario.optimizers) == 2
    tab.button("Undo").click()
    tab.until(lambda: len(tab.scenario.optimizers) == 3)


def test_removing_the_inspected_run_inspects_another(race):
    tab = race(RACE | {"optimizers": ["gd", "momentum", "adam"]})
    tab.button("Adam").click()
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("remembered gradients")
    tab.button("Remove this run").last.click()
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("downhill step")


def test_a_typed_formula_races_and_a_slip_loses_nothing(race):
    tab = race()
    tab.button("More settings").first.click()
    tab.button("Edit as a formula").click()
    expect(tab.field("surface/formula")).to_have_value(re.compile("11"))
    tab.type_into("surface/formula", "k x² + 2y^2")
    expect(tab.field("surface/params/k")).to_have_value("1")
    expect(tab.page.get_by_role("group", name="Hessian")).to_contain_text("2k004")
    tab.type_into("surface/formula", "x + sinn(y)")
    expect(tab.alert).to_contain_text('Did you mean "sin"')
    expect(tab.field("surface/formula")).to_have_value("x + sinn(y)")
    assert tab.scenario.surface.formula == "k x² + 2y^2"
    tab.type_into("steps", "70")
    tab.until(lambda: tab.scenario.steps == 70)
    expect(tab.alert).to_contain_text('Did you mean "sin"')
    expect(tab.field("surface/formula")).to_have_value("x + sinn(y)")


def test_an_uploaded_file_is_fitted_and_its_text_stays_text(race):
    tab = race()
    tab.field("surface").select_option("upload")
    tab.upload(
        "data.csv",
        f"Survey\n\nname;{MARKUP};größe\nA;1,5;4\nB;2,5;6\nC;;1\nD;4;9\n".encode("cp1252"),
    )
    expect(tab.page.get_by_test_id("samples")).to_contain_text("3 rows, 1 left out")
    expect(tab.page.get_by_test_id("samples").locator(".xtitle")).to_have_text(MARKUP)
    tab.until(lambda: tab.scenario.surface.points.x.tolist() == [1.5, 2.5, 4])
    tab.field("upload/x").select_option("name")
    expect(tab.alert).to_contain_text("does not hold numbers")


def test_data_too_large_for_a_link_is_offered_as_a_file_and_survives_a_restart(visit):
    with Server() as server:
        large, linked = visit(server.url), visit(server.url)
        large.field("surface").select_option("upload")
        large.upload("data.csv", large_csv())
        expect(large.player).to_contain_text("too large for a link")
        linked.type_into("start/0", "2")
        linked.until(lambda: linked.scenario.start[0] == 2)
        server.kill()
        large.received.clear()
        linked.received.clear()
        server.start()
        for tab in (large, linked):
            tab.until(lambda tab=tab: sum(map(len, tab.received)) > 200_000, 60)
            expect(tab.page.get_by_role("dialog")).to_have_count(0)
            tab.type_into("steps", "77")
            expect(tab.player).to_contain_text("/ 77")
        assert linked.scenario.start[0] == 2 and linked.scenario.surface.name == "beale"
        large.page.get_by_role("button", name="Share").click()
        assert (
            len(json.loads(large.download("Save the scenario file"))["surface"]["data"]["x"])
            == 9000
        )


def test_scenario_files_open_and_a_bad_one_names_its_field(race):
    tab = race()
    for scenario in (
        {"surface": "bowl", "optimizers": [{"name": "gd", "label": MARKUP}]},
        RACE | {"surface": {"data": "/etc/passwd"}},
    ):
        tab.page.get_by_role("button", name="Open").click()
        tab.upload("race.json", json.dumps(scenario).encode())
        expect(tab.page.get_by_test_id("standings")).to_contain_text(MARKUP)
        expect(tab.page.locator("input[type=file]")).to_have_count(0)
    expect(tab.alert).to_contain_text("honoured only from the command line")


def test_a_lesson_has_a_link_and_opens_in_the_race(visit, server):
    tab, stages = (
        visit(f"{server.url}/lessons?lesson=newton&stage=2"),
        builtin_lessons()["newton"].stages,
    )
    expect(tab.player).to_contain_text(stages[1].question)
    expect(tab.page.get_by_test_id("inspector")).to_contain_text("Newton step")
    tab.button("Next").click()
    expect(tab.page).to_have_url(re.compile("stage=3$"))
    tab.button("Open in the race page").click()
    expect(tab.page.get_by_role("region", name="Lesson")).to_be_hidden()
    tab.until(lambda: "?s=" in tab.page.url and tab.scenario.optimizers[1].name == "damped_newton")


def test_a_teacher_loads_a_lesson_and_shares_its_link(visit, server):
    tab = visit(f"{server.url}/lessons", wait=False)
    tab.upload("mine.toml", OWN.replace("Why?", MARKUP).encode())
    expect(tab.player).to_contain_text(MARKUP)
    expect(tab.page).to_have_url(re.compile("&l="))
    expect(visit(tab.page.url).player).to_contain_text(MARKUP)


def test_a_basin_cell_opens_its_run_and_back_returns(visit, server):
    tab = visit(descent_lab.link(RACE, server.url).replace("/?", "/compare?"), wait=False)
    expect(tab.page.get_by_text("Click a point or cell")).to_be_visible(timeout=90_000)
    image = tab.page.get_by_test_id("gallery").locator(".nsewdrag").first
    box = image.bounding_box()
    tab.page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.1 * box["height"], steps=3)
    tab.page.mouse.down()
    tab.page.mouse.up()
    assert tab.ready().start == pytest.approx((2.5, 4), abs=0.1)
    tab.page.go_back()
    expect(tab.page.get_by_text("128 × 128 starts")).to_be_visible(timeout=90_000)
    tab.until(lambda: tab.scenario.start == (-0.5, -0.5))
    tab.page.get_by_role("radio", name="Tune").click()
    tab.button("Race with the best settings").click()
    tab.ready().until(
        lambda: "?s=" in tab.page.url and tab.scenario == descent_lab.tune(RACE, "steps")
    )


def test_a_killed_worker_fails_one_job_with_a_message(visit):
    with Server() as server:
        slow = RACE | {"steps": 30_000, "optimizers": ["adam"]}
        tab = visit(descent_lab.link(slow, server.url).replace("/?", "/compare?"), wait=False)
        expect(tab.page.get_by_text("Adam: where it ends")).to_be_visible(timeout=90_000)
        tab.until(lambda: [worker for worker in server.workers() if worker.status() == "running"])[
            0
        ].kill()
        expect(tab.page.get_by_role("alert")).to_contain_text("died")
        tab.type_into("steps", "50")
        expect(tab.page.get_by_text("128 × 128 starts, 50 steps")).to_be_visible()


def test_reduced_motion_shows_the_finish_and_waits(race):
    tab = race(reduced_motion="reduce")
    expect(tab.button("Play")).to_be_visible()
    assert tab.step == 1000


def test_a_phone_stacks_the_views(race):
    tab = race(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert tab.middle_of("surface3d")[1] > tab.middle_of("contour")[1] + 200
    assert tab.player.evaluate("(root) => root.scrollWidth <= innerWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_our_pages(visit, server, scheme):
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    require(axe.exists(), "axe-core (make lint installs it)")
    found = []
    for path, ready in (
        ("", "Standings"),
        ("lessons?lesson=adam&stage=2", "The rule and its numbers"),
        ("lessons?lesson=gradient", "Direction"),
        ("lessons", "A lesson of your own"),
        ("compare", "Share of starts"),
        ("reference", "Group"),
    ):
        page = visit(
            f"{server.url}/{path}", wait=False, color_scheme=scheme, reduced_motion="reduce"
        ).page
        expect(page.get_by_label(ready).first).to_be_visible(timeout=90_000)
        page.wait_for_timeout(1000)
        page.evaluate(axe.read_text())
        # Streamlit's own frame is not ours to mend.
        violations = page.evaluate(
            "axe.run('.dl, [data-testid=stMainBlockContainer]', { runOnly: ['wcag2a', "
            "'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'] })"
        )["violations"]
        found += [
            (path, rule["id"], node["html"][:120]) for rule in violations for node in rule["nodes"]
        ]
        page.close()
    assert found == []
