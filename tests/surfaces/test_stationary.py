from collections import Counter

import mpmath
import numpy as np
import pytest
import sympy

import descent_lab
from descent_lab.surfaces.formula.functions import FUNCTIONS
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.stationary.bounds import Boxes
from descent_lab.surfaces.stationary.tape import HESSIAN
from descent_lab.surfaces.typed import formula_surface
from tests import known_answers


def race_on(formula, **more):
    return descent_lab.run(
        {"surface": {"formula": formula}, "optimizers": ["gd"], "steps": 1} | more
    )


def listed(formula, **more):
    points = race_on(formula, **more).stationary_points
    return sorted((round(p["x"], 9), round(p["y"], 9), p["kind"]) for p in points if not p["line"])


@pytest.mark.parametrize(
    ("formula", "points"),
    [
        ("(y-x^2)(y-2x^2)", [(0, 0, "saddle")]),
        ("x^2-3x y^2+2y^4", [(0, 0, "saddle")]),
        ("(y-x^2)^2-x^5", [(0, 0, "saddle")]),
        ("x^3-3x^2+3x+y^2", [(1, 0, "saddle")]),
        ("x^3-0.3x^2+0.03x+y^2", [(0.1, 0, "saddle")]),
        ("x^4+y^2", [(0, 0, "minimum")]),
        ("(y-x^2)^2+x^6", [(0, 0, "minimum")]),
        ("5 - x^4 - y^6", [(0, 0, "maximum")]),
        ("-exp(-5((x-1)^2+(y-1)^2))", [(1, 1, "minimum")]),
        ("-exp(-(x-50)^2-(y+30)^2)", [(50, -30, "minimum")]),
        ("x^3+y^2-6x y+6x+3y", [(1, 1.5, "saddle"), (5, 13.5, "minimum")]),
        (
            "x y(12-x-y)",
            [(0, 0, "saddle"), (0, 12, "saddle"), (4, 4, "maximum"), (12, 0, "saddle")],
        ),
        (
            "x y(600-x-y)",
            [(0, 0, "saddle"), (0, 600, "saddle"), (200, 200, "maximum"), (600, 0, "saddle")],
        ),
        ("(x-7000)^2+y^2", [(7000, 0, "minimum")]),
        ("x y + 8/x + 8/y", [(2, 2, "minimum")]),
        ("|x-y| + x^2 + y^2", [(0, 0, "minimum")]),
        ("(1-x)^2 + 8|y-x^2|", [(1, 1, "minimum")]),
        ("y^2 + x^2 - |x|", [(-0.5, 0, "minimum"), (0, 0, "saddle"), (0.5, 0, "minimum")]),
        ("max(0,1-x-y) + max(0,1+x-2y) + 0.1(x^2+y^2)", [(0.333333333, 0.666666667, "minimum")]),
        ("sqrt(x^2+y^2) + 2x", []),
        ("1/(x^2+y^2)", []),
    ],
)
def test_every_point_is_in_the_proposed_view(formula, points):
    assert listed(formula) == points


def test_terraces_of_a_sine():
    points = listed("x + sin(x) + y^2", view=[-4, 10, -3, 3])
    assert points == [(round(k * np.pi, 9), 0, "saddle") for k in (-1, 1, 3)]


@pytest.mark.parametrize(
    "formula", ["exp(x)+y^2", "tanh(x)+y^2", "e^x cos y", "x e^y", "ln(1+e^x) - x + y^2"]
)
def test_a_tail_is_no_minimum(formula):
    race = race_on(formula)
    assert race.scenario.view == (-3, 3, -3, 3)
    assert race.stationary_points == [] and race.stationary_note.startswith("Proved: there is none")
    for view in ([-900, -700, -3, 3], [200, 500, -3, 3]):
        assert race_on(formula, view=view).stationary_points == []
    for start in ([-1, 1], [-40, 0], [-800, 0], [300, 0]):
        methods = ["newton", "bfgs", "trust_region", "nelder_mead", "adam"]
        runs = race_on(formula, start=start, steps=1500, optimizers=methods).runs
        assert not {"minimum", "saddle", "maximum"} & {run.status for run in runs}


@pytest.mark.parametrize(
    ("formula", "kinds", "on_line"),
    [
        ("x^2 + 2x y + y^2", ["minimum"], lambda x, y: x + y),
        ("(x^2 + y^2 - 1)^2", ["minimum"], lambda x, y: np.hypot(x, y) - 1),
        ("(x y - 1)^2", ["minimum"] * 2, lambda x, y: x * y - 1),
        ("-(x - y)^4", ["maximum"], lambda x, y: x - y),
        ("|x - 2y|", ["minimum"], lambda x, y: x - 2 * y),
        ("x^3 + 0y", ["saddle"], lambda x, y: x),
        ("x^2 y", ["maximum", "minimum"], lambda x, y: x),
    ],
)
def test_a_line_is_listed_and_drawn_as_a_line(formula, kinds, on_line):
    race = race_on(formula, view=[-3, 3, -3, 3])
    lines = [point for point in race.stationary_points if point["line"]]
    assert sorted(line["kind"] for line in lines) == kinds
    for line in lines:
        assert abs(on_line(*np.array(line["line"]).T)).max() < 1e-12
        assert np.hypot(*np.diff(line["line"], axis=0).T).sum() > 2.5
    drawn = [trace for trace in race.figure().data if (trace.name or "").startswith("line of")]
    assert len(drawn) == len(set(kinds)) and {trace.mode for trace in drawn} == {"lines"}


@pytest.mark.parametrize(
    "formula", ["1 + (x - y)^2 + (x + y)^20", "x^301 + y^2", "(x + 2) sign(y)"]
)
def test_a_very_flat_valley_or_a_cliff_is_no_line(formula):
    assert not any(p["line"] for p in race_on(formula, view=[-1, 1, -1, 1]).stationary_points)


