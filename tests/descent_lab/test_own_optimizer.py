"""Optimizers that a Python user defines, and defines again."""

import pickle
from functools import partial

import numpy as np
import pytest

import descent_lab
from descent_lab import Scenario, jobs
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.player import live
from descent_lab.scenario.resolve import resolve


def race_of(*optimizers):
    return {"surface": "beale", "steps": 60, "optimizers": optimizers}


def descent(factor):
    """Each call gives the one name another rule."""

    @descent_lab.optimizer("mine")
    def mine(p, g, state, t, lr):
        return {"gradient": -factor * lr * g}

    return mine


def rate(scenario):
    return scenario.optimizers[0].params["lr"]


def test_it_races_and_compares_like_ours():
    @descent_lab.optimizer("heavy_ball", beta=0.9)
    def step(p, g, state, t, lr, beta):
        state["v"] *= beta
        state["v"] -= lr * g
        return {"velocity": state["v"]}

    scenario = race_of("heavy_ball", "momentum")
    race = descent_lab.run(scenario)
    own, ours = race.runs
    np.testing.assert_array_equal(own.x, ours.x)
    np.testing.assert_allclose(own.parts["velocity"][:, 0], np.diff(own.x), atol=1e-15)
    assert len(race.to_html()) < 7_000_000
    maps = descent_lab.basins(scenario, size=400).maps  # Large enough for the workers.
    np.testing.assert_array_equal(maps[0].status, maps[1].status)


def test_it_cannot_replace_ours():
    with pytest.raises(descent_lab.ScenarioError, match="built-in"):
        descent_lab.optimizer("adam")
    with pytest.raises(TypeError):
        OPTIMIZERS["adam"] = descent(1)


def test_the_function_is_an_item_and_can_still_be_called():
    first, second = descent(1), descent(2)
    assert second(0, 3, {}, 1, lr=0.5) == {"gradient": -3}
    race = descent_lab.run(race_of(first, {"name": second, "label": "Second"}, "mine"))
    assert [run.entry.optimizer for run in race.runs] == [first, second, second]
    assert [entry["name"] for entry in race.scenario.to_dict()["optimizers"]] == ["mine"] * 3


def test_an_earlier_race_keeps_its_rule():
    descent(1)
    race = descent_lab.run(race_of("mine"))
    descent(100)
    (run,), (again,) = race.runs, descent_lab.run(race.scenario).runs
    np.testing.assert_allclose(run.parts["gradient"][:, 0], np.diff(run.x), atol=1e-15)
    np.testing.assert_array_equal(again.x, run.x)


@pytest.mark.parametrize("compare", [descent_lab.ravines, descent_lab.saddles])
def test_a_comparison_on_other_surfaces_keeps_the_rule_too(compare):
    scenario = Scenario.from_dict(race_of(descent(1)))
    before = compare(scenario).table()
    descent(-1)
    assert compare(scenario).table() == before


@pytest.mark.parametrize(
    "chosen",
    [resolve, lambda scenario: jobs.results_of([partial(resolve, scenario)], lambda: None)[0]],
    ids=["here", "in a worker"],
)
def test_a_new_definition_gets_its_own_rate(chosen):
    rates = []
    for factor in (1, 100, 10_000):
        own = descent(factor)
        scenario = chosen(Scenario.from_dict(race_of("mine", "gd")))
        assert [entry.optimizer for entry in scenario.optimizers] == [own, OPTIMIZERS["gd"]]
        rates.append(factor * rate(scenario))
    assert rates == pytest.approx([rate(resolve(Scenario.from_dict(race_of("gd"))))] * 3)


def test_a_new_definition_gets_its_own_path_in_the_player():
    def final_loss(name, lr):
        race = resolve(Scenario.from_dict(race_of({"name": name, "params": {"lr": lr}})))
        return live.prepare(race, live.Watching(), {}, lambda: None).manifest["runs"][0][
            "final_loss"
        ]

    for factor in (1, 2):
        descent(factor)
        assert final_loss("mine", 1e-4) == pytest.approx(final_loss("gd", factor * 1e-4))


def test_a_race_survives_plain_pickle_even_if_the_rule_names_itself():
    @descent_lab.optimizer("vain")
    def vain(p, g, state, t, lr):
        return {"gradient": -lr * g} if t < 9 else vain(p, g, state, 1, lr)

    race = descent_lab.run(race_of(vain, "adam"))
    copy = pickle.loads(pickle.dumps(race))
    assert copy.scenario == race.scenario
    assert descent_lab.run(copy.scenario).to_dict() == race.to_dict()
