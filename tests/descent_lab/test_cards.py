"""What the reference cards claim, checked against what the methods do."""

import numpy as np
import pytest

import descent_lab
from descent_lab.export import reference
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.player.mathml import mathml
from descent_lab.surfaces.builtin import BUILTINS


def run_on(formula, name, start, steps=50, **params):
    entry = {"name": name, "params": params}
    scenario = {"surface": {"formula": formula}, "start": start, "steps": steps}
    return descent_lab.run(scenario | {"optimizers": [entry]}).runs[0]


@pytest.mark.parametrize("optimizer", OPTIMIZERS.values(), ids=OPTIMIZERS)
def test_no_command_of_latex_shows_raw(optimizer):
    terms = (*optimizer.parts, *optimizer.readouts, *optimizer.parameters)
    for latex in (*optimizer.equations, *(term.symbol for term in terms)):
        assert "\\" not in mathml(latex)


def test_a_rate_of_amsgrad_can_rise_as_its_card_says():
    x = run_on("x^2 + y^2", "amsgrad", (1.01, 1.01), 2, lr=1, beta1=0).x
    first, second = -np.diff(x) / (2 * x[:-1])
    assert second > 1.3 * first
    card = reference.optimizer_card(OPTIMIZERS["amsgrad"])
    assert "can rise" in card
    assert "cannot grow back" not in card


def test_radam_waits_one_step_longer_than_its_paper_and_says_so():
    # n is just under t, so the paper's n > 4 would first hold at step 5.
    lengths = -np.diff(run_on("x + y", "radam", (0, 0), 6, lr=1).x)
    assert lengths[:5] == pytest.approx(1)
    assert lengths[5] < 0.1
    assert "n > 4" in OPTIMIZERS["radam"].pytorch


def test_rprop_rests_after_a_flip_and_cites_that_variant():
    assert run_on("x^2 + y^2", "rprop", (1, 1), 2, lr=3).x.tolist() == [1, -2, -2]
    assert "iRprop−" in OPTIMIZERS["rprop"].paper


def test_broydens_weight_is_not_called_phi():
    broyden = OPTIMIZERS["broyden"]
    assert "phi" not in "".join(broyden.equations) + broyden.parameter("dfp_weight").symbol


@pytest.mark.parametrize("name", ["rprop", "schedule_free", "dfp", "bfgs", "broyden", "lbfgs"])
def test_a_card_gives_the_state_that_does_not_start_at_zero(name):
    assert "at first" in reference.optimizer_card(OPTIMIZERS[name])


def test_two_of_styblinski_tangs_minima_are_equally_deep():
    builtin = BUILTINS["styblinski_tang"]
    ends = [run_on(builtin.formula, "newton", (x, y)).f[-1] for x in (-3, 3) for y in (-3, 3)]
    assert len({round(loss, 6) for loss in ends}) == 3
    assert "three depths" in builtin.teaches
