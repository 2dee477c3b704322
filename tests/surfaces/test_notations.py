"""Formulas as people paste them. Values are at (1, 2), with every slider at 1."""

import random
import re
from math import acos, asin, asinh, atan, atanh, cos, cosh, e, exp, hypot, log, pi, sin, sqrt, tan
from pathlib import Path

import numpy as np
import pytest

from descent_lab.player.mathml import mathml
from descent_lab.surfaces.errors import FormulaError
from descent_lab.surfaces.formula.compiler import compile_formula
from descent_lab.surfaces.formula.functions import COMPOSED, FUNCTIONS
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.formula.typeset import derivatives_latex

CODE_SPAN = re.compile("`([^`]+)`")
POINT = np.float64(1), np.float64(2)


def bound(formula):
    return compile_formula(formula)(*np.ones(len(formula.letters)))


def value(text):
    return bound(parse(text)).value(*POINT)


ACKLEY = -20 * exp(-0.2 * sqrt(2.5)) - exp(1) + e + 20
TEXTBOOK = {
    "a(x+y)^2": 9,
    "x(1+y)": 3,
    "x(2) + y": 4,
    "（x－1）^2＋y^2": 4,
    "𝑥² + 𝑦²": 5,
    "𝒇(𝒙, 𝒚) = ３𝒙 ＊ 𝒚": 6,
    "х^2 + у^2": 5,
    "½x² + ¼y²": 1.5,
    "eˣ + e⁻ʸ²": e + exp(-4),
    "x⁽²⁺¹⁾ + y¹ᐟ²": 1 + sqrt(2),
    "∛(−4y) + ∜(8y)": 0,
    "lg x + y": 2,
    "tg x + ctg y": tan(1) + 1 / tan(2),
    "log₂(4y) + log_10(50y) + log_2 y": 6,
    "sin 2πx + sin2x": sin(2),
    "ln ln(y + 1)": log(log(3)),
    "x^2 3^y": 9,
    "eta x + rho y + psin(x)": 3 + sin(1),
    "sin⁻¹(x/2)": asin(0.5),
    "(x-x0)^2 + (y-y0)^2": 1,
    "minimize x^2 + y^2": 5,
    "min f(x,y) = x^2 + y^2.": 5,
    "z = f(x, y) = x y": 2,
    "(x, y) ↦ x y^2": 4,
    "rate*x^2 + y^2": 5,
}
LATEX = {
    r"\frac{x^2}{2} + \sin(y)": 0.5 + sin(2),
    r"sqrt[3]{8x} + y": 4,
    r"\sqrt[3]{8x} + \sqrt[5]{-16y}": 0,
    r"\sqrt{y}^3 + \sqrt yx": 3 * sqrt(2),
    r"\frac12 x^2 + \frac xy + \dfrac{y}4 + {x \over y}": 2,
    r"f\left(x,y\right)=\left(x-1\right)^{2}+y^{2}\cdot3": 12,
    r"\sin\left(x\right)\cos\left(y\right)": sin(1) * cos(2),
    r"\sin^{2}x+\cos^2\left(x\right)+\tan^{-1}y": 1 + atan(2),
    r"\operatorname{abs}\left(x-y\right)+\left|x-3\right|+\lvert y\rvert": 5,
    r"\log_{2}\left(4y\right) + \log_3 9x + \log_{x+1} y + \log_e x": 6,
    r"\mathrm{e}^{-x^{2}} \times \mathrm{sin}\,y": exp(-1) * sin(2),
    r"\ln\sqrt{x^2+y^2} + \cos\frac{\pi x}{3}": log(sqrt(5)) + 0.5,
    r"$$\max\{x, y\} + \min\left(x,y,0\right)$$": 2,
    r"\[ 0{,}5\,x + \cos(30y^{\circ}) \]": 1,
    r"\(\exp\bigl(-\tfrac{1}{2} y\bigr)\)": exp(-1),
    r"\alpha x^2 + \lambda(x + y) + \varepsilon": 5,
    r"x^\frac{1}{2} y^\alpha": 2,
    r"\min_{x,y}\; x^2 + \text{ReLU}(-y)": 1,
    r"{\displaystyle f(x,y)=(a-x)^{2}+b(y-x^{2})^{2}}": 1,
    r"{\displaystyle f(x,y)=2x^{2}-1.05x^{4}+{\frac {x^{6}}{6}}+xy+y^{2}.}": 0.95 + 1 / 6 + 6,
    r"{\displaystyle f(x,y)=100{\sqrt {\left|y-0.01x^{2}\right|}}+0.01\left|x+10\right|.\quad }": (
        100 * sqrt(1.99) + 0.11
    ),
    r"f(x,y)=\sin ^{2}3\pi x+\left(y-1\right)^{2}\left(1+\sin ^{2}2\pi y\right)": 1,
    r"{\displaystyle {\begin{aligned}f(x,y)={}&-20\exp \left[-0.2{\sqrt {0.5\left(x^{2}+y^{2}"
    r"\right)}}\right]\\&-\exp \left[0.5\left(\cos 2\pi x+\cos 2\pi y\right)\right]+e+20"
    r"\end{aligned}}}": ACKLEY,
    r"f(x,y)=-\left|\sin x\cos y\exp \left(\left|1-{\frac {\sqrt {x^{2}+y^{2}}}{\pi }}\right|"
    r"\right)\right|": -abs(sin(1) * cos(2) * exp(1 - sqrt(5) / pi)),
    r"0.5+{\frac {\sin ^{2}\left(x^{2}-y^{2}\right)-0.5}{\left[1+0.001\left(x^{2}+y^{2}\right)"
    r"\right]^{2}}}": 0.5 + (sin(3) ** 2 - 0.5) / 1.005**2,
}
CODE = {
    "np.sin(x) + y**2": sin(1) + 4,
    "log1p(x) + y": log(2) + 2,
    "exp2(x) + y": 4,
    "math.log(4*y, 2) + math.e + math.pi": 3 + e + pi,
    "torch.relu(x - y) + F.softplus(x) + jax.nn.sigmoid(0*y)": log(1 + e) + 0.5,
    "jnp.square(x) + np.power(y, 3) + np.maximum(x, y) + np.clip(y, 0, 1.5)": 12.5,
    "Math.pow(x, 2) + Math.abs(-y) * Math.PI + Math.E": 1 + 2 * pi + e,
    "pow(y, 3) + fabs(-x) + M_PI;": 9 + pi,
    "lambda x, y: x**2 + 3*y**2": 13,
    "def f(x: float, y: float) -> float: return x**2 + 3*y**2  # a bowl": 13,
    "def rosen(x, y, a=2, b=100):\n    return (a - x)**2 + b*(y - x**2)**2": 101,
    'import numpy as np\n\ndef ackley(p):\n    """Many minima."""\n    x, y = p\n'
    "    term1 = -20 * np.exp(-0.2 * np.sqrt(0.5 * (x**2 + y**2)))\n"
    "    term_2 = -np.exp(0.5 * (np.cos(2*np.pi*x) +\n        np.cos(2*np.pi*y)))\n"
    "    return term1 + term_2 + np.e + 20\n": ACKLEY,
    "const f = (x, y) => x * y ** 2;": 4,
    "x.^2 + y.^2": 5,
    "f = @(x,y) 2.*x./y + nthroot(-4*y, 3) + sind(30*x);": -0.5,
    "function z = bowl(x, y)\n  a = 3;  % steepness\n  z = x.^2 + ...\n    a*y.^2;\nend": 13,
    "f <- function(x, y) { x^2 + 3*y^2 }": 13,
    "f <- function(x, y) {\n  k <- 3\n  return(x^2 + k*y^2)\n}": 13,
    "function(x, y) {\n  k <- 3\n  x^2 + k*y^2\n}": 13,
    "Log10[100x] + y": 4,
    "f[x_, y_] := Sin[Pi x/2]^2 + E^(-y) Log[2, 4 y]": 1 + 3 * exp(-2),
    r"Sqrt[2] (x + y) + Sqrt[4](x) + 1.5*^-1 Cos[\[Pi] x] + Max[{x, y}]": 3 * sqrt(2) + 3.85,
    "ArcTan[y] + Surd[-32 x, 5] + Abs[-y] + Cos[60 Degree x]": atan(2) + 0.5,
    "=POWER(x,2)+SQRT(y)*PI()+LOG(4*y;2)": 4 + sqrt(2) * pi,
    "f(x,y)=〖(x+1)〗^2+sin\u2061(y)+√(3&8x)+〖cos〗^2\u2061y": 6 + sin(2) + cos(2) ** 2,
}


