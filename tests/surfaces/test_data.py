from itertools import islice

import numpy as np
import pytest
from scipy import optimize, special

import descent_lab
from descent_lab.surfaces.data.points import Points, builtin_points
from descent_lab.surfaces.data.surface import DataSurface
from tests.helpers import one_run, points

LOSSES = {
    "line": lambda w, b, u, v: (w * u + b - v) ** 2,
    "logistic": lambda w, b, u, v: (
        -v * special.log_expit(w * u + b) - (1 - v) * special.log_expit(-w * u - b)
    ),
    "network": lambda a, b, u, v: (b * np.tanh(a * u) - v) ** 2,
}


def samples(model, count):
    random = np.random.default_rng(count)
    u = random.normal(0.5, 1, count)
    noisy = np.tanh(u) + random.normal(0, 0.5, count)
    return Points(u, 1.0 * (noisy > 0) if model == "logistic" else noisy)


@pytest.mark.parametrize("count", [30, 20_000])
@pytest.mark.parametrize("model", LOSSES)
def test_the_loss_is_the_mean_over_all_samples(model, count):
    data = samples(model, count)
    surface = DataSurface(model, data, False)
    for p in np.array([(0, 0), (0.1, 0.3), (1.3, -0.4), (-6, 2), (300, 1)], dtype=float):
        assert surface.value(*p) == pytest.approx(
            LOSSES[model](*p, data.x, data.y).mean(), rel=1e-12
        )
        per_sample = surface.per_sample(data.x, data.y)
        for name in ("gradient", "hessian"):
            np.testing.assert_allclose(
                getattr(surface, name)(*p),
                np.mean(np.broadcast_arrays(*getattr(per_sample, name)(*p)), axis=-1),
                rtol=1e-10,
                atol=1e-13,
            )


@pytest.mark.parametrize("name", ["study", "houses"])
def test_a_line_fit_equals_polyfit_and_lies_in_view(name):
    run, data = one_run({"data": name}, "newton"), builtin_points(name)
    assert run.status == "minimum" and run.scenario.view.contains(*points(run)[-1])
    np.testing.assert_allclose(points(run)[-1], np.polyfit(data.x, data.y, 1), rtol=1e-9)


def test_logistic_regression_equals_scipys_minimum():
    data = builtin_points("exam")
    theirs = optimize.minimize(
        lambda p: LOSSES["logistic"](*p, data.x, data.y).mean(), [0, 0], tol=1e-10
    )
    np.testing.assert_allclose(points(one_run({"data": "exam"}, "bfgs"))[-1], theirs.x, rtol=1e-5)


def test_separable_classes_have_no_minimum_to_claim():
    assert (
        one_run(
            {"data": {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, "model": "logistic"}, "bfgs"
        ).status
        != "minimum"
    )


def test_timestamps_can_be_fitted():
    data = {"x": [1.7e9 + 60 * i for i in range(6)], "y": [0, 0, 1, 0, 1, 1]}
    raw, scaled = (
        one_run({"data": data, "model": "logistic", "standardise": on}, "newton")
        for on in (False, True)
    )
    assert scaled.status == "minimum" and raw.f.min() >= scaled.f[-1] - 1e-6


def test_the_network_has_two_minima_and_a_saddle():
    marks = DataSurface("network", builtin_points("sensor"), False).census.points
    assert [mark.kind.name for mark in marks] == ["MINIMUM", "MINIMUM", "SADDLE"] and marks[2][
        :2
    ] == (0, 0)


def test_standardising_turns_the_ravine_into_a_bowl():
    raw, scaled = (
        DataSurface("line", builtin_points("houses"), on).hessian(0.0, 0.0) for on in (False, True)
    )
    assert np.linalg.cond([raw[:2], raw[1:]]) > 1e10
    assert scaled == pytest.approx((2, 0, 2), abs=1e-12)


def test_each_epoch_is_a_fresh_shuffle_of_all_rows():
    batches = list(islice(DataSurface("line", builtin_points("study"), False).batches(16, 3), 6))
    first, second = np.concatenate(batches[:3]), np.concatenate(batches[3:])
    assert [len(batch) for batch in batches] == [16, 16, 8] * 2
    assert sorted(first) == sorted(second) == list(range(40)) and first.tolist() != second.tolist()


@pytest.mark.parametrize("name", ["gd", "adam"])
def test_every_method_sees_the_same_batches(name):
    run, data = (
        one_run({"data": "study"}, name, steps=9, extras={"batch_size": 16}, seed=3),
        builtin_points("study"),
    )
    for k, rows in enumerate(islice(run.task.problem.surface.batches(16, 3), 9)):
        errors = run.x[k] * data.x[rows] + run.y[k] - data.y[rows]
        np.testing.assert_allclose(
            run.notes["g"][k], [2 * np.mean(errors * data.x[rows]), 2 * errors.mean()]
        )
    assert run.samples_seen[:5].tolist() == [0, 16, 32, 40, 56]


def test_a_batch_of_everything_is_batch_descent():
    assert np.array_equal(
        one_run({"data": "study"}, "gd", extras={"batch_size": 999}, lr=0.05).x,
        one_run({"data": "study"}, "gd", lr=0.05).x,
    )


@pytest.mark.parametrize(
    ("surface", "message"),
    [
        ({"data": {"x": [1, 1], "y": [1, 2]}}, "same x"),
        ({"data": {"x": [1, 2], "y": [1]}}, "x has 2 values but y has 1"),
        ({"data": {"x": [1, float("nan")], "y": [1, 2]}}, r"data.x\[1\]"),
        ({"data": "study", "model": "logistic"}, "two classes"),
        ({"data": "study", "x": "age"}, "surface.x"),
    ],
)
def test_unfit_data_is_refused(surface, message):
    with pytest.raises(descent_lab.ScenarioError, match=message):
        one_run(surface, "gd")
