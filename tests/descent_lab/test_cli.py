import json
import subprocess
import sys
from pathlib import Path

import pytest

import descent_lab
from descent_lab.cli import main
from descent_lab.export import reference
from tests.harness import ROOT

SCENARIO = {
    "surface": {"name": "booth"},
    "steps": 40,
    "optimizers": [{"name": "gd"}, {"name": "bfgs", "label": "B\x1b[2J"}],
}


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.json").write_text(json.dumps(SCENARIO))

    def call(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return call


def test_run_link_and_tune_agree_with_python(command):
    assert json.loads(command("run race.json --json")) == descent_lab.run(SCENARIO).to_dict()
    assert command("link race.json").strip() == descent_lab.link(SCENARIO)
    assert json.loads(command("tune race.json")) == descent_lab.tune(SCENARIO).to_dict()
    table = command("run race.json")
    assert "Reached a minimum" in table and "\x1b" not in table


def test_list(command):
    catalogue = json.loads(command("list --json"))
    assert {kind: len({item["name"] for item in items}) for kind, items in catalogue.items()} == {
        "optimizers": 30,
        "surfaces": 18,
        "lessons": 14,
    }
    assert "six_hump_camel" in command("list")


@pytest.mark.parametrize(
    "study",
    [
        "basins --size 8 --cells cells.csv",
        "sweep --size 5",
        "leaderboard --starts 9",
        "saddles",
        "ravines",
    ],
)
def test_studies_print_and_save(command, study):
    printed = json.loads(command(f"{study} race.json --json --out table.csv"))
    assert len(Path("table.csv").read_text().splitlines()) == 1 + len(printed["table"])


def test_all_lessons_export_with_an_index(command):
    command("lesson all site")
    pages = {path.name for path in Path("site").iterdir()} - {"index.html"}
    assert len(pages) == 14 and all(
        f'href="{name}"' in Path("site/index.html").read_text() for name in pages
    )
    assert max(path.stat().st_size for path in Path("site").iterdir()) < 7_000_000


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run missing.json", "cannot read missing.json"),
        ("export race.json race.json", "scenario file itself"),
        ("export race.json out.xlsx", "must end in"),
        ("export race.json nowhere/out.csv", "cannot write"),
        ("sweep race.json --x rho", "x: "),
        ("lesson adan out.html", 'Did you mean "adam"'),
        ("--port 0", "--port: "),
    ],
)
def test_bad_input_exits_2_with_a_message(command, line, message):
    assert message in command(line, 2)
    assert [path.name for path in Path().iterdir()] == ["race.json"]


@pytest.mark.parametrize(("name", "text"), reference.pages().items(), ids=reference.pages())
def test_the_generated_docs_are_current(name, text):
    assert (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8") == text, (
        "run `make docs`"
    )


def test_run_prints_stationary_points_and_fits(command):
    homework = {"surface": {"formula": "u^3 - 6u + v^2"}, "optimizers": ["gd"]}
    Path("homework.json").write_text(json.dumps(homework))
    *_, note, headings, minimum, saddle = command("run homework.json").splitlines()
    assert "Proved complete for u from" in note and headings.split()[:3] == ["kind", "u", "v"]
    assert minimum.split()[:4] == ["minimum", "sqrt(2)", "=", "1.41421"] and "saddle" in saddle
    listed = json.loads(command("run homework.json --json"))["stationary_points"]
    assert listed == descent_lab.run(homework).stationary_points

    fit = {"surface": {"data": {"x": [1, 2, 3, 4], "y": [1, 3, 2, 6]}}, "optimizers": ["newton"]}
    Path("fit.json").write_text(json.dumps(fit))
    assert command("run fit.json").count("y = 1.4 x − 0.5") == 2


def test_a_race_loads_no_library_that_it_does_not_use():
    command = [sys.executable, "-X", "importtime", "-m", "descent_lab", "run", "examples/race.json"]
    log = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True).stderr
    loaded = {line.rpartition(" ")[2] for line in log.splitlines()}
    assert "sympy" in loaded
    assert not loaded & {"av", "chardet", "clevercsv", "pandas", "plotly", "streamlit"}
