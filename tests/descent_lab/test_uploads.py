"""An upload and the edits that follow it, without a browser."""

import numpy as np
import pytest

import descent_lab
from descent_lab.ui import edits, form
from descent_lab.ui.data_form import FOR_THE_SCALE, upload_fields
from descent_lab.ui.workspace import Workspace
from tests.surfaces.saved_tables import lines

CLASS = "name,z,height,weight / Al,-1,150,50 / Bo,0,160, / Cy,1,170,66 / Di,0.5,180,80"


def upload(text, workspace=None):
    workspace = workspace or Workspace()
    edits.apply(
        workspace, {"action": "upload", "name": "data.csv", "content": lines(text).encode()}
    )
    return workspace


def choose(workspace, path, value):
    edits.apply(workspace, {"action": "set", "path": path, "value": value})
    return workspace.scenario.surface


def switch_label(workspace):
    return upload_fields(workspace.state.upload)[-1]["label"]


@pytest.mark.parametrize(
    ("centre", "spread"), [(170, 9), (2000, 12), (5, 3), (2, 1), (0, 1), (0, 0.01), (0, 300)]
)
def test_every_default_run_reaches_the_least_squares_line(centre, spread):
    random = np.random.default_rng(0)
    x = random.normal(centre, spread, 40)
    y = 70 + 8 * (x - centre) / spread + random.normal(0, 4, 40)
    workspace = upload(
        "height,weight / " + " / ".join(f"{a},{b}" for a, b in zip(x, y, strict=True))
    )
    least = np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2)
    for run in descent_lab.run(workspace.scenario).runs:
        assert run.f[-1] == pytest.approx(least, rel=0.02), run.name


def test_the_scale_decides_until_the_user_does_and_again_for_another_column():
    workspace = upload(CLASS)
    assert not workspace.scenario.surface.standardise
    assert choose(workspace, "upload/x", "weight").standardise
    assert switch_label(workspace) == FOR_THE_SCALE
    assert not choose(workspace, "upload/standardise", False).standardise
    assert not choose(workspace, "upload/decimal", ".").standardise
    assert switch_label(workspace) == "Standardise x"
    assert choose(workspace, "upload/x", "height").standardise
    assert not choose(workspace, "upload/model", "network").standardise


def test_choosing_the_other_axis_swaps_the_two():
    surface = choose(upload(CLASS), "upload/x", "height")
    assert (surface.x, surface.y) == ("height", "z")


def test_two_words_choose_logistic_regression():
    surface = upload("name,hours,passed / A,1,no / B,2,yes / C,3,no / D,4,yes").scenario.surface
    assert (surface.model, surface.x, surface.y) == ("logistic", "hours", "passed")


def test_the_preview_gives_each_row_its_fate():
    workspace = upload(
        "Survey / h,s / cm,kg / 1,10 / 2, / 3,oops / 4,39 / 6,50 / Total,99 / See notes"
    )
    rows = workspace.state.upload.preview["rows"]
    assert [row["reason"] or row["role"] for row in rows] == [
        *("above", "headings", "above", "used", "a value is missing", "not a number"),
        *("used", "used", "a summary", "a note"),
    ]
    assert choose(workspace, "upload/line 4", False).points.x.tolist() == [4, 6]
    assert choose(workspace, "upload/line 4", True).points.x.tolist() == [1, 4, 6]


def test_the_preview_of_a_long_file_is_short_and_holds_the_rows_left_out():
    rows = [f"{i},{'' if i == 3000 else 2 * i}" for i in range(5000)]
    preview = upload("a,b / " + " / ".join(rows)).state.upload.preview
    assert len(preview["rows"]) < 100
    assert [row["line"] for row in preview["rows"] if row["reason"]] == [3002]


def test_a_question_keeps_the_race_and_its_answer_settles_it():
    workspace = upload(CLASS)
    before = workspace.scenario
    upload("day,level / 01/01/2020,1 / 07/02/2020,2", workspace)
    assert "could swap" in form.complaint(workspace)
    assert workspace.scenario is before
    _, month_first = workspace.state.upload.preview["answers"][1]
    assert choose(workspace, "upload/answer", month_first).points.x.tolist() == [2020, 2020.5]


def test_a_bad_heading_row_can_be_mended():
    workspace = upload("5,6 / 1,10 / 2,20 / 3,31")
    for typed, message in (("99", "line 99 cannot"), ("top", "whole number")):
        choose(workspace, "upload/heading_row", typed)
        assert message in form.complaint(workspace)
        assert "upload/heading_row" in [
            field["path"] for field in upload_fields(workspace.state.upload)
        ]
    assert choose(workspace, "upload/heading_row", " 1 ").x == "5"
    assert choose(workspace, "upload/heading_row", "").x == "column 1"


def test_undo_brings_back_the_file_with_its_choices():
    workspace = upload(CLASS)
    choose(workspace, "upload/y", "weight")
    choose(workspace, "surface", "name:bowl")
    assert workspace.state.upload is None
    for y in ("weight", "height"):
        edits.apply(workspace, {"action": "undo"})
        assert workspace.scenario.surface.y == workspace.state.upload.settled["y"] == y


def test_a_text_column_is_refused_until_another_is_picked():
    workspace = upload(CLASS)
    choose(workspace, "upload/x", "name")
    choose(workspace, "steps", "70")
    assert "does not hold numbers" in form.complaint(workspace)
    assert choose(workspace, "upload/x", "weight").x == "weight" and not form.complaint(workspace)


def test_only_two_files_are_kept():
    workspace = Workspace()
    for i in range(5):
        choose(upload(f"{CLASS} / Ed,{i},190,90", workspace), "upload/y", "weight")
    assert len({state.upload.content for state in workspace.past}) == 2
