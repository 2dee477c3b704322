"""Adam."""

import numpy as np
from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import (
    GRADIENT,
    Family,
    Optimizer,
    Step,
    Term,
    effective_rate,
)
from descent_lab.optimizers.methods.moments import (
    FIRST_MOMENT,
    MEAN,
    MEAN_SQUARE,
    RUNNING_MEAN,
    RUNNING_SQUARE,
    SECOND_MOMENT,
    adam_rate,
    moment_parts,
    share_seen,
)
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE, Parameter
from descent_lab.optimizers.rules import Rule, Variables


def adam(
    p: Vector,
    g: Vector,
    t: Number,
    m: Vector,
    v: Vector,
    lr: Number,
    beta1: Number,
    beta2: Number,
    eps: Number,
    bias_correction: bool,
) -> Variables:
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g**2
    m_hat = m / (1 - beta1**t) if bias_correction else m
    v_hat = v / (1 - beta2**t) if bias_correction else v
    p = p - lr * m_hat / (sqrt(v_hat) + eps)
    return locals()


def with_correction_switched(step: Step) -> Vector:
    switched = vars(step) | vars(step.old) | {"bias_correction": not step.bias_correction}
    return np.asarray(ADAM.rule.step(switched)["p"] - step.old.p)


BIAS_CORRECTION = Parameter(
    "bias_correction", "", True, help="Makes up for m and v starting at zero.", kind="switch"
)

ADAM: Optimizer = Optimizer(
    name="adam",
    title="Adam",
    family=Family.ADAM,
    summary=(
        "Momentum's mean gradient over RMSprop's gradient size, corrected for starting at zero."
    ),
    equations=(
        FIRST_MOMENT,
        SECOND_MOMENT,
        r"p \leftarrow p - \eta \hat m / (\sqrt{\hat v} + \epsilon)",
    ),
    paper="Kingma and Ba (2015), Adam: a method for stochastic optimization",
    pytorch="The same as `Adam`, which cannot switch the bias correction off.",
    parameters=(RATE, BETA1, BETA2, EPS, BIAS_CORRECTION),
    rule=Rule(adam, state=("m", "v")),
    parts=moment_parts(adam_rate),
    readouts=(
        GRADIENT,
        RUNNING_MEAN,
        MEAN,
        RUNNING_SQUARE,
        MEAN_SQUARE,
        effective_rate(adam_rate),
        Term(
            "bias",
            r"\sqrt{1 - \beta_2^t} / (1 - \beta_1^t)",
            "bias correction",
            lambda step: sqrt(share_seen(step, step.beta2)) / share_seen(step, step.beta1),
        ),
    ),
    drawn={"alternative": with_correction_switched},
    alternative="correction switched",
)
