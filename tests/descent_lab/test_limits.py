"""No visitor's input makes the server's own process work without bound."""

import base64
import json
import tomllib
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from descent_lab import ScenarioError, jobs
from descent_lab.api.comparisons import COMPARISONS
from descent_lab.compare.basins import basins
from descent_lab.compare.runner import Runner
from descent_lab.jobs import offload
from descent_lab.lessons import parse_lesson
from descent_lab.lessons.toml import MOST_KEY_PARTS, parse_toml
from descent_lab.player import live
from descent_lab.scenario import links
from descent_lab.scenario import resolve as resolving
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.resolve import resolve
from descent_lab.scenario.sources import parse_scenario
from descent_lab.surfaces.allowance import allowance, checkpoint
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.data.table import read_table
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.formula.parser import parse
from descent_lab.ui import compare_page, edits, form, messages, uploads
from descent_lab.ui.workspace import Workspace

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)
STAGE = '[[stages]]\nquestion = "?"\nwatch = ""\ntry = ""\nscenario.optimizers = ["gd"]\n'
DEEP = "a" + ".a" * 20_000
LONG = "9" * 5000


def joined(*pieces):
    return some.lists(some.sampled_from(pieces), max_size=14).map("".join)


def race_on(surface, *runs):
    return Scenario.from_dict({"surface": surface, "optimizers": runs or ["gd", "adam"]})


def idle():
    pass


@pytest.fixture
def handed_over(monkeypatch):
    """The calls that went to workers. They are made here, with time enough."""
    calls = []

    def gather(batch):
        calls.extend(batch)
        yield 0.0
        with allowance(np.inf):
            return [call() for call in batch]

    monkeypatch.setattr(jobs, "gather", gather)
    monkeypatch.setattr(jobs.gathering, "gather", gather)
    return calls


@pytest.fixture
def no_time(monkeypatch):
    monkeypatch.setattr(offload, "SECONDS_IN_SERVER", 0)
    monkeypatch.setattr(live, "SECONDS_IN_SERVER", 0)


@pytest.mark.parametrize(
    "text",
    [
        f"{DEEP} = 1",
        f"[{DEEP}]",
        f"[[{DEEP}]]",
        f"a = {{ {DEEP} = 1 }}",
        "a" + ' . "#"\t.\t\'"\'' * 10_000 + " = 1",
        f'a = """\\""""" # "\n{DEEP} = 1',
        f"a = {{ b = '''x'''', {DEEP} = 1 }}",
    ],
    ids=lambda text: text[:16],
)
def test_a_deep_key_never_reaches_the_toml_parser(text, monkeypatch):
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(ScenarioError, match="dotted parts at line"):
        parse_lesson(text.encode())


@seeded
@given(
    joined('"', "'", "\\", "#", "\n", " ", "a" + ".a" * 20, "é"),
    some.sampled_from(['"', "'", '"""', "'''"]),
    some.sampled_from([MOST_KEY_PARTS, MOST_KEY_PARTS + 1]),
)
def test_only_the_dots_of_keys_count(words, quote, parts):
    text = f"text = {quote}{words}{quote}\n{'.'.join('k' * parts)} = 1"
    try:
        expected = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        expected = None
    if expected and parts <= MOST_KEY_PARTS:
        assert parse_toml(text, "lesson") == expected
    else:
        with pytest.raises(ScenarioError):
            parse_toml(text, "lesson")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"title = {LONG}", "absurdly long number"),
        (f'title = 0x{LONG}\n{STAGE}scenario.surface = "bowl"', "absurdly long number"),
        (f'title = ""\n{STAGE}scenario.surface = "bowl"\nscenario.seed = 0x{LONG}', "absurdly"),
        ("a = " + "[" * 50_000, "nests too deeply"),
        (f"[{LONG}]\n[{LONG}]", r"\(at "),
        ("#" * 1_000_001, "larger than 1 MB"),
    ],
    ids=lambda text: text[:12],
)
def test_an_absurd_lesson_gets_a_short_message(text, message):
    with pytest.raises(ScenarioError, match=message) as refusal:
        parse_lesson(text.encode())
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{{"steps": {LONG}}}', "absurdly long number"),
        ("[" * 50_000, "nests too deeply"),
        (json.dumps({"surface": {"data": {"x": [1] * 200_001}}, "optimizers": []}), "200,000 rows"),
        (json.dumps({"surface": "b" * 900_000, "optimizers": []}), "not a built-in"),
        (" " * 1_000_001, "more than 1 MB"),
    ],
    ids=lambda text: text[:12],
)
def test_an_absurd_link_gets_a_short_message(text, message):
    with pytest.raises(ScenarioError, match=message) as refusal:
        links.decode(base64.urlsafe_b64encode(zlib.compress(text.encode())).decode())
    assert len(str(refusal.value)) < 400


def test_only_a_small_file_is_read_in_the_server(handed_over):
    content = b'{"surface": "bowl", "optimizers": ["gd"]}'
    scenario = offload.read(parse_scenario, content, idle)
    assert not handed_over
    assert offload.read(parse_scenario, content + b" " * 100_000, idle) == scenario
    assert len(handed_over) == 1


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (parse_lesson, f'title = ""\n{STAGE}scenario.surface.formula = "x^2 + 1.0625y^2"'),
        (read_table, "x y\n1 2\n3 4\n"),
    ],
)
def test_a_slow_reading_moves_to_a_worker(reader, text, handed_over, no_time):
    offload.read(reader, text.encode(), idle)
    assert len(handed_over) == 1


