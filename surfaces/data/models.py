"""Two-parameter models. In their formulas x and y are the weights, u an input and v its target."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data.knots import rough_means
from descent_lab.surfaces.data.means import SampleMeans
from descent_lab.surfaces.data.stationary import FitProver, Known, of_logistic, of_network
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.formula.compiler import Functions, compile_formula
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.stationary.census import Kind, Point
from descent_lab.surfaces.view import View


class Fit(NamedTuple):
    prover: FitProver
    view: View
    start: tuple[float, float]
    rough: Functions
    """Quicker, for trial runs. The loss may be off by a constant."""


class Model(NamedTuple):
    title: str
    prediction: str
    loss: str
    latex: str
    axes: tuple[str, str]
    weights: tuple[str, ...]
    """Their names in the data's own units: the input's factor and offset come first."""
    equation: str
    """With `{}` for the input's line, and the other weights by name."""
    best_title: str
    teaches: str
    fit: Callable[[Callable[..., Functions], Floats, Floats], Fit]

    def cost(self, rows: int) -> int:
        """About the array operations in one evaluation."""
        return 8 if self.fit is _fit_line else 6 * min(rows, 800)


def _frame(
    slope: float, intercept: float, u: Floats, reach: float
) -> tuple[View, tuple[float, float]]:
    """The box around all lines within `reach` of the best, and a start up the valley's side."""
    half_width, half_height = reach / u.std(), reach * np.hypot(1, u.mean() / u.std())
    start = slope - 0.75 * half_width, intercept + (0.25 if u.mean() >= 0 else -0.25) * half_height
    if View.around(0, 0, half_width, half_height).has_equal_units:
        half_width = max(half_width, half_height)
    return View.around(slope, intercept, half_width, half_height), start


def _fit_line(per_sample: Callable[..., Functions], u: Floats, v: Floats) -> Fit:
    """The mean squared error is exactly this quadratic, so rows cost nothing after one pass."""
    slope = np.mean((u - u.mean()) * (v - v.mean())) / u.var()
    unexplained = np.mean((v - v.mean() - slope * (u - u.mean())) ** 2)
    bind = compile_formula(parse("a (x - b)^2 + (c x + y - d)^2 + r"))
    variance, intercept = u.var(), v.mean() - slope * u.mean()
    best = Point(float(slope), float(intercept), float(unexplained), Kind.MINIMUM)
    functions = bind(variance, slope, u.mean(), v.mean(), unexplained)
    prover = FitProver(functions, lambda: Known([best]), lambda x, y: 4 * variance + 0 * x)
    return Fit(prover, *_frame(slope, intercept, u, 2 * (v.std() or 1)), functions)


def _cross_entropy(u: Floats, share: Floats) -> Functions:
    """Where `share` of the targets are 1. It starts from the commoner class, so nothing cancels."""
    bind, commoner = compile_formula(parse("softplus(s (x u + y)) + t (x u + y)")), share.round()
    return bind(1 - 2 * commoner, commoner - share, u)


def _fit_logistic(per_sample: Callable[..., Functions], u: Floats, v: Floats) -> Fit:
    means = SampleMeans(per_sample, u, v, (0, 1), np.pi)
    # The view is found on standardised inputs, where the Hessian is never lost in rounding.
    standard = SampleMeans(per_sample, (u - u.mean()) / u.std(), v, (0, 1), np.pi).functions()
    weights = np.zeros(2)
    for _ in range(12):
        xx, xy, yy = standard.hessian(*weights)
        weights -= np.linalg.lstsq([[xx, xy], [xy, yy]], standard.gradient(*weights))[0]
        if abs(weights[0]) > 8:
            break  # The classes barely overlap, or not at all: the best fit may be at infinity.
    slope = weights[0] / u.std()
    view, start = _frame(slope, weights[1] - slope * u.mean(), u, max(3, 1.4 * abs(weights[0])))
    # Zero weights are the usual start, unless they are all but the answer.
    is_telling = abs(weights[0]) > 1 and view.contains(0, 0)
    centre, spread = u.mean(), u.std()

    def determinant(x: Floats, y: Floats) -> Floats:
        xx, xy, yy = standard.hessian(x * spread, y + x * centre)
        return np.asarray((xx * yy - xy * xy) * spread**2)[()]

    prover = FitProver(means.functions(), partial(of_logistic, standard, u, v), determinant)
    rough = rough_means(_cross_entropy, u, v) if means.has_tree else prover.functions
    return Fit(prover, view, (0, 0) if is_telling else start, rough)


def _fit_network(per_sample: Callable[..., Functions], u: Floats, v: Floats) -> Fit:
    input_size, target_size = np.sqrt(np.mean(u * u)), np.sqrt(np.mean(v * v)) or 1
    targets = (-abs(v).max() or -1, 0, abs(v).max() or 1)
    view = View.around(0, 0, 3 / input_size, 2.4 * target_size)
    wrong_way = -1 if np.mean(u * v) >= 0 else 1
    start = 1.8 / input_size, 1.9 * wrong_way * target_size
    means = SampleMeans(per_sample, u, v, targets, np.pi / 2, has_bias=False)
    functions = means.functions()
    prover = FitProver(functions, partial(of_network, functions, u, v))
    rough = rough_means(per_sample, u, v) if means.has_tree else functions
    return Fit(prover, view, start, rough)


def as_classes(v: Floats) -> Floats:
    classes = np.unique(v)
    if len(classes) != 2:
        raise SurfaceError(
            "logistic regression needs a y column of two classes, such as 0 and 1, "
            f"and this one has {len(classes):,}."
        )
    return np.where(v == classes[1], 1.0, 0.0)


MODELS = {
    "line": Model(
        "Line",
        "x u + y",
        "(x u + y - v)^2",
        r"f(w, b) = \frac{1}{n} \sum_i (w x_i + b - y_i)^2",
        ("slope w", "intercept b"),
        ("slope", "intercept"),
        "y = {}",
        "Least squares",
        "The mean squared error of a line is a bowl, and a ravine when x is far from zero.",
        _fit_line,
    ),
    "logistic": Model(
        "Logistic regression",
        "sigmoid(x u + y)",
        "softplus((1 - 2v) (x u + y))",
        r"f(w, b) = -\frac{1}{n} \sum_i \ln P(y_i), \quad P(1) = \sigma(w x_i + b)",
        ("weight w", "bias b"),
        ("slope", "intercept"),
        "P = σ({})",
        "Most likely fit",
        "Cross-entropy is convex, but flattens where the model is sure of itself.",
        _fit_logistic,
    ),
    "network": Model(
        "Two-weight network",
        "y tanh(x u)",
        "(y tanh(x u) - v)^2",
        r"f(a, b) = \frac{1}{n} \sum_i (b \tanh(a x_i) - y_i)^2",
        ("first weight a", "second weight b"),
        ("slope", "intercept", "height"),
        "y = {height:.4g} tanh({})",
        "Best fit found",
        "One hidden unit already gives two minima and a saddle at zero.",
        _fit_network,
    ),
}
