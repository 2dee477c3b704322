"""A race's files, frames and figures."""

import io
import json
import os

import numpy as np
import pandas as pd
import pytest

import descent_lab
from descent_lab.export.race import scenario_python

HOSTILE = '=cmd|\'/c calc\'!A1 </script><b>$x$ %{y} """ \\ ü'
SCENARIO = {
    "surface": {"name": "beale"},
    "steps": 60,
    "optimizers": [{"name": "momentum", "label": HOSTILE}, {"name": "bfgs"}],
}


@pytest.fixture(scope="module")
def race():
    return descent_lab.run(SCENARIO)


def test_json_has_the_documented_shape_and_runs_again(race, tmp_path):
    race.save(tmp_path / "race.json")
    saved = json.loads((tmp_path / "race.json").read_text())
    run = saved["runs"][0]
    assert {"name", "label", "status", "steps", "x", "y", "f", "evaluations", "parts"} <= run.keys()
    assert len(run["x"]) == run["steps"] + 1 == len(run["parts"]["momentum"]) + 1
    assert descent_lab.run(tmp_path / "race.json").to_dict() == saved


def test_csv_keeps_every_digit_and_no_cell_is_a_formula(race, tmp_path):
    race.save(tmp_path / "paths.CSV")
    table = pd.read_csv(tmp_path / "paths.CSV")
    pd.testing.assert_frame_equal(
        table.drop(columns="label"), race.to_frame().drop(columns="label"), check_exact=True
    )
    assert table.label[0] == "'" + HOSTILE
    standings = pd.read_csv(io.BytesIO(race.standings_csv()))
    assert (
        standings.label.tolist() == ["BFGS", "'" + HOSTILE]
        and standings.final_loss[0] == race.runs[1].f[-1]
    )


def test_generated_python_reproduces_the_race_and_prints_its_standings(race, capsys):
    namespace = {}
    exec(scenario_python(race.scenario), namespace)
    assert namespace["race"].to_dict() == race.to_dict()
    _, *lines = capsys.readouterr().out.splitlines()
    for line, run in zip(lines, race.runs[::-1], strict=True):
        assert line.startswith(run.label) and line.endswith(run.verdict)
        assert f" {run.f[-1]:.6g} " in line and "out_of_steps" not in line


@pytest.mark.parametrize("view", ["contour", "surface3d", "loss"])
def test_figures_are_plain_plotly_with_labels_as_text(race, view):
    momentum, bfgs = race.figure(view).data[-2:]
    assert not {"<", "$"} & set(momentum.name) and "%{" not in momentum.name
    np.testing.assert_array_equal(bfgs.y, race.runs[1].f if view == "loss" else race.runs[1].y)


def test_a_failed_export_harms_nothing(race, tmp_path, monkeypatch):
    def full_disk(path, content):
        path.write_text("half")
        raise OSError(28, os.strerror(28))

    (tmp_path / "race.csv").write_text("earlier")
    monkeypatch.setattr(type(tmp_path), "write_bytes", full_disk)
    for name, message in (("race.csv", "No space left"), ("race.xlsx", "must end in")):
        with pytest.raises(descent_lab.ScenarioError, match=message):
            race.save(tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("race.csv", "earlier")
    ]
