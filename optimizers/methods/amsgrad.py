"""AMSGrad."""

import numpy as np
from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.methods.adam import (
    FIRST_MOMENT,
    MEAN,
    MOMENT_PARTS,
    explain_moments,
)
from descent_lab.optimizers.parameters import (
    BETA1,
    BETA2,
    EPS,
    RATE,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    last_m, v, peak = state
    m = s.beta1 * last_m + (1 - s.beta1) * g
    v = s.beta2 * v + (1 - s.beta2) * g * g
    peak = np.maximum(peak, v)
    m_bias, v_hat = 1 - s.beta1**t, peak / (1 - s.beta2**t)
    rate = s.lr / m_bias / (sqrt(v_hat) + s.eps)
    return (
        p - rate * m,
        (m, v, peak),
        lambda: (
            explain_moments(rate, last_m, g, s)
            | {"m": m / m_bias, "v": v_hat, "rate": rate * m_bias}
        ),
    )


AMSGRAD = Optimizer(
    name="amsgrad",
    title="AMSGrad",
    family=Family.ADAM,
    summary="Adam that divides by the largest mean square it has seen, not the latest.",
    equations=(
        FIRST_MOMENT,
        r"v \leftarrow \beta_2 v + (1 - \beta_2) g^2, \quad \hat v = \max_t v / (1 - \beta_2^t)",
        r"p \leftarrow p - \eta \hat m / (\sqrt{\hat v} + \epsilon)",
    ),
    paper="Reddi, Kale and Kumar (2018), On the convergence of Adam and beyond",
    pytorch=(
        "The same as `Adam(amsgrad=True)`, which corrects the bias after taking the maximum, so "
        "a rate can rise while the correction fades. The paper has no correction: there, rates "
        "never rise."
    ),
    parameters=(RATE, BETA1, BETA2, EPS),
    rule=PerCoordinate(zeros(3), step),
    parts=MOMENT_PARTS,
    readouts=(GRADIENT, MEAN, Term("v", r"\hat v", "peak mean square"), EFFECTIVE_RATE),
)
