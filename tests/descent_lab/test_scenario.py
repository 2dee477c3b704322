import json
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import descent_lab
from descent_lab import Scenario, ScenarioError
from descent_lab.race.run import labels_of
from descent_lab.scenario import links

GOOD = {"surface": {"name": "rosenbrock"}, "optimizers": [{"name": "adam"}], "steps": 20}
FIXTURES = Path(__file__).parents[1] / "fixtures"


def entry(**fields):
    return {"optimizers": [{"name": "gd"}, {"name": "adam"} | fields]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stepz": 5}, '^stepz: .*Did you mean "steps"'),
        ({"surface": None}, "^surface: is missing"),
        ({"surface": {"name": "rosenbrok"}}, '^surface.name: .*Did you mean "rosenbrock"'),
        ({"surface": {"name": "bowl", "formula": "x"}}, "^surface: needs exactly one"),
        ({"surface": {"name": "rosenbrock", "params": {"c": 1}}}, "^surface.params.c: "),
        ({"surface": {"formula": "x +"}}, "^surface.formula: at character 4"),
        ({"surface": {"formula": "ln(x)"}, "start": [-1, 0]}, "^start: the surface has no value"),
        ({"steps": 100_001}, "^steps: .*1 to 100,000"),
        ({"steps": 2.5}, "^steps: must be a whole number"),
        ({"steps": True}, "^steps: "),
        ({"start": [float("nan"), 0]}, r"^start\[0\]: "),
        ({"start": [1]}, "^start: must be a list of 2"),
        ({"view": [1, 0, 0, 1]}, "^view: "),
        ({"view": [0, "1", 0, 1]}, r'^view\[1\]: must be a number .*, not "1"'),
        ({"start": {1, 2}}, "^start: must be a list of 2"),
        ({"surface": {"data": {"x": [1, 2], "y": [1, True]}}}, r"^surface.data.y\[1\]: "),
        ({"surface": {"data": {"x": [1, 2], "y": [1, 2, 3]}}}, "^surface.data: x has 2 values"),
        ({"version": 2}, "^version: "),
        ({"optimizers": ["gd"] * 33}, "^optimizers: .*1 to 32"),
        ({"optimizers": []}, "^optimizers: "),
        (entry(name="adan"), r'^optimizers\[1\].name: .*Did you mean "adam"'),
        (entry(params={"lr": -1}), r"^optimizers\[1\].params.lr: "),
        (entry(params={"lr": "0.1"}), r"^optimizers\[1\].params.lr: must be a number"),
        (entry(params={"beta1": 1}), r"^optimizers\[1\].params.beta1: "),
        (entry(params={"beta": 0.5}), r'params.beta: .*Did you mean "beta'),
        (entry(label=7), r"^optimizers\[1\].label: must be a valid string"),
        (entry(batch_size=4), r"batch_size: only a loss from data"),
        (entry(name="bfgs", noise=0.1), r"noise: BFGS compares exact"),
        (entry(name="bfgs", schedule="cosine"), r"schedule: BFGS finds its own"),
        (entry(schedule={"name": "cosine", "every": 3}), r"schedule.every: "),
    ],
)
def test_bad_input_names_the_field(change, message):
    with pytest.raises(ScenarioError, match=message):
        descent_lab.run(GOOD | change)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "gd", "bowl", "study", "x", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["name", "data", "x", "y", "lr", "params"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([*Scenario.model_fields, "name", "params", "label", "schedule", "noise"]), junk
)
def test_any_value_anywhere_is_either_run_or_refused(key, value):
    try:
        race = descent_lab.run(
            GOOD | ({key: value} if key in Scenario.model_fields else entry(**{key: value}))
        )
    except ScenarioError as error:
        assert error.field and error.problem
    else:
        assert json.loads(race.to_json())["runs"]


def test_names_may_be_typed_in_any_case():
    typed = {
        "Surface": "Six-hump Camel",
        "OPTIMIZERS": ["L-BFGS", {"Name": "Gradient descent", "params": {"LR": 0.1}}],
    }
    clean = {
        "surface": {"name": "six_hump_camel"},
        "optimizers": [{"name": "lbfgs"}, {"name": "gd", "params": {"lr": 0.1}}],
    }
    assert Scenario.from_dict(typed) == Scenario.from_dict(clean)


