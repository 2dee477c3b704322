"""Random expressions, printed by SymPy in each notation, read back, and compared with mpmath."""

import random
import re

import mpmath
import numpy as np
import pytest
import sympy
from sympy.printing.numpy import NumPyPrinter

from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.parser import parse

U, V, A = sympy.symbols("U V a")
POINTS = [(0.37, 1.21), (1.6, 0.45), (-0.8, 0.3)]
SLIDER = 0.7
UNARY = [
    *(getattr(sympy, name) for name in ("sin", "cos", "tan", "cot", "sec", "csc", "exp", "log")),
    *(getattr(sympy, name) for name in ("sinh", "cosh", "tanh", "sech", "coth", "csch", "sqrt")),
    *(getattr(sympy, name) for name in ("asin", "acos", "atan", "acot", "asinh", "acosh", "atanh")),
    lambda u: sympy.Abs(u, evaluate=False),
    lambda u: -u,
    lambda u: 1 / u,
    lambda u: u**2,
    lambda u: u**-3,
    lambda u: 2**u,
    lambda u: u ** sympy.Rational(3, 2),
    lambda u: (1 + u**2) ** sympy.Rational(1, 3),
    lambda u: (1 + u**2) ** sympy.Rational(1, 5),
]
BINARY = [
    *[lambda u, v: u + v, lambda u, v: u - v, lambda u, v: u * v] * 4,
    *[lambda u, v: u / v] * 2,
    lambda u, v: u**v,
    lambda u, v: sympy.Max(u, v, evaluate=False),
]
FACTORS = [*sympy.S([1, 1, 1, 2, -3, 0.25, 1.5e-5]), sympy.Rational(2, 3), sympy.pi, sympy.E, A]
SCALARS = [("x", "y"), ("u", "v"), ("w", "b"), ("x1", "x2"), ("alpha", "beta")]
SCRIPTED = [*SCALARS, ("x_1", "x_2"), ("theta_0", "theta_1")]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
ITALIC = {ord("a") + i: 0x1D44E + i for i in range(26)} | {ord("h"): "ℎ", ord("-"): "−"}


def typeset_in_unicode(expression):
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    text = re.sub(r"\*\*(\d+)(?![\d.*])", lambda power: power[1].translate(raised), str(expression))
    return text.replace("**", "^").replace("*", "·").translate(ITALIC)


def numpy_code(expression):
    printer = NumPyPrinter()
    printer._print_Max = lambda node: f"numpy.maximum({printer.stringify(node.args, ', ')})"
    return printer.doprint(expression)


NOTATIONS = {
    "str": (str, "f({}, {}) = {}", SCRIPTED),
    "latex": (sympy.latex, r"f\left({},{}\right)={}", SCRIPTED),
    "latex as in books": (
        lambda e: sympy.latex(e, inv_trig_style="full", ln_notation=True, mul_symbol="dot"),
        r"{{\displaystyle f({},{})={}}}",
        SCRIPTED,
    ),
    "math": (sympy.pycode, "lambda {}, {}: {}", [*SCRIPTED, ("p[0]", "p[1]")]),
    "numpy": (numpy_code, "def f({}, {}):\n    return {}", [*SCRIPTED, ("x[0]", "x[1]")]),
    "octave": (sympy.octave_code, "@({}, {}) {};", [*SCALARS, ("x(1)", "x(2)")]),
    "mathematica": (sympy.mathematica_code, "f[{}_, {}_] := {}", [*SCALARS, ("x[[1]]", "x[[2]]")]),
    "javascript": (sympy.jscode, "({}, {}) => {}", SCALARS),
    "full width": (lambda e: str(e).translate(FULL_WIDTH), "ｆ（{}，{}）＝{}", SCALARS),
    "unicode": (typeset_in_unicode, "𝑓({}, {}) = {}", SCALARS),
}


def grown(chance, depth):
    if depth == 0:
        return chance.choice(FACTORS) * chance.choice([U, V]) + chance.choice([0, 0, 0, 1, A])
    if chance.random() < 0.45:
        return chance.choice(UNARY)(grown(chance, depth - 1))
    return chance.choice(BINARY)(grown(chance, depth - 1), grown(chance, chance.randrange(depth)))


def real_values(expression):
    """At those points where every part is real and moderate, so that doubles can agree."""
    parts = [part for part in sympy.preorder_traversal(expression) if not part.is_Atom]
    compute, values = sympy.lambdify((U, V, A), parts, "mpmath"), {}
    for point in POINTS:
        try:
            results = compute(*map(mpmath.mpf, (*point, SLIDER)))
        except (ZeroDivisionError, TypeError, OverflowError):
            continue
        if all(
            not isinstance(result, mpmath.mpc | complex) and abs(result) < 1e4 for result in results
        ):
            values[point] = float(results[0])
    return values


def cases(seed, count):
    chance = random.Random(seed)
    while count:
        expression = grown(chance, chance.randint(1, 3))
        is_real = not expression.has(sympy.I, sympy.zoo, sympy.nan, sympy.re)
        if is_real and expression.free_symbols >= {U, V} and (values := real_values(expression)):
            count -= 1
            yield expression, values


@pytest.fixture(scope="module")
def expressions():
    return list(cases(seed=0, count=40))


def read_back(notation, expression, values, chance):
    printed, heading, pairs = NOTATIONS[notation]
    pair = chance.choice(pairs)
    symbols = [sympy.Symbol(name) for name in pair]
    with sympy.evaluate(False):
        renamed = expression.xreplace(dict(zip((U, V), symbols, strict=True)))
    text = printed(renamed)
    is_entry = pair[0][-1] in ")]"
    is_told = pair[0][-1].isdigit() or pair == ("x", "y") or not expression.has(A)
    if not is_entry and (not is_told or chance.random() < 0.5):
        text = heading.format(*(map(printed, symbols)), text)
    formula = parse(text)
    made = compile_formula(formula)(*[np.float64(SLIDER)] * expression.has(A))
    for point, expected in values.items():
        with np.errstate(all="ignore"):
            assert made.value(*np.array(point)) == pytest.approx(expected, rel=1e-7, abs=1e-9), text


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_printed_expression_is_read_back(notation, expressions):
    for expression, values in expressions:
        read_back(notation, expression, values, random.Random(f"{notation} {expression}"))
