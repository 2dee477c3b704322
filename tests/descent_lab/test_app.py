"""The pages without a browser: what they draw, and what they make of an address or an edit."""

import pytest
from streamlit.testing.v1 import AppTest

import descent_lab
from descent_lab.api.comparisons import COMPARISONS
from descent_lab.lessons import builtin_lessons
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.ui import bridge, components

RACE = {"surface": "himmelblau", "steps": 40, "optimizers": ["gd", "bfgs"]}
TOKEN = descent_lab.link(RACE).partition("?s=")[2]


def script(page):
    from importlib import import_module

    getattr(import_module(f"descent_lab.ui.{page}"), page)()


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """What each of our own widgets was last given. `AppTest` cannot look into them."""
    contents = {}
    monkeypatch.setattr(
        bridge, "show", lambda widget, content, *_, **__: contents.update({widget: content})
    )
    components.component.cache_clear()  # Each test has a runtime of its own.
    return contents


def rerun(app):
    app = app.run()
    assert not app.exception
    return app


def opened(page, **query):
    app = AppTest.from_function(script, args=(page,), default_timeout=60)
    app.query_params.update(query)
    return rerun(app)


def edit(app, path, value):
    app.session_state.visit.inbox.append({"action": "set", "path": path, "value": value})
    rerun(app)


def test_the_app_opens_on_a_race(sent):
    opened("main")
    assert [run["optimizer"] for run in sent["player"]["runs"]][:2] == ["gd", "momentum"]


def test_a_link_shows_the_race_that_python_runs(sent):
    opened("race_page", s=TOKEN)
    assert [(run["label"], run["final_loss"]) for run in sent["player"]["runs"]] == [
        (run.label, run.f[-1]) for run in descent_lab.run(RACE).runs
    ]


def test_a_damaged_link_is_named_over_the_first_race(sent):
    opened("race_page", s="abc")
    assert sent["player"]["error"].startswith("link: is damaged") and sent["player"]["runs"]


def test_a_bad_edit_is_named_and_loses_nothing(sent):
    app = opened("race_page", s=TOKEN)
    edit(app, "steps", "7")
    assert (sent["player"]["steps"], sent["player"]["error"]) == (7, None)
    edit(app, "optimizers/0/params/lr", "-1")
    assert sent["player"]["error"].startswith("Gradient descent, rate: must be a number")
    assert sent["player"]["steps"] == 7


def test_a_lesson_opens_from_the_list_and_from_its_address(sent):
    stages = builtin_lessons()["adam"].stages
    rerun(opened("lessons_page").button("adam").click())
    assert sent["player"]["lesson"]["question"] == stages[0].question
    opened("lessons_page", lesson="Adam", stage="2")
    assert sent["player"]["lesson"]["question"] == stages[1].question


def test_a_comparison_in_the_address_gives_the_table_that_python_does():
    app = opened("compare_page", study="Leaderboard", s=TOKEN)
    assert app.session_state.visit.job.result.table() == descent_lab.leaderboard(RACE).table()
    assert app.title[0].value == COMPARISONS["leaderboard"].question


@pytest.mark.parametrize(
    ("query", "title"),
    [({}, OPTIMIZERS["nesterov"].title), ({"group": "Surfaces"}, BUILTINS["beale"].title)],
)
def test_the_reference_shows_the_cards_of_a_group(query, title):
    cards = opened("reference_page", **query).markdown
    assert any(card.value.partition("\n")[0].endswith(title) for card in cards)
