"""AMSGrad."""

from numpy import maximum, sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, effective_rate
from descent_lab.optimizers.methods.moments import (
    FIRST_MOMENT,
    MEAN,
    MEAN_SQUARE,
    RUNNING_MEAN,
    RUNNING_SQUARE,
    adam_rate,
    moment_parts,
)
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE
from descent_lab.optimizers.rules import Rule, Variables


def amsgrad(
    p: Vector,
    g: Vector,
    t: Number,
    m: Vector,
    v: Vector,
    v_max: Vector,
    lr: Number,
    beta1: Number,
    beta2: Number,
    eps: Number,
) -> Variables:
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g**2
    v_max = maximum(v_max, v)
    m_hat = m / (1 - beta1**t)
    v_hat = v_max / (1 - beta2**t)
    p = p - lr * m_hat / (sqrt(v_hat) + eps)
    return locals()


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
    rule=Rule(amsgrad, state=("m", "v", "v_max")),
    parts=moment_parts(adam_rate),
    readouts=(
        GRADIENT,
        RUNNING_MEAN,
        MEAN,
        RUNNING_SQUARE,
        MEAN_SQUARE._replace(meaning="peak mean square"),
        effective_rate(adam_rate),
    ),
)