@pytest.mark.parametrize(("text", "expected"), (TEXTBOOK | LATEX | CODE).items())
def test_each_notation_is_read_in_x_and_y(text, expected):
    formula = parse(text)
    assert formula.variables == ("x", "y")
    assert value(text) == pytest.approx(expected, abs=1e-12)
    assert "\\" not in mathml(formula.definition)


@pytest.mark.parametrize(
    ("text", "variables", "letters"),
    [
        ("x[0]**2 + 3*x[1]**2", "x0 x1", ""),
        ("x(1)^2 + 3*x(2)^2", "x1 x2", ""),
        ("x1^2 + 3x2^2", "x1 x2", ""),
        ("3x_2^2 + x_1^2", "x1 x2", ""),
        ("x₁² + 3x₂²", "x1 x2", ""),
        ("θ1^2 + 3θ2^2", "θ1 θ2", ""),
        ("x_{1} x1 + 3 x₂ x_2", "x1 x2", ""),
        ("x1 + 6x1x2", "x1 x2", ""),
        ("x[[1]]^2 + 3 x[[2]]^2", "x1 x2", ""),
        ("Subscript[x, 1]^2 + 3 Subscript[x, 2]^2", "x1 x2", ""),
        ("X[..., 0]**2 + 3*X[:, 1]**2", "X0 X1", ""),
        ("{x}_{1}^{2} + 3{x}_{2}^{2}", "x1 x2", ""),
        ("x1.^2 + 3.*x2.*x2", "x1 x2", ""),
        ("a1 x1^2 + 3 a2 x2^2", "x1 x2", "a1 a2"),
        ("k w_1^2 + 3 w_2^2", "w1 w2", "k"),
        ("t_0 w_1^2 + 3 sqrt(w_2^4)", "w1 w2", "t0"),
        ("theta[0]**2 + 3*theta[1]**2", "θ0 θ1", ""),
        ("lambda params: params[0]**2 + 3*params[1]**2", "params0 params1", ""),
        ("@(x) x(1)^2 + 3*x(2)^2", "x1 x2", ""),
        ("function y = f(xx)\nx1 = xx(1);\nx2 = xx(2);\ny = x1^2 + 3*x2^2;\nend", "x1 x2", ""),
        (r"J(\theta_0, \theta_1) = \theta_0^2 + 3\theta_{1}^{2}", "θ0 θ1", ""),
        (r"f(\mathbf{x}) = x_1^2 + 3x_2^2", "x1 x2", ""),
        ("def f(p):\n    v = p[1]\n    w = p[0]\n    return w**2 + 3*v**2", "w v", ""),
        ("function(x) {  ## a bowl\n  x1 <- x[1]\n  x2 <- x[2]\n  x1^2 + 3*x2^2\n}", "x1 x2", ""),
        ("x_i + 6x_ix_j", "x_i x_j", ""),
        ("velocity_1^2 + 3 velocity_2^2", "velocity1 velocity2", ""),
        ("xs[0] + 3xs[1]^2", "xs0 xs1", ""),
        ("absx[0] + 3x[1]^2", "x0 x1", ""),
        ("y = x1^2 + 3x2^2", "x1 x2", ""),
        ("=A2^2+3*$B$2^2", "A2 B2", ""),
        ("(w-3)^2 + (b+1)^2", "w b", ""),
        ("(u-3)^2 + (v+1)^2", "u v", ""),
        ("(weight-3)^2 + (bias+1)^2", "weight bias", ""),
        ("3 learning_rate^2 + batch_size", "batch_size learning_rate", ""),
        ("größe + 3 höhe^2", "größe höhe", ""),
        ("alpha^2 + 3 beta^2", "α β", ""),
        ("3L^2 + K", "K L", ""),
        ("x^2 + 3z^2", "x z", ""),
        ("t^2 + 3x^2", "t x", ""),
        (r"\sigma_x + 3\sigma_{y}^2", "σ_x σ_y", ""),
        ("f(u, v) = a u^2 + 3v^2", "u v", "a"),
        ("f(v, u) = v^2 + 3u^2", "v u", ""),
        ("f(y, x) = y^2 + 3x^2", "y x", ""),
        ("f(u,v) = x*u^2 + 3y v^2", "u v", "x y"),
        ("f(E, V) = E + 3V^2", "E V", ""),
        ("f(u, v) = u + 3uv^2(2 - u)", "u v", ""),
        ("f(r, θ) = r + 3θ^2 (cos²θ + sinθ sinθ)", "r θ", ""),
        (r"\mathcal{L}(w, b; k) = k w + 3b^2", "w b", "k"),
        ("loss(lr, wd) = lr + 3wd^2", "lr wd", ""),
        ("def f(x, y, a): return a*x + 3*y**2", "x y", "a"),
        ("p(1)*x^2 + 3*p(2)*y^2", "x y", "p1 p2"),
    ],
)
def test_variables_are_found_and_put_in_order(text, variables, letters):
    formula = parse(text)
    assert (formula.variables, formula.letters) == (
        tuple(variables.split()),
        tuple(letters.split()),
    )
    assert value(text) == pytest.approx(13)
    again = parse(text, formula.own_variables, formula.letters)
    assert (again.expression, again.definition) == (formula.expression, formula.definition)
    for latex in (formula.definition, *derivatives_latex(formula)):
        assert not {"\\", "'"} & {*mathml(latex)}


