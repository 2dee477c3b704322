"""A typed surface's keys, its edits on the page, and what the first release saved."""

import json
import pickle
from math import log
from pathlib import Path

import numpy as np
import pytest

import descent_lab
from descent_lab.scenario import links
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.resolve import resolve
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.parser import parse
from descent_lab.ui import edits
from descent_lab.ui.workspace import State, Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version-1"


def fixture(name):
    return json.loads((FIXTURES / name).read_text(encoding="utf-8"))


def typed(formula, **keys):
    return Scenario.from_dict({"surface": {"formula": formula, **keys}, "optimizers": ["gd"]})


def saved_by_first_release(formula, params, start=(1, 2)):
    frame = {"version": 1, "start": start, "view": [-3, 3, -3, 3], "target": 0}
    surface = {"formula": formula, "params": params}
    return Scenario.from_dict(frame | {"surface": surface, "optimizers": ["gd"]})


def value(scenario, point=(1, 2)):
    surface = scenario.surface
    made = compile_formula(surface.parsed)(*map(np.float64, surface.params.values()))
    with np.errstate(all="ignore"):
        return made.value(*map(np.float64, point))


@pytest.mark.parametrize(
    ("formula", "keys", "variables", "params", "expected"),
    [
        ("(w-3)^2 + (b+1)^2", {}, ["w", "b"], {}, 13),
        ("(w-3)^2 + (b+1)^2", {"variables": ["b", "w"]}, ["b", "w"], {}, 5),
        ("(w-3)^2 + (b+1)^2", {"params": {"b": 0}}, ["w"], {"b": 0}, 5),
        ("f(u, v) = a u^2 + v^2", {}, ["u", "v"], {"a": 1}, 5),
        ("a u^2 + v^2", {"params": {"a": 2}}, ["u", "v"], {"a": 2}, 6),
        ("x u^2 + v^2", {"params": {"x": 2}}, ["u", "v"], {"x": 2}, 6),
        ("a u^2 + v^2", {"variables": ["v"]}, ["v"], {"a": 1, "u": 1}, 2),
        ("θ1 + 3θ2", {"variables": ["theta_2", "θ₁"]}, ["θ2", "θ1"], {}, 5),
        ("eta x + k_1 y", {"params": {"eta": 2, "k_1": 3}}, ["x", "y"], {"k1": 3, "η": 2}, 8),
        ("lr x + y", {"params": {"lr": 3}}, ["x", "y"], {"lr": 3}, 5),
        ("lg x + y", {"params": {"l": 2, "g": 3}}, ["x", "y"], {"g": 3, "l": 2}, 8),
        ("σ(x + y)", {"params": {"σ": 2}}, ["x", "y"], {"σ": 2}, 6),
        ("a x^2 + 10y^2", {"params": {"A": 2}}, ["x", "y"], {"a": 2}, 42),
        ("a x^2", {}, ["x", "y"], {"a": 1}, 1),
    ],
)
def test_variables_and_parameters_are_saved(formula, keys, variables, params, expected):
    scenario = typed(formula, **keys)
    saved = scenario.to_dict()
    assert saved["surface"] == {"formula": formula, "variables": variables, "params": params}
    assert value(scenario) == expected
    assert Scenario.from_dict(saved) == scenario


@pytest.mark.parametrize(
    ("formula", "keys", "message"),
    [
        ("u v", {"variables": "uv"}, "^surface.variables: must be one or two"),
        ("u v", {"variables": ["u", "u"]}, "^surface.variables: must be one or two"),
        ("u v", {"variables": ["u", "<b>"]}, "^surface.variables: must be one or two"),
        ("u v", {"variables": ["u", "v", "w"]}, "^surface.variables: must be one or two"),
        ("u v", {"variables": ["u", "V"]}, "V is not in the formula, which has v"),
        ("f(u, v) = a u v", {"variables": ["a", "u"]}, "the heading has other variables"),
        ("f(u, v) = u v", {"params": {"u": 1}}, '^surface.params.u: "u" is not a parameter'),
        ("θ x", {"params": {"θ": 1, "theta": 2}}, "^surface.params.θ: is given twice"),
        ("x y", {"params": [1]}, "^surface.params: must be an object"),
        ("x y", {"frame": [1, 0, 0, 1]}, r"^surface.frame: must be \[left, right"),
        ("x y", {"frame": "large"}, "^surface.frame: must be a list of 4"),
    ],
)
def test_a_bad_key_is_named(formula, keys, message):
    with pytest.raises(ScenarioError, match=message):
        typed(formula, **keys)


def test_a_question_lists_its_offers_in_any_process():
    with pytest.raises(ScenarioError) as question:
        typed("cos 2(x+y)")
    error = pickle.loads(pickle.dumps(question.value))
    assert error.offers == ("cos(2(x+y))", "cos(2)(x+y)")
    assert str(error).endswith("Write one of these:\n  cos(2(x+y))\n  cos(2)(x+y)")