def test_a_formula_that_proves_slow_is_not_tried_in_the_server_again(handed_over, no_time):
    scenario = race_on({"formula": "sin(x)^3 + 1.0625 sin(y)^2"}, "gd", "bfgs", "adam")
    assert not live.is_heavy(scenario.surface)
    assert live.resolved(scenario, idle) == resolve(scenario)
    assert handed_over and live.is_heavy(scenario.surface)


def test_slow_rates_and_zooms_move_to_workers_but_their_surface_stays(handed_over, no_time):
    surface = {"formula": "x^2 + 1.125y^4"}
    resolve(race_on(surface, "gd"))
    race = live.resolved(race_on(surface, "lion"), idle)
    assert len(handed_over) == 1 and not live.is_heavy(race.surface)
    zoom = race.view.grown(3, 3)
    live.prepare(race, live.Watching(zoom), {}, idle)
    assert any(zoom in call.args for call in handed_over)


def test_own_data_is_held_by_its_visitor_alone(handed_over):
    race = resolve(race_on({"data": Points([1, 2, 3], [2, 5, 6])}))
    first = live.prepare(race, live.Watching(), {}, idle)
    again = live.prepare(race, live.Watching(), first.parts, idle)
    stranger = live.prepare(race, live.Watching(), {}, idle)
    for key in (first.manifest["scene"], first.manifest["runs"][0]["part"]):
        assert again.parts[key] is first.parts[key] is not stranger.parts[key]


@pytest.mark.parametrize("name", COMPARISONS)
def test_the_compare_page_leaves_the_surface_to_workers(name, handed_over, monkeypatch):
    small = {"size": 4, "starts": 5, "y": "momentum"}
    options = {key: small.get(key, value) for key, value in COMPARISONS[name].defaults.items()}
    race = resolve(race_on({"formula": "x^2 + (y^2 - 1)^2"}, "momentum")).but(steps=20)

    def guarded(build):
        def surface(spec):
            checkpoint()
            return build(spec)

        return surface

    monkeypatch.setattr(resolving, "_formula_problem", guarded(resolving._formula_problem))
    progress = COMPARISONS[name].report.computing(race, Runner(for_page=True), **options)
    job = compare_page.Job(None, compare_page._drawn(progress))
    with allowance(0):
        job.advance(lambda share: None)
    assert job.result and job.panels and not job.error


def test_the_page_holds_only_so_many_basin_cells():
    race = resolve(race_on("bowl", *["gd"] * 9)).but(steps=1)
    with pytest.raises(ScenarioError, match="starts over all runs"):
        next(basins(race, Runner(for_page=True), 1024))


@pytest.mark.parametrize(
    "edit",
    [
        {"action": "restore", "query": "&" * 100_001},
        {"action": "restore", "query": "", "scenario": {"optimizers": [[0] * 400] * 400}},
        {"action": "set", "path": "a/" * 101, "value": 1},
        {"action": "set", "path": "steps", "value": "1 " * 50_001},
        {"action": "upload", "name": "a.csv", "content": "not from the uploader"},
        {"action": ["set"]},
    ],
)
def test_a_huge_or_misshapen_message_is_refused(edit):
    with pytest.raises(ScenarioError, match=r"^input: "):
        messages.check_edit(edit)


def test_a_restored_race_may_bring_all_its_rows():
    columns = {"x": [0.5] * 200_000, "y": [1] * 200_000}
    messages.check_edit({"action": "restore", "query": "", "columns": columns})
    assert len(race_on({"data": columns}).surface.points) == 200_000


KEYS = (
    "surface name formula params data model x y variables frame optimizers lr schedule start view "
    "steps version label add upload answer keep 0 -1 gd bowl exam name:bowl x^2 "
    "rates rule one tuned id colour"
)
WORDS = some.sampled_from(KEYS.split())
VALUES = some.recursive(
    some.none() | some.booleans() | some.integers() | some.floats() | WORDS,
    lambda inner: some.lists(inner, max_size=4) | some.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
PATHS = some.tuples(
    some.sampled_from(["", "surface/", "upload/", "optimizers/0/", "optimizers/0/params/"]),
    some.lists(WORDS, min_size=1, max_size=2).map("/".join),
).map("".join)


@seeded
@given(PATHS, VALUES, some.booleans())
def test_any_edit_gives_a_scenario_or_a_message(path, value, has_upload):
    workspace, edit = Workspace(), {"action": "set", "path": path, "value": value}
    if has_upload:
        edits.apply(
            workspace, {"action": "upload", "name": "a", "content": b"x,y\n1,2\n2,5\n3,6\n"}
        )
    with suppress(ScenarioError):
        messages.check_edit(edit)
        edits.apply(workspace, edit)
    assert Scenario.from_dict(workspace.scenario.to_dict()) == workspace.scenario
    assert form.describe(workspace, []) and bool(form.complaint(workspace)) == bool(
        workspace.state.refusals
    )


@seeded
@given(joined(*"xya2 .+-*/^()[]{}|,;=_\n\\", "sin", "\\frac", "√", "1e9"), some.integers(1, 300))
def test_any_formula_is_read_or_refused_at_a_place(piece, times):
    text = piece * times if times % 2 else piece
    try:
        assert parse(text).operations <= 200
    except SurfaceError as error:
        assert 0 <= error.position <= len(text)


@seeded
@given(joined(*"12 .,;\t\n\"'-e|#%/:", "1,2\n", "Total", "2020-01-"), some.integers(1, 40))
def test_any_table_is_read_or_refused_in_words(piece, times):
    with suppress(ScenarioError):
        surface = uploads.opened(workspace := Workspace(), "a.csv", (piece * times).encode())
        assert np.isfinite(surface["data"].x).all()
    assert workspace.state.upload.preview
