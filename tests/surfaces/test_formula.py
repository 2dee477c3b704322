import pickle
import time

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import descent_lab
from descent_lab.player.mathml import mathml
from descent_lab.surfaces.errors import FormulaError
from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.formula.typeset import derivatives_latex

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def functions(text, *values):
    return compile_formula(parse(text))(*map(np.float64, values))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (text, 5)
            for text in (
                "x^2+y^2",
                "x**2 + y**2",
                "x² + y²",
                "f(x, y) = x^2 + y^2",
                "z = X^2 + Y^2",
                "F(X,Y)=x^{2}+[y]^2",
                "5",
            )
        ),
        ("2x(1+x) + y^2", 8),
        ("-x^2 + y^2", 3),
        ("x − 3×y·2", -11),
        ("√(y+2) π", 2 * np.pi),
        ("2^3^y", 512),
        ("y^-2", 0.25),
        ("y⁻¹", 0.5),
        ("8/y/y", 2),
        ("1/2y", 1),
        ("--x", 1),
        ("2e-1y", 0.4),
        ("2e^x", 2 * np.e),
        ("xy + 2xy", 6),
        ("xsin(y)", np.sin(2)),
        ("sin 2x cos y", np.sin(2) * np.cos(2)),
        ("sin²y + cos^2(y)", 1),
        ("sin(y)^2", np.sin(2) ** 2),
        ("||x| - 3*|y||", 5),
        ("|x||y|", 2),
        ("ln|x-y|", 0),
        ("max(x, y, 0) - min(x, -y)", 4),
        ("log10(50y) + log2(y) + log(e)", 4),
        ("Sin(PI/y)", 1),
        ("cos(30y°)", 0.5),
        ("cbrt(-4y)", -2),
        ("(-y)^3", -8),
    ],
)
def test_value_at_one_two(text, expected):
    assert functions(text).value(np.float64(1), np.float64(2)) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    ("text", "point", "gradient", "hessian"),
    [
        ("2x(1+x) + y^2", (1, 2), (6, 4), (4, 0, 2)),
        ("e^x + ln(y)", (0, 1), (1, 1), (1, 0, -1)),
        ("abs(x) + y^2", (1, 1), (1, 2), (0, 0, 2)),
        ("|x| + y^2", (1, 1), (1, 2), (0, 0, 2)),
        ("max(x, 0) + min(y, x^2)", (1, 2), (3, 0), (2, 0, 0)),
        ("x^2.5 + y^3.25", (0, 0), (0, 0), (0, 0, 0)),
    ],
)
def test_derivatives(text, point, gradient, hessian):
    point = np.array(point, dtype=float)
    assert (functions(text).gradient(*point), functions(text).hessian(*point)) == (
        gradient,
        hessian,
    )


@pytest.mark.parametrize("text", ["max(x, 0) + y^2", "x", "5", "y"])
def test_a_full_grid_comes_back(text):
    x, y = np.ones((2, 3, 4))
    made = functions(text)
    assert {np.shape(a) for a in (made.value(x, y), *made.gradient(x, y), *made.hessian(x, y))} == {
        (3, 4)
    }


@np.errstate(all="ignore")
def test_a_hole_has_no_gradient_either():
    assert np.isnan(
        functions("e^x + ln(y)").value_and_gradient(np.float64(0), np.float64(-1))
    ).all()