def test_a_matlab_entry_has_its_own_slope():
    assert bound(parse("x(1)^2 + 3*x(2)^2")).gradient(*POINT) == (2, 12)


@pytest.mark.parametrize(
    ("text", "axes", "letters"),
    [
        ("a x^2", "x y", "a"),
        ("sin(w y)", "x y", "w"),
        ("x^2 + c", "x y", "c"),
        ("x^2 + y^2 + z^2", "x y", "z"),
        ("t^2", "t y", ""),
        ("f(t) = a t^2", "t y", "a"),
        ("f(t) = y t^2", "t z", "y"),
        ("x[0]**2", "x0 y", ""),
    ],
)
def test_one_variable_is_a_surface_too(text, axes, letters):
    assert (parse(text).variables, parse(text).letters) == (
        tuple(axes.split()),
        tuple(letters.split()),
    )


def test_derivatives_are_written_in_the_variables():
    gradient, _ = derivatives_latex(parse("f(w_1, θ) = w_1^2 + x θ"))
    assert gradient == r"\begin{pmatrix}2 w_{1} \\ x\end{pmatrix}"


U, V = 0.6, 1.7
FUNCTION_VALUES = {
    "asinh(x)": asinh(U),
    "acosh(y)": log(V + sqrt(V * V - 1)),
    "atanh(x)": atanh(U),
    "log1p(x)": log(1 + U),
    "expm1(x)": exp(U) - 1,
    "cot(x)": 1 / tan(U),
    "sec(x)": 1 / cos(U),
    "csc(x)": 1 / sin(U),
    "coth(x)": np.cosh(U) / np.sinh(U),
    "sech(x)": 1 / cosh(U),
    "csch(x)": 1 / np.sinh(U),
    "acot(x)": pi / 2 - atan(U),
    "asec(y)": acos(1 / V),
    "acsc(y)": asin(1 / V),
    "acoth(y)": log((V + 1) / (V - 1)) / 2,
    "asech(x)": log((1 + sqrt(1 - U * U)) / U),
    "acsch(x)": log((1 + sqrt(1 + U * U)) / U),
    "sind(x)": sin(U * pi / 180),
    "cosd(x)": cos(U * pi / 180),
    "tand(x)": tan(U * pi / 180),
    "radians(x)": U * pi / 180,
    "pow(x, y)": U**V,
    "square(x - y)": (U - V) ** 2,
    "reciprocal(x + y)": 1 / (U + V),
    "exp2(x)": 2**U,
    "exp10(x)": 10**U,
    "root(x, y)": U ** (1 / V),
    "hypot(x, y)": hypot(U, V),
    "relu(x - y) + relu(y)": V,
    "clip(y, -x, x)": U,
    "heaviside(x - y) + heaviside(y)": 1,
    "logit(x)": log(1.5),
    "silu(x)": U / (1 + exp(-U)),
    "softsign(-x)": -U / (1 + U),
    "logsigmoid(x)": -log(1 + exp(-U)),
    "logaddexp(x, y)": np.logaddexp(U, V),
}


