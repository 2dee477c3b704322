"""Steep models and large batches cost far less than a visit to every row."""

import numpy as np
import pytest

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.default_rate import bottom_below, default_rate
from descent_lab.optimizers.task import Conditions
from descent_lab.scenario.problem import DataProblem
from descent_lab.surfaces.data import means
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.data.surface import LARGEST_TRIAL_BATCH, DataSurface

COUNT = 20_000
RANDOM = np.random.RandomState(0)
NORMAL, CHANCE = RANDOM.normal(size=COUNT), RANDOM.uniform(size=COUNT)
SKEWED = np.exp(1.5 * NORMAL)
FITS = {
    "skewed": ("logistic", SKEWED, 1 / (1 + np.exp(2 - SKEWED)) > CHANCE),
    "separable": ("logistic", NORMAL, NORMAL > 0),
    "far apart": ("logistic", NORMAL + np.sign(NORMAL), NORMAL > 0),
    "few values": ("logistic", np.round(NORMAL), NORMAL + CHANCE > 0),
    "network": ("network", SKEWED - 1, np.tanh(SKEWED) + CHANCE),
}
STEEP = np.array([(30, 0), (-45, 7), (200, -3), (25, 900), (1e9, -1e8), (90, -1e25)], dtype=float)


@pytest.fixture(params=FITS, scope="module")
def surface(request):
    model, x, y = FITS[request.param]
    return DataSurface(model, Points(x, y), False)


@np.errstate(all="ignore")
def test_a_steep_model_has_the_mean_of_all_its_rows(surface):
    per_sample = surface.per_sample(surface.inputs, surface.targets)
    for name in ("value_and_gradient", "hessian"):
        together = np.array(getattr(surface, name)(*STEEP.T)).T
        for p, ours in zip(STEEP, together, strict=True):
            terms = np.array(np.broadcast_arrays(*getattr(per_sample, name)(*p)))
            assert (
                abs(ours - terms.mean(axis=1)) <= 1e-11 * abs(terms).mean(axis=1).max() + 1e-300
            ).all()
            assert list(ours) == list(getattr(surface, name)(*p))


def test_a_steep_model_visits_few_nodes(surface, monkeypatch):
    sizes, sums = [], means._sums
    monkeypatch.setattr(means, "_sums", lambda *given: sizes.append(given[2].size) or sums(*given))
    with np.errstate(all="ignore"):
        surface.value(*STEEP.T)
    assert 0 < sum(sizes) < len(STEEP) * COUNT / 8


@np.errstate(all="ignore")
def test_trials_have_nearly_the_true_gradient(surface):
    x, y = surface.view.cells(6, 6)
    exact, rough = np.array(surface.gradient(x, y)), surface.for_trials().gradient(x, y)
    assert abs(rough - exact).max() < 0.01 * abs(exact).max()


@np.errstate(all="ignore")
def test_trials_have_nearly_the_true_loss_and_the_true_bottom(surface):
    x, y = surface.view.cells(6, 6)
    exact, trials = surface.value(x, y), surface.for_trials()
    assert abs(trials.value(x, y) - exact).max() < 0.002 * np.ptp(exact)
    if best := surface.best:
        assert trials.value(*np.array(best[:2])) == pytest.approx(best.f, rel=1e-12)
    else:
        assert trials.value(x, y).min() == pytest.approx(exact.min(), rel=0.5, abs=0)


@np.errstate(all="ignore")
def test_a_model_alone_gets_the_same_digits_as_in_a_batch(surface):
    random = np.random.default_rng(1)
    x, y = random.normal(size=(2, 200)) * 10 ** random.uniform(-1, 4, (2, 200))
    assert list(surface.value(x, y)) == list(map(surface.value, x, y))


def test_classes_far_apart_get_the_rate_that_exact_trials_would_choose(monkeypatch):
    surface = DataSurface("logistic", Points(*FITS["far apart"][1:]), False)
    problem = DataProblem(surface)
    arguments = OPTIMIZERS["rmsprop"], problem, surface.start, bottom_below(problem, surface.start)
    rough = default_rate(*arguments)
    monkeypatch.setattr(surface, "for_trials", lambda: surface)
    assert rough == default_rate(*arguments)


@pytest.mark.parametrize("size", [2000, 10_000])
def test_an_imitated_batch_is_as_noisy_as_a_real_one(size):
    surface = DataSurface("line", Points(NORMAL, NORMAL + CHANCE), False)

    def spread(objective):
        gradients = objective.batch_gradients(size, 0)
        return np.std([next(gradients)(*np.zeros(2)) for _ in range(3000)], axis=0)

    assert spread(surface.for_trials()) == pytest.approx(spread(surface), rel=0.15)


def test_choosing_a_rate_draws_no_large_batch(monkeypatch):
    surface = DataSurface("line", Points(NORMAL, NORMAL + CHANCE), False)
    sizes, batches = set(), surface.batches
    monkeypatch.setattr(
        surface, "batches", lambda size, seed: sizes.add(size) or batches(size, seed)
    )
    problem = DataProblem(surface)
    bottom = bottom_below(problem, surface.start)
    default_rate(OPTIMIZERS["gd"], problem, surface.start, bottom, Conditions(batch_size=10_000))
    assert sizes == {LARGEST_TRIAL_BATCH}