def test_other_letters_are_parameters():
    assert parse("a x^2 + by^2 + theta + K").letters == ("K", "a", "b", "θ")
    assert functions("a x^2 + y^2", 3).value(2.0, 1.0) == 13


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("x^2 +", 5, "ends where"),
        ("", 0, "ends where"),
        ("y + sinn(x)", 4, 'Did you mean "sin"'),
        ("foo(x)", 0, "not a known function"),
        ("x.__class__", 1, "no meaning"),
        ('__import__("os")', 0, "no meaning"),
        ("lambda: 1", 6, "no meaning"),
        ("x + 10^10^10", 6, "too large"),
        ("1e999 x", 0, "too large"),
        ("x + sqrt(-1)", 4, "no real value"),
        ("x / (2 - 2)", 2, "zero"),
        ("(x + y", 0, "never closed"),
        ("x + y)", 5, "never opened"),
        ("x2", 1, "x\\^2"),
        ("1,5 x", 1, "point"),
        ("max(x)", 0, "two or more"),
        ("y = x^2", 2, "no meaning"),
        ("(" * 30 + "x" + ")" * 30, 20, "nest"),
        ("(" * 5000 + "x" + ")" * 5000, 1000, "longer"),
        ("-" * 900 + "x", 699, "operations"),
        ("x^" * 100 + "x", 119, "nest"),
        ("x+" * 300 + "x", 401, "operations"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusal_points_at_the_place(text, position, words):
    with pytest.raises(FormulaError, match=words) as refusal:
        parse(text)
    assert pickle.loads(pickle.dumps(refusal.value)).position == position


def test_no_text_reaches_sympys_parsers(monkeypatch):
    def refuse(*arguments, **options):
        raise AssertionError("text was parsed")

    monkeypatch.setattr("sympy.parsing.sympy_parser.parse_expr", refuse)
    race = descent_lab.run({"surface": {"formula": "q x^2 + sin(3.25y)"}, "optimizers": ["gd"]})
    assert race.runs[0].f[-1] == pytest.approx(-1)
    assert "cos" in derivatives_latex(parse("q x^2 + sin(3.25y)"))[0]


@pytest.mark.parametrize(
    "text",
    [
        "tanh(" * 19 + "x y" + ")" * 19,
        "(" * 18 + "9x" + ")^64" * 18,
        "(2x)^(1e99)",
        "e^(1e9 ln(2x))",
        "x^" * 38 + "y",
        "*".join(f"sin({i}x+y)" for i in range(1, 50)),
        "max(" + ",".join(f"|x-{i}y|" for i in range(45)) + ")",
        "sqrt(" * 12 + "999983 * 999979 x" + ")" * 12,
    ],
    ids=lambda text: text[:20],
)
def test_the_worst_formulas_that_are_allowed_do_not_hang(text):
    began = time.process_time()
    with np.errstate(all="ignore"):
        hessian = functions(text).hessian(np.float64(0.3), np.float64(0.7))
    derivatives_latex(parse(text))
    # A guard against hanging, with room for any machine. The benchmarks hold the real figure.
    assert len(hessian) == 3 and time.process_time() - began < 20


X, Y = sympy.symbols("x y", real=True)
leaves = st.sampled_from(
    [("x", X), ("y", Y), ("2", sympy.S(2)), ("0.75", sympy.Rational(3, 4)), ("π", sympy.pi)]
)
UNARY = [
    ("sin({})", sympy.sin),
    ("tanh({})", sympy.tanh),
    ("atan({})", sympy.atan),
    ("(-{})", lambda a: -a),
    ("({})²", lambda a: a**2),
    ("√(1+({})^2)", lambda a: sympy.sqrt(1 + a**2)),
    ("ln(2+cos({}))", lambda a: sympy.log(2 + sympy.cos(a))),
]
BINARY = [
    ("({}+{})", lambda a, b: a + b),
    ("({}−{})", lambda a, b: a - b),
    ("(({})({}))", lambda a, b: a * b),
    ("({}/(3+sin({})))", lambda a, b: a / (3 + sympy.sin(b))),
    ("((2+cos({}))^sin({}))", lambda a, b: (2 + sympy.cos(a)) ** sympy.sin(b)),
]


def applied(rule, *operands):
    return rule[0].format(*(text for text, _ in operands)), rule[1](*(tree for _, tree in operands))


trees = st.recursive(
    leaves,
    lambda inner: (
        st.builds(applied, st.sampled_from(UNARY), inner)
        | st.builds(applied, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=5,
)


@settings(seeded, max_examples=60)
@given(trees)
def test_derivatives_equal_sympys_own_on_the_whole_expression(tree):
    text, expression = tree
    wanted = [
        expression,
        expression.diff(X),
        expression.diff(Y),
        expression.diff(X, X),
        expression.diff(X, Y),
        expression.diff(Y, Y),
    ]
    made, point = functions(text), (np.float64(0.37), np.float64(-1.21))
    got = [*made.value_and_gradient(*point), *made.hessian(*point)]
    assert got == pytest.approx(sympy.lambdify((X, Y), wanted, "math")(*point), rel=1e-9, abs=1e-11)


PIECES = [*"xyae()|+-*/^,.²√π°0129 <&\\", "sin", "max", "ln", "1e9", "**", "sqrt(", "=", "λ", "ς"]


@settings(seeded, max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12))
def test_any_text_is_either_read_or_refused(text):
    try:
        formula = parse(text)
    except FormulaError as refusal:
        assert 0 <= refusal.position <= len(text)
        return
    with np.errstate(all="ignore"):
        assert np.shape(
            functions(text, *[1] * len(formula.letters)).hessian(np.ones(2), np.ones(2))
        ) == (3, 2)
    for latex in filter(None, (formula.latex, *derivatives_latex(formula))):
        assert mathml(latex).startswith("<math")


def test_derivatives_are_typeset_as_a_textbook_would():
    assert derivatives_latex(parse("2x(1+x) + sin y")) == (
        r"\begin{pmatrix}4 x + 2 \\ \cos\left(y\right)\end{pmatrix}",
        r"\begin{pmatrix}4 & 0 \\ 0 & - \sin\left(y\right)\end{pmatrix}",
    )