@pytest.mark.parametrize(("text", "expected"), FUNCTION_VALUES.items())
def test_functions_have_their_values_and_slopes(text, expected):
    made, point, steps = bound(parse(text)), np.array([U, V]), 1e-6 * np.eye(2)
    assert made.value(*point) == pytest.approx(expected)

    def slopes(function):
        return [np.subtract(function(*point + h), function(*point - h)) / 2e-6 for h in steps]

    assert made.gradient(*point) == pytest.approx(slopes(made.value), abs=1e-6)
    (xx, xy), (_, yy) = slopes(made.gradient)
    assert made.hessian(*point) == pytest.approx((xx, xy, yy), abs=1e-6)


def test_every_composed_function_is_checked():
    assert {text.partition("(")[0] for text in FUNCTION_VALUES} - {*FUNCTIONS} == {*COMPOSED}


@np.errstate(all="ignore")
@pytest.mark.parametrize("text", ["log1p(-y)", "atanh(y)", "acosh(-y)"])
def test_no_slope_where_there_is_no_value(text):
    assert np.isnan(bound(parse(text)).gradient(*POINT)[1])


def test_small_arguments_keep_their_digits():
    assert value("log1p(1e-20 x) + expm1(1e-20 y)") == pytest.approx(3e-20, abs=1e-30)


