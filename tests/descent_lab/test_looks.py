"""A run keeps its identity and its look, whatever becomes of the others."""

import random

import pytest

import descent_lab
from descent_lab.figures.looks import looks_of
from descent_lab.figures.style import RUN_COLOURS
from descent_lab.scenario import links
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario


def race_of(*runs):
    return Scenario.from_dict({"surface": "beale", "optimizers": runs})


def test_runs_without_ids_take_the_colours_in_order_and_save_none():
    scenario = race_of("gd", "adam", "gd")
    assert [look.colour for look in looks_of(scenario)] == list(RUN_COLOURS[:3])
    assert not any("id" in entry for entry in scenario.to_dict()["optimizers"])


@pytest.mark.parametrize("seed", range(5))
def test_looks_survive_removals_additions_copies_and_links(seed):
    chance, scenario, known = random.Random(seed), race_of({"name": "gd", "label": "first"}), {}
    for turn in range(40):
        entries = list(scenario.optimizers)
        if len(entries) > 1 and chance.random() < 0.45:
            entries.pop(chance.randrange(len(entries)))
        else:
            model = chance.choice([dict(chance.choice(entries)), {"name": "adam"}])
            entries.append(model | {"label": str(turn)})
        scenario = links.decode(links.encode(scenario.but(optimizers=entries)))
        looks = looks_of(scenario)
        assert len(set(looks)) == len(looks)
        for entry, look in zip(scenario.optimizers, looks, strict=True):
            assert known.setdefault(entry.label, look) == look


@pytest.mark.parametrize(
    ("key", "given", "colour"),
    [("colour", "#1F77B4", "#1f77b4"), ("color", "Teal", "#008080"), ("Color", "#f80", "#ff8800")],
)
def test_a_colour_of_ones_own_is_drawn(key, given, colour):
    race = descent_lab.run(race_of("gd", {"name": "adam", key: given}))
    assert [trace.line.color for trace in race.figure("loss").data] == [RUN_COLOURS[0], colour]


@pytest.mark.parametrize("given", ["", "#12", "#12345678", "red;x", "url(a)", 3, [1, 2, 3]])
def test_anything_else_is_no_colour(given):
    with pytest.raises(ScenarioError, match=r"optimizers\[0\]\.colour: must be a colour"):
        race_of({"name": "gd", "colour": given})
