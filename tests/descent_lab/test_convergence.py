import numpy as np
import pytest

import descent_lab
from descent_lab.race.convergence import distances, observed_order

FLOOR = 1e-13


def measured(surface, optimizer, **more):
    return distances(
        descent_lab.run({"surface": surface, "optimizers": [optimizer]} | more).runs[0]
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_geometric_fall_is_linear_with_its_factor_even_if_it_zigzags(seed):
    random = np.random.default_rng(seed)
    factor, steps = random.uniform(0.5, 0.98), np.arange(600)
    errors = random.uniform(0.1, 10) * factor**steps * (1 + 0.5 * (steps % 2) * (seed % 2))
    order = observed_order(errors, FLOOR)
    assert order.kind == "linear" and order.factor == pytest.approx(factor, rel=0.01)


@pytest.mark.parametrize("power", [1.3, 1.618, 2])
def test_a_known_power_is_found(power):
    order = observed_order(0.9 ** (power ** np.arange(30)), FLOOR)
    assert order.kind == "superlinear" and order.power == pytest.approx(power)


def test_what_has_no_order_is_given_none():
    steps = np.arange(1.0, 2000)
    assert observed_order(1 / steps, FLOOR).words == "slower than linear"
    assert observed_order(np.maximum(0.5**steps, 1e-3), FLOOR).words == "no longer closing in"
    for errors in (steps, np.ones(5), np.ones(1), np.array([1, 1e200, np.inf, np.nan])):
        assert observed_order(errors, FLOOR).words == "no order seen"


def test_the_textbook_rates():
    bowl = {"formula": "(x - 1)^2 + 10 (y + 2)^2"}
    errors, order = measured(bowl, {"name": "gd", "params": {"lr": 0.04}}, start=[4, 2])
    steps = np.arange(len(errors))
    assert errors == pytest.approx(np.hypot(3 * 0.92**steps, 4 * 0.2**steps), abs=1e-14)
    assert order.words == "linear, ×0.920 a step"
    heavy = {"name": "momentum", "params": {"lr": 0.04, "momentum": 0.81}}
    assert measured(bowl, heavy)[1].factor == pytest.approx(0.9, abs=0.003)
    assert measured(bowl, "newton")[1].words == "there in 1 step"
    assert measured({"formula": "x^4 + y^4"}, "newton")[1].factor == pytest.approx(2 / 3, abs=1e-3)
    assert measured("himmelblau", "trust_region")[1].power == pytest.approx(2, abs=0.1)
    noisy = {"name": "gd", "params": {"lr": 0.04}, "noise": 0.05}
    assert measured(bowl, noisy)[1].words == "no longer closing in"
    assert measured("rosenbrock", "bfgs")[1].kind == "superlinear"


def test_the_distance_is_to_the_minimum_that_the_run_finds():
    for start, minimum in (([2, 3], (3, 2)), ([-3, -2], (-3.779310, -3.283186))):
        errors, _ = measured("himmelblau", "bfgs", start=start, view=[-1, 5, -1, 5])
        assert errors[0] == pytest.approx(np.hypot(*np.subtract(start, minimum)), abs=1e-6)
    assert measured("saddle", "gd") is None
    assert measured({"formula": "(x - y)^2"}, "gd") is None