def edited(scenario, path, value):
    workspace = Workspace(State(scenario))
    edits.apply(workspace, {"action": "set", "path": path, "value": value})
    return workspace.scenario


def test_new_text_is_read_afresh_and_its_sliders_keep_their_values():
    scenario = typed("a x^2 + w y^2 + b", params={"a": 3, "w": 2}, frame=[0, 1, 0, 1])
    surface = edited(scenario, "surface/formula", "w^2 + b^2").surface
    assert (surface.variables, surface.params, surface.frame) == (("w", "b"), {}, None)
    surface = edited(scenario, "surface/formula", "f(u, v) = a u^2 + k v^2").surface
    assert (surface.variables, surface.params) == (("u", "v"), {"a": 3, "k": 1})


@pytest.mark.parametrize(
    ("name", "text"), [("model", "2"), ("candidates", "2"), ("batch_size", "0")]
)
def test_a_slider_may_share_its_name_with_a_setting(name, text):
    scenario = typed(f"{name}*x^2 + y^2", params={name: 1}, frame=[0, 1, 0, 1])
    surface = edited(scenario, f"surface/params/{name}", text).surface
    assert (surface.params, surface.frame) == ({name: float(text)}, None)


def test_only_a_start_moved_on_the_map_pins_the_view():
    scenario = typed("x^2 + y^2")
    assert edited(scenario, "start", [1, 1]).view == resolve(scenario).view
    assert edited(scenario, "start/0", "500").view is None


@pytest.mark.parametrize("name", BUILTINS)
def test_a_built_in_formula_has_one_reading(name):
    formula = parse(BUILTINS[name].formula)
    assert (formula.variables, formula.aside) == (("x", "y"), None)


@pytest.mark.parametrize("saved", fixture("formula-links.json"), ids=lambda saved: saved["formula"])
def test_a_link_of_the_first_release_gives_its_paths(saved):
    scenario = links.decode(saved["link"])
    assert (scenario.surface.variables, scenario.surface.frame) == (("x", "y"), "version 1")
    race = descent_lab.run(scenario)
    ends = [(run.x[-1], run.y[-1]) for run in race.runs]
    np.testing.assert_allclose(ends, saved["ends"], rtol=1e-7, atol=1e-7)
    assert links.decode(links.encode(race.scenario)) == race.scenario


def test_random_text_that_the_first_release_read_keeps_its_value_and_sliders():
    for formula, params, expected in fixture("formula-values.json"):
        scenario = saved_by_first_release(formula, params)
        assert scenario.surface.params == params, formula
        assert value(scenario, (0.3, 0.7)) == pytest.approx(expected, rel=1e-9), formula


@pytest.mark.parametrize(
    ("formula", "params", "kept", "expected"),
    [
        ("x[0]**2 + 3*x[1]**2", {}, {}, 13),
        ("f(x, y) = a*x[0]**2 + 3*x[1]**2", {"a": 2}, {"a": 2}, 14),
        ("x(1)^2 + 3*x(2)^2", {}, {}, 13),
        ("w[0]**2 + 3*w[1]**2", {"w": 1}, {}, 13),
        ("Log10[100x] + y", {}, {}, 4),
        ("log1p(x) + y", {"p": 1}, {}, log(2) + 2),
        ("log1p(x) + y", {"p": 3}, {}, log(2) + 2),
        ("exp2(x) + y", {}, {}, 4),
        ("lg x + y", {"g": 1, "l": 1}, {}, 2),
        ("sqrt[3]{8x} + y", {}, {}, 4),
        # Whoever moved these sliders meant the product.
        ("lg x + y", {"g": 9, "l": 1}, {"g": 9, "l": 1}, 11),
    ],
)
def test_what_the_first_release_plainly_misread_opens_as_meant(formula, params, kept, expected):
    scenario = saved_by_first_release(formula, params)
    assert (scenario.surface.params, scenario.start) == (kept, (1, 2))
    assert value(scenario) == pytest.approx(expected)


def test_a_start_that_only_the_misreading_allowed_is_chosen_anew():
    race = descent_lab.run(saved_by_first_release("log1p(x)^2 + y^2", {"p": 1}, start=(-2, 1)))
    assert race.runs[0].x[0] > -1


@pytest.mark.parametrize(
    ("formula", "params", "message"),
    [("x2 + y2", {}, "Write one of"), ("a x + y", {"a": 1, "k": 2}, "not a parameter")],
)
def test_what_the_first_release_refused_is_not_guessed(formula, params, message):
    with pytest.raises(ScenarioError, match=message):
        saved_by_first_release(formula, params)
