"""Edits, refusals and their history, without a browser."""

import json
import struct

import pytest

import descent_lab
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.sources import parse_scenario
from descent_lab.ui import edits, form, sketch_route, workbench
from descent_lab.ui.visit import Visit
from descent_lab.ui.workspace import MOST_UNDOS, State, Workspace


def typed(formula="x^2 + 2y^2"):
    race = {"surface": {"formula": formula}, "optimizers": ["gd", "momentum", "adam"]}
    return Workspace(State(Scenario.from_dict(race)))


def put(workspace, path, value, **more):
    edits.apply(workspace, {"action": "set", "path": path, "value": value, **more})
    return workspace


def do(workspace, action, **more):
    edits.apply(workspace, {"action": action, **more})
    return workspace


def refused(workspace):
    """The text that each refused field shows."""
    sections = form.describe(workspace, [])["sections"]
    fields = (
        field for section in sections for field in section["fields"] + section.get("more", [])
    )
    return {field["path"]: field["refusal"]["text"] for field in fields if "refusal" in field}


def test_a_refusal_stays_until_it_is_mended_and_undo_brings_it_back():
    workspace = put(put(typed(), "surface/formula", "x + sinn(y)"), "steps", "70")
    assert refused(workspace) == {"surface/formula": "x + sinn(y)"} and workspace.race.steps == 70
    assert form.complaint(workspace).startswith("Formula: ")
    assert not refused(put(workspace, "surface/formula", "x^2 + sin(y)")) and not form.complaint(
        workspace
    )
    assert refused(do(workspace, "undo")) == {"surface/formula": "x + sinn(y)"}


def test_a_refusal_follows_its_run_and_goes_with_it_or_with_a_new_value():
    workspace = put(put(typed(), "optimizers/2/params/beta1", "7"), "start/0", "far")
    assert refused(do(workspace, "remove", run=0)) == {
        "start/0": "far",
        "optimizers/2/params/beta1": "7",
    }
    assert refused(do(workspace, "remove", run=2)) == {"start/0": "far"}
    assert not refused(put(workspace, "start", [0.3, 0.4])) and not form.complaint(workspace)


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("steps", "200,000", "Steps: must be a whole number from 1 to 100,000, not 200000."),
        ("optimizers/2/params/beta2", "1", "Adam, smoothing β₂: must be a number from 0 to"),
        ("optimizers/1/schedule/warmup", "-3", "Momentum, warm-up: must be a whole number"),
        ("start/1", "1,500", 'Start y: must be a number from -1e+100 to 1e+100, not "1,500".'),
        ("view/0", "1e6", "View: must be [left, right"),
        ("rates", "-1", "Rate for all: must be a number"),
    ],
)
def test_a_message_names_the_field_by_its_label(path, text, message):
    workspace = put(do(typed(), "remove", run=0), "rule", "one")
    put(workspace, "optimizers/1/schedule/name", "cosine")
    assert form.complaint(put(workspace, path, text)).startswith(message)


@pytest.mark.parametrize("text", ["1,000", "1.000", "1 000", "1'000", "1e3", " 1000 "])
def test_a_thousand_steps_may_be_written_in_any_way(text):
    assert put(typed(), "steps", text).scenario.steps == 1000


@pytest.mark.parametrize(
    ("path", "then"),
    [
        ("rates", ("rule", "tuned")),
        ("optimizers/3/params/candidates", ("optimizers/3/params/line_search", "wolfe")),
    ],
)
def test_no_complaint_outlasts_its_field(path, then):
    workspace = put(put(typed(), "rule", "one"), "add", "bfgs")
    put(workspace, "optimizers/3/params/line_search", "candidates")
    assert form.complaint(put(workspace, path, "-1"))
    assert not form.complaint(put(workspace, *then))


def test_a_changed_coefficient_keeps_what_was_set_and_only_that():
    workspace = put(put(typed(), "start/0", "1.25"), "optimizers/0/params/lr", "0.07")
    before = put(workspace, "view/0", "-9").race
    race = put(workspace, "surface/formula", "x^2 + 250y^2").race
    assert (race.start, race.view) == (before.start, before.view)
    assert race.optimizers[0].params["lr"] == 0.07
    assert [entry.has_open_rate for entry in workspace.scenario.optimizers] == [False, True, True]
    assert put(workspace, "surface/formula", "(x - 40)^2 + y^4").race.view.contains(40, 0)
    assert workspace.race.start == before.start


def test_a_start_that_the_new_formula_has_no_value_at_gives_way():
    workspace = put(put(typed(), "start/0", "-2"), "surface/formula", "x - ln(x) + y^2")
    assert workspace.race.start[0] > 0 and not form.complaint(workspace)


def test_a_drag_is_one_step_and_a_new_edit_ends_redo():
    workspace = typed()
    for steps, gesture in ((10, "a"), (20, "a"), (30, "b"), (40, "b"), (50, None), (60, None)):
        put(workspace, "steps", steps, gesture=gesture)
    assert [do(workspace, "undo").race.steps for _ in range(5)] == [50, 40, 20, 500, 500]
    assert [do(workspace, "redo").race.steps for _ in range(2)] == [20, 40]
    assert do(put(workspace, "seed", "3"), "redo").race.steps == 40


def test_the_history_is_bounded():
    workspace = Workspace()
    for steps in range(1, MOST_UNDOS + 20):
        put(workspace, "steps", steps)
    assert len(workspace.past) == MOST_UNDOS


def test_a_rule_for_rates_takes_in_every_run_and_outlasts_the_surface():
    workspace = put(put(typed(), "optimizers/0/params/lr", "0.07"), "rule", "one")
    assert {entry.params["lr"] for entry in put(workspace, "rates", 0.02).race.optimizers} == {0.02}
    assert put(put(workspace, "rule", "tuned"), "surface", "name:saddle").scenario.rates == "tuned"


def test_an_edit_that_is_broken_off_leaves_no_trace():
    workspace = typed()
    before = workspace.state
    with pytest.raises(KeyboardInterrupt), workspace.editing(edits.Edited("steps")):
        workspace.change(wants_upload=True)
        raise KeyboardInterrupt
    assert workspace.state is before and not workspace.past


def test_exported_results_open_their_race_or_say_that_they_cannot():
    race = descent_lab.run({"surface": "bowl", "optimizers": ["gd"]})
    table = descent_lab.leaderboard(race.scenario, starts=4)
    assert parse_scenario(json.dumps(table.to_dict()).encode()) == race.scenario
    with pytest.raises(ScenarioError, match="holds a race's standings"):
        parse_scenario(race.standings_json())


def test_a_sketch_has_the_edited_race_and_changes_nothing():
    workbench.prepared(workspace := Workspace())
    before = workspace.state
    packed = sketch_route._sketched(Visit(), workspace, '["start", [0.5, 1]]', [])
    runs = json.loads(packed[8 : 8 + struct.unpack_from("<I", packed)[0]])["content"]["runs"]
    race = descent_lab.run(workspace.scenario.but(start=[0.5, 1]))
    assert [run["final_loss"] for run in runs] == [run.f[-1] for run in race.runs]
    assert workspace.state is before and not workspace.past


@pytest.mark.parametrize(
    "edit", ["", "3", "[1, 2]", '["steps", 0]', '["steps", 100000]', '["surface/formula", "x"]']
)
def test_a_bad_or_slow_edit_gets_no_sketch(edit):
    assert sketch_route._sketched(Visit(), Workspace(), edit, []) is None