def test_closed_forms_and_eigenvalues():
    low, high = race_on("x e^(-x^2 - y^2)").stationary_points
    assert high["exact"] == {"x": "sqrt(2)/2", "y": "0", "f": "sqrt(2)*exp(-1/2)/2"}
    assert (high["x"], high["y"]) == (float(mpmath.sqrt(0.5)), 0)
    assert low["eigenvalues"] == pytest.approx(np.sqrt(2 / np.e) * np.array([1, 2]), rel=1e-15)
    (peano,) = race_on("(y - x^2)(y - 2x^2)").stationary_points
    assert peano["eigenvalues"] == [0, 2]
    assert race_on("|x| + y^2").stationary_points[0]["eigenvalues"] is None


@pytest.mark.parametrize(
    ("formula", "x"),
    [
        ("x^3/3 - x^2/2 - x + y^2", "1/2 + sqrt(5)/2"),
        ("e^x - 3x + y^2", "log(3)"),
        ("x ln(x) + y^2", "exp(-1)"),
        ("x^2 + 4/x + y^2", "2**(1/3)"),
        ("(3x - π)^2 + y^2", "pi/3"),
        ("x^2/2 - sin(x) + y^2", None),
        ("(x - 0.5 - 1e-15)^2 + y^2", None),
    ],
)
def test_a_form_is_given_only_if_it_is_exact(formula, x):
    exact = race_on(formula).stationary_points[0]["exact"]
    assert (exact and exact["x"]) == x


def test_the_note_says_how_much_is_proved():
    assert (
        race_on("x^2 - y^2").stationary_note
        == "Proved complete for x from -3 to 3 and y from -3 to 3."
    )
    assert race_on("x^4 + y^2").stationary_note.startswith("Proved complete to within")
    assert race_on("max(x, 0) + max(y, 0)").stationary_note.startswith("Not proved complete")


def test_rastrigin_has_its_441_points():
    race = descent_lab.run(
        {"surface": "rastrigin", "view": [-5.12, 5.12] * 2, "optimizers": ["gd"]}
    )
    kinds = Counter(point["kind"] for point in race.stationary_points)
    assert kinds == {"minimum": 121, "saddle": 220, "maximum": 100}
    assert race.stationary_note.startswith("Proved complete for")


def test_the_view_holds_a_far_start():
    view = race_on("(x - 7000)^2 + y^2", start=[-300, 40]).scenario.view
    assert view.contains(-300, 40) and view.contains(7000, 0)


OPERATIONS = [f"{name}(A)" for name in FUNCTIONS if name not in ("max", "min")]
OPERATIONS += [
    "A + B",
    "A - B",
    "A * B",
    "A / B",
    "A^2",
    "A^3",
    "A^-2",
    "A^1.7",
    "A^B",
    "max(A, B)",
]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_enclosures_hold_the_true_values(operation):
    random = np.random.default_rng(0)
    text = operation.replace("A", "(0.7x - x*y/3)").replace("B", "(y^2 - 0.1x)")
    prover = formula_surface(parse(text), {}).prover
    centre = random.normal(size=(2, 60)) * random.choice([0.01, 1, 30], 60)
    boxes = Boxes(centre, random.choice([0, 1e-9, 0.1, 3], (2, 60)))
    enclosures, notes = prover.bounds.enclose(boxes, HESSIAN)
    checked = 0
    for i, place in enumerate((centre + boxes.radius * random.uniform(-1, 1, (2, 60))).T):
        values = prover.precise.at(place)
        if values[0] == values[0]:
            assert not np.broadcast_to(notes.in_hole, 60)[i]
            for value, enclosure in zip(values, enclosures, strict=True):
                assert not (value < enclosure.low[i] or value > enclosure.high[i])
            checked += 1
            with np.errstate(all="ignore"):
                double = prover.functions.value(*place)
            assert not 1e-300 < abs(double) < 1e300 or double == pytest.approx(
                float(values[0]), 1e-9
            )
    assert checked > 3


def test_precise_derivatives_equal_sympys():
    x, y = sympy.symbols("x y")
    f = sympy.tanh(x * y) ** 2 + sympy.exp(x / 10) * sympy.atan(y) / sympy.sqrt(1 + x**2)
    ours = formula_surface(parse(str(f)), {}).prover.precise.at((0.75, -1.5))
    for value, axes in zip(ours, [(), (x,), (y,), (x, x), (x, y), (y, y)], strict=True):
        true = (f.diff(*axes) if axes else f).subs(
            {x: sympy.Rational(3, 4), y: sympy.Rational(-3, 2)}
        )
        assert abs(sympy.Float(str(value), 100) - true.evalf(100)) < 1e-90


def assert_nothing_is_false(counts):
    assert counts["verdicts tried"] > 0
    assert not counts["marks false"] + counts["verdicts false"] + counts["missed though complete"]


@pytest.mark.parametrize(("seed", "text"), list(enumerate(known_answers.HARD)))
def test_moved_copies_of_the_hard_cases(seed, text):
    random = np.random.default_rng(seed)
    counts = known_answers.tally(known_answers.moved_copy(text, random), random)
    assert_nothing_is_false(counts)
    if not text.startswith("abs(V - U^2)"):  # The flat floor of a curved crease stays undecided.
        assert not counts["missed"] + counts["out of view"] + counts["marks undecided"]


@pytest.mark.parametrize("seed", range(15))
def test_random_polynomials_against_exact_algebra(seed):
    random = np.random.default_rng(seed)
    counts = known_answers.tally(known_answers.random_polynomial(random), random)
    assert_nothing_is_false(counts)
    assert not counts["missed"] + counts["marks undecided"]
