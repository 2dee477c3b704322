"""Rectified Adam."""

import numpy as np
from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer
from descent_lab.optimizers.engine.rows import Number, pick
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.methods.adam import (
    FIRST_MOMENT,
    MEAN,
    MEAN_SQUARE,
    MOMENT_PARTS,
    SECOND_MOMENT,
    explain_moments,
)
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    last_m, v = state
    m = s.beta1 * last_m + (1 - s.beta1) * g
    v = s.beta2 * v + (1 - s.beta2) * g * g
    m_bias, v_bias = 1 - s.beta1**t, 1 - s.beta2**t
    most = 2 / (1 - s.beta2) - 1
    seen = most - 2 * t * s.beta2**t / v_bias
    r = sqrt(np.divide((seen - 4) * (seen - 2) * most, (most - 4) * (most - 2) * seen))
    rate = s.lr / m_bias * pick(seen > 5, r * sqrt(v_bias) / (sqrt(v) + s.eps), 1.0)
    return (
        p - rate * m,
        (m, v),
        lambda: (
            explain_moments(rate, last_m, g, s)
            | {"m": m / m_bias, "v": v / v_bias, "rate": rate * m_bias}
        ),
    )


RADAM = Optimizer(
    name="radam",
    title="RAdam",
    family=Family.ADAM,
    summary="Plain momentum until v has seen enough gradients, then Adam, faded in.",
    equations=(
        FIRST_MOMENT,
        SECOND_MOMENT,
        r"n = N - 2 t \beta_2^t / (1 - \beta_2^t), \quad N = 2 / (1 - \beta_2) - 1",
        r"r^2 = \frac{(n - 4)(n - 2) N}{(N - 4)(N - 2) n}",
        r"p \leftarrow p - \eta r \hat m / \sqrt{\hat v} \text{ if } n > 5, "
        r"\text{ else } p - \eta \hat m",
    ),
    paper="Liu and others (2020), On the variance of the adaptive learning rate and beyond",
    pytorch=(
        "The same as `RAdam`, which adds ε to √v before the bias correction. Like the authors' "
        "code, it waits for n to pass 5; the paper waits only for n > 4."
    ),
    parameters=(RATE, BETA1, BETA2, EPS),
    rule=PerCoordinate(zeros(2), step),
    parts=MOMENT_PARTS,
    readouts=(GRADIENT, MEAN, MEAN_SQUARE, EFFECTIVE_RATE),
)
