from collections import Counter

import numpy as np
import pytest
from scipy import optimize

from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.surfaces.formula.parser import parse
from descent_lab.surfaces.typed import formula_surface


def census(surface):
    counts = Counter(mark.kind.name for mark in surface.census.points)
    return counts["MINIMUM"], counts["SADDLE"], counts["MAXIMUM"]


@pytest.mark.parametrize(
    ("name", "counts", "point", "loss"),
    [
        ("rosenbrock", (1, 0, 0), (1, 1), 0),
        ("saddle", (0, 1, 0), (0, 0), 0),
        ("monkey_saddle", (0, 1, 0), (0, 0), 0),
        ("beale", (1, 1, 0), (3, 0.5), 0),
        ("booth", (1, 0, 0), (1, 3), 0),
        ("himmelblau", (4, 4, 1), (3, 2), 0),
        ("six_hump_camel", (6, 7, 2), (0.089842, -0.712656), -1.031628),
        ("rastrigin", (9, 24, 16), (0, 0), 0),
        ("ackley", (9, 24, 16), (0, 0), 0),
        ("kink", (1, 0, 0), (0, 0), 0),
        ("quartic", (1, 0, 0), (0, 0), 0),
        ("styblinski_tang", (4, 4, 1), (-2.903534, -2.903534), -78.332331),
    ],
)
def test_known_stationary_points(name, counts, point, loss):
    surface = BUILTINS[name].surface({})
    assert census(surface) == counts
    assert surface.census.points[0].f == pytest.approx(loss, abs=1e-6)
    assert any(np.allclose(mark[:2], point, atol=1e-6) for mark in surface.census.points)


@pytest.mark.parametrize("name", BUILTINS)
def test_derivatives_agree_with_finite_differences(name):
    surface = BUILTINS[name].surface({})
    p = np.array(surface.start) + 0.013
    assert surface.view.contains(*surface.start)
    np.testing.assert_allclose(
        surface.gradient(*p),
        optimize.approx_fprime(p, lambda p: surface.value(*p)),
        rtol=1e-4,
        atol=1e-5,
    )
    differences = optimize.approx_fprime(p, lambda p: np.array(surface.gradient(*p)))
    np.testing.assert_allclose(
        surface.hessian(*p), differences.ravel()[[0, 1, 3]], rtol=1e-4, atol=1e-5
    )


def test_rosenbrock_equals_scipys():
    surface, p = BUILTINS["rosenbrock"].surface({}), np.array([0.3, -1.7])
    np.testing.assert_allclose(
        surface.value_and_gradient(*p), [optimize.rosen(p), *optimize.rosen_der(p)], rtol=1e-15
    )


def test_the_ravine_turns_and_keeps_its_curvatures():
    surface = BUILTINS["ravine"].surface({"condition": 40, "angle": 30})
    xx, xy, yy = surface.hessian(0.0, 0.0)
    np.testing.assert_allclose(np.linalg.eigvalsh([[xx, xy], [xy, yy]]), [1, 40])
    assert surface.value(np.cos(np.pi / 6), -0.5) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("text", "counts", "inside"),
    [
        ("(x - 40)^2 + (y + 700)^2", (1, 0, 0), (40, -700)),
        ("x^3 - 3x + y^2", (1, 1, 0), (-1, 0)),
        ("|x - 1| + |y + 2|", (1, 0, 0), (1, -2)),
        ("x e^(-x^2 - y^2)", (1, 0, 1), (0.7, 0)),
        ("e^x + ln(y)", (0, 0, 0), (0, 1)),
        ("1 / (x^2 + y^2)", (0, 0, 0), (0, 0)),
        ("ln(x - 10) + y^2", (0, 0, 0), (11, 0)),
        ("sqrt(0.01 - x^2 - y^2)", (0, 0, 1), (0, 0)),
        ("5", (0, 0, 0), (0, 0)),
    ],
)
def test_a_formula_gets_a_view_that_shows_it(text, counts, inside):
    surface = formula_surface(parse(text), {})
    assert census(surface) == counts
    assert surface.view.contains(*inside) and surface.view.contains(*surface.start)
    assert np.isfinite(surface.value(*np.array(surface.start)))


def test_a_formula_without_values_is_refused():
    with pytest.raises(SurfaceError, match="no real value"):
        formula_surface(parse("sqrt(-1 - x^2)"), {})