QUESTIONS = {
    "cos 2(x+y)": {"cos(2(x+y))": cos(6), "cos(2)(x+y)": 3 * cos(2)},
    "sin π(x+y)/4": {"sin(π(x+y))/4": 0, "sin(π)(x+y)/4": 0},
    "sin2(x) + y": {
        "sin^2(x) + y": sin(1) ** 2 + 2,
        "sin(2(x)) + y": sin(2) + 2,
        "sin(2)(x) + y": sin(2) + 2,
    },
    "log3(y) x": {"log_3(y) x": log(2, 3), "log(3(y)) x": log(6), "log(3)(y) x": 2 * log(3)},
    "ln2 y + x": {
        "ln^2(y) + x": log(2) ** 2 + 1,
        "ln(2) y + x": 2 * log(2) + 1,
        "ln(2 y) + x": log(4) + 1,
    },
    "sin 30° y + x": {"sin(30°) y + x": 2, "sin(30° y) + x": sin(pi / 3) + 1},
    "x[i] + x[j]^2": {"x_{i} + x_{j}^2": 5, "x*[i] + x*[j]^2": 2},
    "x cubed + y": {"x c u b e d + y": e + 2, r"x \mathrm{cubed} + y": 3},
    r"\sinx + y": {r"\sin x + y": sin(1) + 2},
    "f(x, y) = w + 3b": {"f(w, b) = w + 3b": 7},
    "log10x + y": {"log10(x) + y": 2, "log(10x) + y": log(10) + 2},
    "sin x e^y": {"sin(x) e^y": sin(1) * e**2, "sin(x e^y)": sin(e**2)},
    r"\cos xe^{y}": {r"\cos(x)e^{y}": cos(1) * e**2, r"\cos(xe^{y})": cos(e**2)},
    "ln|y|x": {"ln(|y|)x": log(2), "ln(|y|x)": log(2)},
    "sin 2*y + x": {"sin(2*y) + x": sin(4) + 1, "sin(2)*y + x": 2 * sin(2) + 1},
    "Acos(x/2) + y": {"A cos(x/2) + y": cos(0.5) + 2, "acos(x/2) + y": acos(0.5) + 2},
    "σ(x+y)": {"sigmoid(x+y)": 1 / (1 + exp(-3)), "σ*(x+y)": 3},
    "-sigma(x+y)": {"-sigmoid(x+y)": -1 / (1 + exp(-3)), "-sigma*(x+y)": -3},
    "gamma(x) + y": {"gamma*(x) + y": 3},
    "g(x) + y": {"g*(x) + y": 3},
    "J0(x) + y": {"J0*(x) + y": 3},
    "cox y": {"cos y": cos(2), "c o x y": 2},
    "Inx + y": {"ln x + y": 2, "I n x + y": 3},
    "e^2y + x": {"e^(2y) + x": e**4 + 1, "e^(2)y + x": 2 * e**2 + 1},
    "𝑒^−𝑥𝑦": {"𝑒^(−𝑥𝑦)": exp(-2), "𝑒^(−𝑥)𝑦": 2 / e},
    "x2 + y2": {"x^2 + y^2": 5, "x*2 + y*2": 6, "x_2 + y_2": 3},
    "(x+y)2": {"(x+y)^2": 9, "(x+y)*2": 6},
    "x[1] + y": {"x_{1} + y": 3, "x*[1] + y": 3},
    "log(2, 4y) x": {"log_(2)(4y) x": 3, "(ln(2)/ln(4y)) x": 1 / 3},
    "sqrt[3](8x) + y": {r"\sqrt[3](8x) + y": 4, "sqrt[3]*(8x) + y": 8 * sqrt(3) + 2},
    "2½x + y": {"(2+½)x + y": 4.5, "2*½x + y": 3},
    "a_xy + x": {"a_{x} y + x": 3, "a_{xy} + x": 2},
    "cost + x y": {"cos t + x y": cos(1) + 2, r"\mathrm{cost} + x y": 3},
    "=LOG(50*y)*x": {"=LOG10(50*y)*x": 2, "=LN(50*y)*x": log(100)},
    "=-y^2+x": {"=-(y^2)+x": -3, "=(-y)^2+x": 5},
    "a u + 3v^2": {
        "f(u, v) = a u + 3v^2": 13,
        "f(a, v) = a u + 3v^2": 13,
        "f(a, u) = a u + 3v^2": 5,
    },
    "x1 + 2x2 + 4x3": {
        "f(x1, x2) = x1 + 2x2 + 4x3": 9,
        "f(x1, x3) = x1 + 2x2 + 4x3": 11,
        "f(x2, x3) = x1 + 2x2 + 4x3": 11,
    },
}


