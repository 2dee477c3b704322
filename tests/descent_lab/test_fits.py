import csv
import io

import numpy as np
import pytest
from scipy import optimize, special

import descent_lab
from descent_lab.surfaces.data.points import builtin_points

RANDOM = np.random.default_rng(1)
HEIGHTS = RANDOM.normal(170, 9, 80)
WEIGHTS = 0.9 * HEIGHTS - 85 + RANDOM.normal(0, 6, 80)
PEOPLE = {"data": {"x": HEIGHTS, "y": WEIGHTS}}


@pytest.mark.parametrize("standardise", [False, True])
def test_a_fit_is_in_the_files_own_units_everywhere(standardise):
    race = descent_lab.run(
        {"surface": PEOPLE | {"standardise": standardise}, "optimizers": ["newton"]}
    )
    exact = pytest.approx(
        dict(zip(("slope", "intercept"), np.polyfit(HEIGHTS, WEIGHTS, 1), strict=True))
    )
    (row,) = csv.DictReader(io.StringIO(race.standings_csv().decode()))
    assert race.runs[0].fit == exact and race.best_fit == exact
    assert race.to_dict()["runs"][0]["fit"] == exact
    assert {key: float(row[key]) for key in ("slope", "intercept")} == exact


def test_a_formula_has_no_fit():
    race = descent_lab.run({"surface": "bowl", "optimizers": ["gd"]})
    assert race.runs[0].fit is None and race.best_fit is None and "slope" not in race.standings()[0]


@pytest.mark.parametrize(
    ("name", "predict"),
    [
        ("exam", lambda line, fit: special.expit(line)),
        ("sensor", lambda line, fit: fit["height"] * np.tanh(line)),
    ],
)
@pytest.mark.parametrize("standardise", [False, True])
def test_other_models_predict_from_their_fit(name, predict, standardise):
    surface = {"data": name, "standardise": standardise}
    run = descent_lab.run({"surface": surface, "optimizers": ["bfgs"]}).runs[0]
    u = builtin_points(name).x
    ours = run.task.problem.surface.predict(run.x[-1:], run.y[-1:], u)[0]
    np.testing.assert_allclose(predict(run.fit["slope"] * u + run.fit["intercept"], run.fit), ours)


@pytest.mark.parametrize("offset", [0, 2000, 1.7e9])
def test_the_logistic_minimum_equals_scipys_wherever_x_lies(offset):
    data = builtin_points("exam")
    hours = np.round(data.x * 100)
    signs = 2 * data.y - 1
    theirs = optimize.minimize(
        lambda p: -special.log_expit(signs * (p[0] * hours / 100 + p[1])).mean(), [0, 0], tol=1e-12
    )
    surface = {"data": {"x": hours + offset, "y": data.y}, "model": "logistic"}
    race = descent_lab.run({"surface": surface, "optimizers": ["newton"]})
    assert race.best_fit["slope"] == pytest.approx(theirs.x[0] / 100, rel=1e-5)
    assert [point["kind"] for point in race.stationary_points] == ["minimum"]
    assert min(race.stationary_points[0]["eigenvalues"]) > 0


def test_separate_classes_are_named():
    surface = {"data": {"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}, "model": "logistic"}
    race = descent_lab.run({"surface": surface, "optimizers": ["lbfgs"]})
    assert race.stationary_points == [] and race.best_fit is None
    assert "The classes separate" in race.stationary_note


@pytest.mark.parametrize("surface", [PEOPLE | {"standardise": True}, {"data": "study"}])
@pytest.mark.parametrize("batch_size", [None, 8, 1])
def test_every_batch_size_approaches_the_line_at_its_chosen_rate(surface, batch_size):
    entry = {"name": "gd", "batch_size": batch_size}
    race = descent_lab.run({"surface": surface, "optimizers": [entry]})
    excess = race.runs[0].f - race.stationary_points[0]["f"]
    assert excess[-50:].mean() < 0.01 * excess[0]


def test_a_hessian_reads_every_sample():
    entries = [{"name": "newton", "params": {"lr": 0.1}, "batch_size": size} for size in (8, None)]
    runs = descent_lab.run({"surface": PEOPLE, "steps": 5, "optimizers": entries}).runs
    assert [run.samples_seen[-1] for run in runs] == [5 * (8 + 80), 5 * 80]
