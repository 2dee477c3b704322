"""How unset rates are filled, what the standings say of it, and the page's opening races."""

import numpy as np
import pytest

import descent_lab
from descent_lab.race.rates import rates_in_force
from descent_lab.race.run import labels_of, rank
from descent_lab.scenario import links
from descent_lab.scenario.automatic import as_query, names_in, reopened
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.resolve import resolve
from descent_lab.ui.edits import on_surface
from descent_lab.ui.openings import FIRST_RACE

OWN = {"name": "adam", "params": {"lr": 0.25}}


def race_of(*runs, surface="booth", **more):
    return Scenario.from_dict({"surface": surface, "optimizers": runs, **more})


def rates_of(scenario):
    return [entry.params.get("lr") for entry in resolve(scenario).optimizers]


def test_one_number_fills_only_the_rates_that_have_no_value_and_no_default():
    scenario = race_of("gd", "rmsprop", OWN, "newton", "bfgs", rates=0.02)
    assert rates_of(scenario) == [0.02, 0.02, 0.25, 1, None]


def test_without_the_key_rates_are_chosen_as_ever_and_nothing_new_is_saved():
    plain = race_of("gd", "adam", surface="saddle")
    assert rates_of(plain) == rates_of(plain.but(rates="Chosen")) == [0.05, 0.015]
    assert "rates" not in resolve(plain).to_dict()


@pytest.mark.parametrize("given", ["fast", "0.1", 0, -1, True, [0.1], float("nan")])
def test_a_bad_value_is_refused_by_name(given):
    with pytest.raises(ScenarioError, match=r"^rates: must be"):
        race_of("gd", rates=given)


@pytest.mark.parametrize("condition", [4, 25, 200])
def test_tuned_gradient_descent_finds_the_textbook_rate(condition):
    ravine = {"name": "ravine", "params": {"condition": condition}}
    scenario = race_of(
        "gd", surface=ravine, rates="tuned", steps=20 * condition, target=1e-12, tolerance=0
    )
    assert rates_of(scenario)[0] == pytest.approx(2 / (1 + condition), rel=0.02)


@pytest.mark.parametrize("surface", ["beale", "rosenbrock", "saddle", {"data": "exam"}])
def test_no_tuned_run_ranks_below_its_chosen_self(surface):
    scenario = race_of(
        "gd", "momentum", "adam", "rprop", {"name": "gd", "noise": 0.1}, surface=surface, steps=200
    )
    chosen, tuned = (descent_lab.run(scenario.but(rates=rule)).runs for rule in ("chosen", "tuned"))
    ranks = [(rank(a.standing), rank(b.standing)) for a, b in zip(tuned, chosen, strict=True)]
    assert all(ours <= theirs for ours, theirs in ranks)
    assert any(ours < theirs for ours, theirs in ranks)


@pytest.mark.parametrize("rates", [None, "chosen", "tuned", 0.01])
def test_an_address_pins_every_value_and_reopens_the_automatic_ones(rates):
    scenario = race_of("gd", OWN, "adam", "bfgs", rates=rates, start=[1, 2])
    saved = links.decode(links.encode(resolve(scenario)))
    assert not any(entry.has_open_rate for entry in saved.optimizers)
    again = reopened(saved, names_in(as_query(scenario)))
    assert as_query(again) == as_query(scenario) == {"auto": "view.target.0.2"}
    assert resolve(again) == resolve(scenario)


def test_a_value_that_would_now_be_filled_in_otherwise_stays_pinned():
    saved = resolve(race_of("gd", "adam", rates="chosen")).to_dict()
    saved["optimizers"][1]["params"]["lr"] = 0.123
    saved = Scenario.from_dict(saved | {"target": 0.5})
    again = reopened(saved, ["target", "0", "1"])
    assert (as_query(again), resolve(again)) == ({"auto": "0"}, saved)


@pytest.mark.parametrize(
    ("runs", "rates", "words"),
    [
        (["gd", "adam", "bfgs"], 0.01, "One rate for all, 0.01"),
        (["gd", OWN], 0.01, "One rate for all, 0.01, except Adam"),
        ([OWN, OWN | {"name": "gd"}], "tuned", "One rate for all, 0.25"),
        (["gd", OWN, OWN, OWN], "tuned", "Each rate tuned for this race, except 3 runs"),
        (["gd", "adam"], None, "Each rate chosen to arrive calmly"),
        ([OWN, {"name": "gd", "params": {"lr": 1}}], "tuned", "Each run at its own rate"),
        (["bfgs", "newton"], 0.01, ""),
    ],
)
def test_the_standings_say_what_is_in_force(runs, rates, words):
    scenario = race_of(*runs, rates=rates)
    assert rates_in_force(scenario, labels_of(scenario)) == words


def opening(surface):
    race = descent_lab.run(on_surface(FIRST_RACE, {"name": surface}))
    runs = {run.name: run for run in race.runs if run.entry.needs_rate}
    assert len({run.entry.params["lr"] for run in runs.values()}) == 1
    return runs


def test_on_the_saddle_gradient_descent_lingers_while_the_adaptive_methods_leave():
    runs = opening("saddle")
    beside = {name: int((np.hypot(run.x, run.y) < 0.3).sum()) for name, run in runs.items()}
    assert beside["gd"] > 150 and beside["rmsprop"] == beside["adam"] == 0
    others = [run.steps_to_target for name, run in runs.items() if name != "gd"]
    assert runs["gd"].steps_to_target > 2 * max(others)


def test_on_beale_momentum_overshoots_and_the_adaptive_methods_do_not():
    assert on_surface(FIRST_RACE, {"name": "beale"}) == FIRST_RACE
    runs = opening("beale")
    assert runs["momentum"].y.min() < -2 and runs["momentum"].x.max() > 3.3
    assert runs["momentum"].steps_to_target < runs["gd"].steps_to_target
    for name in ("rmsprop", "adam"):
        assert runs[name].y.min() > 0 and runs[name].x.max() < 3.05