@pytest.mark.parametrize(("text", "readings"), QUESTIONS.items())
def test_text_with_two_readings_asks_and_offers_each(text, readings):
    with pytest.raises(FormulaError) as question:
        parse(text)
    assert question.value.offers == tuple(readings)
    for offer, expected in readings.items():
        assert offer in str(question.value)
        assert value(offer) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("text", "taken", "other", "its_value"),
    [
        ("x/2y", 1, "x/(2y)", 0.25),
        ("y^1/2 + x", 2, "y^(1/2) + x", sqrt(2) + 1),
        ("e^-y^2/2 + x", exp(-4) / 2 + 1, "e^(-y^2/2) + x", exp(-2) + 1),
        ("cos y/2 + x", cos(2) / 2 + 1, "cos(y/2) + x", cos(1) + 1),
        ("√2xy", 2 * sqrt(2), "√(2xy)", 2),
        ("sin x (1 + y)", 3 * sin(1), "sin(x (1 + y))", sin(3)),
        ("sin^-1(x) y", pi, "(1/sin(x)) y", 2 / sin(1)),
        ("asin(x) + bcos(y)", pi / 2 + cos(2), "a sin(x) + bcos(y)", sin(1) + cos(2)),
        ("cos θ y + x", cos(2) + 1, "cos(θ) y + x", 2 * cos(1) + 1),
        (r"\log(5y) x", log(10), r"\log_{10}(5y) x", 1),
        ("sin(x - t)", 0, "f(t, x) = sin(x - t)", sin(1)),
    ],
)
def test_where_convention_decides_the_other_reading_is_offered(text, taken, other, its_value):
    offered, explicit = parse(text).aside.offers
    assert offered == other
    assert [value(text), value(explicit), value(other)] == pytest.approx([taken, taken, its_value])
    assert parse(offered).aside is parse(explicit).aside is None


