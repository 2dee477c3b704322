"""Figures for papers, read back from their files."""

import html
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import descent_lab
from descent_lab.cli import main
from descent_lab.figures.caption import caption
from descent_lab.figures.paper.solid import Solid, within_box
from tests.browser.driver import pixels_of_colour, require
from tests.harness import find_browser

LABEL = '<a href="x">$y$</a> %{z} & ü'
RACE = {
    "surface": {"formula": "a x^2 + y^2/2", "params": {"a": 3}},
    "steps": 40,
    "optimizers": [
        {"name": "momentum", "label": LABEL, "colour": "#aa00ff"},
        "gd",
        {"name": "adam", "label": "Ad\x1bam"},
    ],
}


@pytest.fixture(scope="module")
def race():
    return descent_lab.run(RACE)


@pytest.fixture
def browser(monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", require(find_browser(), "Chromium or Chrome"))


def output(*command):
    require(shutil.which(command[0]), command[0])
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("view", ["contour", "surface3d", "loss"])
def test_an_svg_is_paths_and_text(browser, race, view, tmp_path):
    race.save(tmp_path / "figure.svg", view=view)
    elements = list(ElementTree.parse(tmp_path / "figure.svg").iter())
    assert not {"image", "a", "script"} & {element.tag.split("}")[1] for element in elements}
    texts = {"".join(e.itertext()).replace("\u200b", "") for e in elements if "}text" in e.tag}
    assert {LABEL, "Ad am", "f(x, y) = ax2 + y2/2,\u2002a = 3"} <= texts
    assert any("stroke: rgb(170, 0, 255)" in element.get("style", "") for element in elements)


def test_the_command_writes_one_vector_page_and_a_png(browser, race, tmp_path):
    race.save(scenario := tmp_path / "race.json")
    pdf, png = str(tmp_path / "figure.pdf"), str(tmp_path / "figure.png")
    assert main(["export", str(scenario), pdf, "--view", "surface3d"]) == 0
    assert re.search(r"Pages: +1\n(.*\n)*Page size: +43[23]", output("pdfinfo", pdf))
    assert "Gradient descent" in output("pdftotext", pdf, "-")
    assert output("pdfimages", "-list", pdf).count("\n") == 2
    assert main(["export", str(scenario), png]) == 0
    assert len(pixels_of_colour(Image.open(png), "#aa00ff", 10)) > 2000


def test_the_most_runs_all_differ_without_colour():
    runs = [{"name": "gd", "colour": "#000000"}] * 32
    figure = descent_lab.run(RACE | {"optimizers": runs}).paper_figure("loss")
    assert len({(t.line.dash, t.marker.symbol) for t in figure.data if t.marker.symbol}) == 32


def test_a_figure_is_framed_as_asked(race):
    assert race.paper_figure("contour", "zoom=0,1,2,3").layout.yaxis.range == (2, 3)
    # From straight above, the 3D view is the map.
    drawn = race.paper_figure("surface3d", "camera=0,90,1").data[-2]
    run, known = race.runs[1], np.isfinite(drawn.x)
    moves = [np.diff(np.asarray(axis)[known][[0, -1]])[0] for axis in (drawn.x, drawn.y)]
    assert np.arctan2(*moves) == pytest.approx(np.arctan2(*(run.path[-1] - run.path[0])), abs=0.01)


def test_the_3d_view_turns_to_show_the_paths():
    # Beale's valley lies behind a ridge, as seen from the front.
    beale = descent_lab.run({"surface": "beale", "optimizers": ["gd"]})
    framings = ("", "camera=20,42,1")
    chosen, front = (np.isfinite(beale.paper_figure("surface3d", f).data[-1].x) for f in framings)
    assert chosen.mean() > 0.9 > front.mean()


def test_what_is_missing_or_mistaken_is_named(race, tmp_path, monkeypatch):
    def refusal(name, **options):
        with pytest.raises(descent_lab.ScenarioError) as error:
            race.save(tmp_path / name, **options)
        return str(error.value)

    assert '"surface3d"' in refusal("figure.svg", view="surface")
    assert "must end in .svg or .pdf or .png." in refusal("race.csv", view="loss")
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "no-browser"))
    assert "needs Chrome or Chromium" in refusal("figure.pdf")
    monkeypatch.setitem(sys.modules, "kaleido", None)
    assert 'pip install ".[figures]"' in refusal("figure.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("(x + 1)/(2y)", "(x + 1)/(2y)"),
        ("x/2 * y", "(x/2) · y"),
        ("1/(x/y)", "1/(x/y)"),
        ("sqrt(x^2 + 1) - y", "√(x^{2} + 1) − y"),
        ("sqrt(x) y", "(√x)y"),
        ("e^(-(x^2 + y)/2)", "e^{−(x^{2}+y)/2}"),
        ("(x/y)^2", "(x/y)^{2}"),
        ("abs(x) + 2 sin(y)", "|x| + 2 sin(y)"),
        ("(abs(x) + abs(y))/2", "(|x| + |y|)/2"),
    ],
)
def test_a_formula_on_one_line_keeps_its_meaning(typed, expected):
    spec = descent_lab.Scenario.from_dict(RACE | {"surface": {"formula": typed}}).surface
    name, terms = caption(spec)
    text = re.sub("</?i>", "", "".join(terms)).replace("<sup>", "^{").replace("</sup>", "}")
    assert (name, html.unescape(text).replace("\u2009", " ")) == ("", f"f(x, y) = {expected}")


def test_a_wall_hides_just_its_shadow():
    heights = np.zeros((101, 101))
    heights[49:51] = 0.3
    y = np.array([0.2, 0.45, 0.55, 0.7, 0.85])
    solid = Solid(heights, (1, 1, 1), -np.pi / 2, np.pi / 4)
    assert solid.hides(np.array([0 * y + 0.5, y, 0 * y])).tolist() == [0, 0, 1, 1, 0]


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000))
def test_from_above_the_bands_tile_the_floor(seed):
    solid = Solid(np.random.default_rng(seed).random((7, 7)), (1, 1, 1), -np.pi / 2, np.pi / 2)
    outlines = [outline for outline, _ in solid.bands(np.array([0.3, 0.5, 0.8]))]
    areas = [np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2 for x, y, _ in outlines]
    assert min(areas) >= 0 and sum(areas) == pytest.approx(1)


def test_a_path_is_cut_at_the_walls():
    path = np.array([[0.5, 0.5, 0], [2, 0.5, 0], [2, 0.2, 0], [-1, 0.2, 0]]).T
    x, y, _ = within_box(path)
    assert np.nansum(np.hypot(np.diff(x), np.diff(y))) == pytest.approx(1.5)
