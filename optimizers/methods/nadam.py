"""Nadam."""

from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.methods.moments import (
    MEAN,
    MEAN_SQUARE,
    RUNNING_MEAN,
    RUNNING_SQUARE,
    SECOND_MOMENT,
)
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE
from descent_lab.optimizers.rules import Rule, Variables


def nadam(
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
    v_hat = v / (1 - beta2**t)
    ahead, fresh = beta1 * m_hat, (1 - beta1) / (1 - beta1**t) * g
    rate = lr / (sqrt(v_hat) + eps)
    p = p - rate * (ahead + fresh)
    return locals()


NADAM = Optimizer(
    name="nadam",
    title="Nadam",
    family=Family.ADAM,
    summary="Adam with Nesterov's look ahead: the fresh gradient counts twice.",
    equations=(
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g, \quad \hat m = m / (1 - \beta_1^t)",
        SECOND_MOMENT,
        r"p \leftarrow p - \frac{\eta}{\sqrt{\hat v} + \epsilon} \left( \part1{\beta_1 \hat m} "
        r"+ \part2{\frac{(1 - \beta_1) g}{1 - \beta_1^t}} \right)",
    ),
    paper="Dozat (2016), Incorporating Nesterov momentum into Adam, in the form of Ruder (2016)",
    pytorch="`NAdam` warms β₁ up on a schedule, and optax corrects m with the next step's power.",
    parameters=(RATE, BETA1, BETA2, EPS),
    rule=Rule(nadam, state=("m", "v")),
    parts=(
        Term(
            "momentum",
            r"\propto -\beta_1 \hat m",
            "mean, a step ahead",
            lambda step: -step.rate * step.ahead,
        ),
        Term(
            "gradient",
            r"\propto -(1 - \beta_1) g",
            "fresh gradient",
            lambda step: -step.rate * step.fresh,
        ),
    ),
    readouts=(GRADIENT, RUNNING_MEAN, MEAN, RUNNING_SQUARE, MEAN_SQUARE, effective_rate()),
)
