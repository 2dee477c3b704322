"""Rectified Adam."""

import numpy as np
from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.methods.moments import (
    FIRST_MOMENT,
    MEAN,
    MEAN_SQUARE,
    RUNNING_MEAN,
    RUNNING_SQUARE,
    SECOND_MOMENT,
    moment_parts,
    share_seen,
)
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE
from descent_lab.optimizers.rules import Rule, Variables


def radam(
    p: Vector,
    g: Vector,
    t: Number,
    m: Vector,
    v: Vector,
    lr: Number,
    beta1: Number,
    beta2: Number,
    eps: Number,
) -> Variables:
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g**2
    m_hat = m / (1 - beta1**t)
    N = 2 / (1 - beta2) - 1
    n = N - 2 * t * beta2**t / (1 - beta2**t)
    r = sqrt((n - 4) * (n - 2) * N / ((N - 4) * (N - 2) * n))
    rate = lr * where(n > 5, r * sqrt(1 - beta2**t) / (sqrt(v) + eps), 1.0)
    p = p - rate * m_hat
    return locals()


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
    rule=Rule(radam, state=("m", "v")),
    parts=moment_parts(lambda step: step.rate),
    readouts=(
        GRADIENT,
        RUNNING_MEAN,
        MEAN,
        RUNNING_SQUARE,
        MEAN_SQUARE._replace(of=lambda step: step.v / share_seen(step, step.beta2)),
        Term("N", "N", "longest memory"),
        Term("n", "n", "memory so far"),
        Term("r", "r", "rectifier"),
        effective_rate(lambda step: np.broadcast_to(step.rate, step.p.shape)),
    ),
)
