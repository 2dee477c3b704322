"""The built-in surfaces. Each is one formula, read into SymPy like any that a user types."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.typed import formula_surface
from descent_lab.surfaces.view import View


class Slider(NamedTuple):
    name: str
    letter: str
    default: float
    low: float
    high: float
    help: str
    is_log: bool = False
    useful: tuple[float, float] | None = None
    """The part of the valid range that the slider covers, if not all."""


@dataclass(frozen=True)
class Builtin:
    name: str
    title: str
    formula: str
    view: View
    start: tuple[float, float]
    teaches: str
    source: str = ""
    sliders: tuple[Slider, ...] = ()

    def letters(self, params: Mapping[str, float]) -> dict[str, float]:
        return {slider.letter: params.get(slider.name, slider.default) for slider in self.sliders}

    def surface(self, params: Mapping[str, float]) -> Surface:
        return formula_surface(
            parse(self.formula), self.letters(params), self.title, self.view, self.start
        )


def _square(half: float) -> View:
    return View.around(0, 0, half, half)


_ALL = (
    Builtin(
        "rosenbrock",
        "Rosenbrock",
        "(a - x)^2 + b (y - x^2)^2",
        View(-2, 2, -1, 2.6),
        (-1.2, 1.0),
        "A curved valley: easy to fall into, slow to follow.",
        "Rosenbrock (1960)",
        (
            Slider("a", "a", 1, -100, 100, "The minimum is at (a, a²).", useful=(-1.5, 1.5)),
            Slider("b", "b", 100, 1e-6, 1e9, "How steep the valley's walls are.", True, (1, 1000)),
        ),
    ),
    Builtin(
        "bowl",
        "Bowl",
        "x^2 + y^2",
        _square(3),
        (-2.4, 1.7),
        "The easiest case: the gradient points straight away from the minimum.",
    ),
    Builtin(
        "ravine",
        "Ravine",
        "0.5 ((x cos θ° - y sin θ°)^2 + k (x sin θ° + y cos θ°)^2)",
        View(-5, 5, -4, 4),
        (-4.0, 1.5),
        "Steep across and shallow along: one rate cannot suit both.",
        "",
        (
            Slider(
                "condition",
                "k",
                25,
                1,
                1e12,
                "The steep curvature over the shallow one.",
                True,
                (1, 1000),
            ),
            Slider("angle", "θ", 0, -360, 360, "Turns the ravine, in degrees.", useful=(-90, 90)),
        ),
    ),
    Builtin(
        "saddle",
        "Saddle",
        "x^2 - y^2",
        _square(2),
        (-1.7, 0.001),
        "Level at the centre, yet no minimum: who finds the way down?",
    ),
    Builtin(
        "monkey_saddle",
        "Monkey saddle",
        "x^3 - 3x y^2",
        _square(1.5),
        (1.2, 0.02),
        "A saddle with three ways down and no curvature to show them.",
    ),
    Builtin(
        "beale",
        "Beale",
        "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2",
        View(-2.5, 4.5, -2.5, 2.5),
        (1.0, 1.5),
        "Huge gradients beside flat floors: momentum overshoots, adaptive rates do not.",
        "Beale (1958)",
    ),
    Builtin(
        "long_valley",
        "Long valley",
        "x^2 / 50 + 2 (y - sin(x / 2))^2",
        View(-9, 3, -4, 4),
        (-8.0, 2.5),
        "A gentle, winding floor rewards whatever builds up speed.",
    ),
    Builtin(
        "plateau",
        "Plateau",
        "1 - e^(-(x^2 + 2y^2) / 2)",
        _square(3.5),
        (-2.6, 1.2),
        "Almost no slope until the edge: a small gradient is not a minimum.",
    ),
    Builtin(
        "sharp_and_flat",
        "Sharp beside flat",
        "(x^2 + y^2) / 40 - 1.2 e^(-6 ((x + 1.2)^2 + y^2)) - e^(-((x - 1.5)^2 + y^2) / 2)",
        View(-3.5, 3.5, -2.8, 2.8),
        (-3.0, 0.7),
        "A narrow pit and a wide one: large steps and noise only stay in the wide one.",
    ),
    Builtin(
        "himmelblau",
        "Himmelblau",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        _square(5),
        (-1.3, 0.3),
        "Four equal minima: the start and the method decide which one is found.",
        "Himmelblau (1972)",
    ),
    Builtin(
        "booth",
        "Booth",
        "(x + 2y - 7)^2 + (2x + y - 5)^2",
        _square(10),
        (-8.0, 4.0),
        "A tilted quadratic: Newton needs one step, BFGS a few.",
    ),
    Builtin(
        "six_hump_camel",
        "Six-hump camel",
        "(4 - 2.1x^2 + x^4 / 3) x^2 + x y + (4y^2 - 4) y^2",
        View(-2.2, 2.2, -1.4, 1.4),
        (-1.0, -1.1),
        "Six minima of three depths, with saddles between them.",
        "Dixon and Szegő (1978)",
    ),
    Builtin(
        "rastrigin",
        "Rastrigin",
        "20 + x^2 - 10 cos(2π x) + y^2 - 10 cos(2π y)",
        _square(1.7),
        (-1.35, 1.32),
        "A pit at every whole number: local methods stop at the nearest.",
        "Rastrigin (1974)",
    ),
    Builtin(
        "ackley",
        "Ackley",
        "20 + e - 20 e^(-0.2 √((x^2 + y^2) / 2)) - e^((cos(2π x) + cos(2π y)) / 2)",
        _square(1.8),
        (-1.4, 1.32),
        "Ripples on a funnel that ends in a sharp tip.",
        "Ackley (1987)",
    ),
    Builtin(
        "kink",
        "Kink",
        "|x| + x^2 / 2 + y^2",
        _square(2.5),
        (-1.9, 1.6),
        "The slope never fades at a crease, so a fixed rate hops across it for ever.",
    ),
    Builtin(
        "double_well",
        "Double well",
        "(x^2 - 1)^2 + y^2 + t x",
        View(-2, 2, -1.7, 1.7),
        (0.15, 1.4),
        "Two minima and the saddle between them: the simplest surface that is not convex.",
        "",
        (Slider("tilt", "t", 0.3, -100, 100, "Makes one well deeper.", useful=(-2, 2)),),
    ),
    Builtin(
        "quartic",
        "Flat-bottomed bowl",
        "x^4 + y^4",
        _square(1.5),
        (-1.2, 0.8),
        "No curvature at the minimum: even Newton only creeps up on it.",
    ),
    Builtin(
        "styblinski_tang",
        "Styblinski-Tang",
        "0.5 (x^4 - 16x^2 + 5x + y^4 - 16y^2 + 5y)",
        _square(4.5),
        (1.1, -0.6),
        "Four minima, at three depths, around a hilltop that attracts Newton.",
        "Styblinski and Tang (1990)",
    ),
)

BUILTINS = {builtin.name: builtin for builtin in _ALL}