@pytest.mark.parametrize(
    "text",
    [
        "x^2y + x^2/2",
        "1/2 x y",
        "e^x cos y",
        "e^xe^y",
        "sin 2π x + cos ωy",
        "σ(x + y) + σ",
        "ab x y",
    ],
)
def test_plain_text_raises_no_doubt(text):
    assert parse(text).aside is None


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("y + erf(x)", 4, '"erf" is not available'),
        ("floor x + y", 0, "jumps"),
        (r"\lfloor x \rfloor", 0, "jumps"),
        ("np.arctan2(y, x)", 3, r"atan\(y/x\)"),
        ("atan2(y, x)", 0, r"atan\(y/x\)"),
        ("ArcTan[x, y]", 0, "one argument"),
        ("math.gamma(x)", 5, "not a known function"),
        ("np.sum(x**2)", 3, "write out the terms"),
        (r"\sum_{i=1}^2 x_i^2", 0, "write out the terms"),
        ("np.linalg.norm(x)", 10, "write it out"),
        ("maximize x y", 0, "negative"),
        ("Plot3D[x y, {x, 0, 1}, {y, 0, 1}]", 0, "only the function"),
        ("x.pow(2)", 1, "as a function"),
        ("x mod 2", 2, "jumps"),
        ("sinc(x)", 0, r"sin\(x\)/x"),
        ("x! + y", 1, "factorial"),
        ("x if x > 0 else y", 7, "max, min"),
        ("x + inf", 4, "finite"),
        ("x^2 + y^2 = 1", 10, "equation"),
        ("sin(x) = y", 7, "equation"),
        ("xy = 3", 3, "axis"),
        ("z = a x^2 + y; a = 2", 3, "must come last"),
        ("f(u, u) = u", 5, "named twice"),
        ("pow(x)", 0, "two arguments"),
        ("(x, y) + 1", 2, "comma"),
        ("𝑥² + ½ + 𝑦 ?", 11, "no meaning"),
        ("hypot(x, 1e60)", 0, "too large"),
        ("cot(" * 9 + "x" + ")" * 9, 8, "operations"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(text, position, words):
    with pytest.raises(FormulaError, match=words) as refusal:
        parse(text)
    assert refusal.value.position == position


COMMANDS = r"\frac \sqrt \left( \right) \log \sin \theta \mathrm{ \, \over \circ \lvert \rvert"
WORDS = "sin cos log ln lg max pow root Acos np. x1 x2 x[0] x(1) (x) (x+y) ^-1 ^2 rate_a cox weight"
HEADINGS = ["f(u,v)=", "f(x)=", "a=2;", "lambda x:", "def f(x,a=1):", "return "]
SIGNS = "xxxyyyuvabeEπσθ名\ud800_^^(())[]{}|++--**/,;=.120²₁½√°$&# \n    "
PIECES = [*SIGNS, *COMMANDS.split(), *WORDS.split(), *HEADINGS]


def check_read_or_refused(text):
    try:
        formula = parse(text)
    except FormulaError as refusal:
        assert 0 <= refusal.position <= len(text) and text not in refusal.offers
        return False
    again = parse(text, formula.own_variables, formula.letters)
    assert (again.expression, again.definition) == (formula.expression, formula.definition)
    assert "\\" not in mathml(formula.definition)
    with np.errstate(all="ignore"):
        assert np.shape(bound(formula).value(np.ones(2), np.ones(2))) == (2,)
    return True


def jumbles(seed, count):
    chance = random.Random(seed)
    return ("".join(chance.choices(PIECES, k=chance.randint(1, 7))) for _ in range(count))


def test_a_jumble_of_notations_is_refused_or_reads_the_same_once_saved():
    assert sum(map(check_read_or_refused, jumbles(seed=0, count=4000))) > 200


def documented_rows(section):
    page = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    text = page.partition(f"## {section}\n")[2].partition("\n## ")[0]
    return [
        row for line in text.splitlines() if line[:1] == "|" and (row := CODE_SPAN.findall(line))
    ]


@pytest.mark.parametrize("row", documented_rows("Text with two readings"), ids=lambda row: row[0])
def test_the_manual_has_the_readings_that_are_offered(row):
    typed, *readings = row
    try:
        offers = parse(typed).aside.offers[::-1]
    except FormulaError as question:
        offers = question.offers
    assert offers == tuple(readings)