def test_numbers_may_come_from_numpy_and_pandas():
    def scenario(x, start, steps):
        surface = {"data": {"x": x, "y": [1, 3]}}
        return Scenario.from_dict(GOOD | {"surface": surface, "start": start, "steps": steps})

    theirs = scenario(pd.Series([1, 2]), np.array([0.5, 1], np.float32), np.int64(7))
    assert json.dumps(theirs.to_dict()) == json.dumps(scenario([1, 2], [0.5, 1], 7.0).to_dict())


def test_a_scenario_cannot_be_changed():
    scenario = descent_lab.run(GOOD).scenario
    with pytest.raises(TypeError):
        scenario.optimizers[0].params["lr"] = 1
    with pytest.raises(ValueError, match="frozen"):
        scenario.steps = 1


def test_twins_are_labelled_by_what_differs():
    entries = [{"name": "gd", "params": {"lr": lr}} for lr in (0.1, 0.2)] + [
        "adam",
        "adam",
        {"name": "gd", "noise": 1, "label": "Mine"},
    ]
    labels = labels_of(Scenario.from_dict(GOOD | {"optimizers": entries}))
    assert labels == [
        "Gradient descent, rate 0.1",
        "Gradient descent, rate 0.2",
        "Adam (1)",
        "Adam (2)",
        "Mine",
    ]


def test_a_link_carries_every_resolved_value():
    address = descent_lab.link(GOOD, "http://127.0.0.1:8501/lab")
    base, _, token = address.partition("?s=")
    assert base == "http://127.0.0.1:8501/lab/"
    assert links.decode(token).to_dict() == descent_lab.run(GOOD).scenario.to_dict()
    assert {"lr", "beta1", "beta2", "eps"} <= links.decode(token).optimizers[0].params.keys()


@pytest.mark.parametrize(
    "token",
    [
        "",
        "abc",
        "é",
        descent_lab.link(GOOD).partition("=")[2][:-9],
        links.base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode(),
    ],
    ids=range(5),
)
def test_a_damaged_link_is_refused(token):
    with pytest.raises(ScenarioError, match=r"^link: is damaged"):
        links.decode(token)


def test_only_the_command_and_python_read_a_data_path(tmp_path):
    (tmp_path / "points.csv").write_text("height,weight\n1,3\n2,5\n3,7\n")
    scenario = GOOD | {
        "surface": {"data": "points.csv", "model": "line", "x": "height", "y": "weight"},
        "optimizers": ["newton"],
    }
    (tmp_path / "race.json").write_text(json.dumps(scenario))
    race = descent_lab.run(tmp_path / "race.json")
    assert (race.runs[0].x[-1], race.runs[0].y[-1]) == pytest.approx((2, 1))
    assert race.scenario.to_dict()["surface"]["data"]["y"] == [3, 5, 7]
    scenario["surface"]["data"] = str(tmp_path / "points.csv")
    with pytest.raises(ScenarioError, match="honoured only from the command line"):
        links.decode(links.packed(json.dumps(scenario).encode()))


def test_large_data_gets_a_message_in_place_of_a_link():
    x, y = np.random.default_rng(0).normal(size=(2, 2000))
    with pytest.raises(ScenarioError, match="too large for a link"):
        descent_lab.link(GOOD | {"surface": {"data": {"x": x, "y": y}}})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"steps": 1,\n}', "line 2, column 1"),
        ('{"steps": 1, "steps": 2}', "steps: is given twice"),
        ("[" * 100_000, "nests too deeply"),
        ("[]", "scenario: must be an object"),
    ],
    ids=range(4),
)
def test_a_broken_file_says_where(tmp_path, content, message):
    (tmp_path / "race.json").write_text(content)
    with pytest.raises(ScenarioError, match=message):
        descent_lab.run(tmp_path / "race.json")


@pytest.mark.parametrize(
    "saved",
    json.loads((FIXTURES / "version-1" / "expected.json").read_text()),
    ids=lambda saved: saved["file"],
)
def test_files_and_links_of_version_1_open_whole(saved):
    path = FIXTURES / "version-1" / saved["file"]
    for source in (path, links.decode(saved["link"].partition("?s=")[2])):
        race = descent_lab.run(source)
        opened = race.scenario.to_dict()
        if "formula" in opened["surface"]:
            assert opened["surface"].pop("variables") == ["x", "y"]
            opened["surface"].pop("frame", None)
        assert opened == json.loads(path.read_text(encoding="utf-8"))
        np.testing.assert_allclose(
            [(run.x[-1], run.y[-1]) for run in race.runs], saved["ends"], rtol=1e-7, atol=1e-7
        )
