"""AdaBelief."""

from dataclasses import replace

from numpy import sqrt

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
from descent_lab.optimizers.parameters import BETA1, BETA2, RATE, epsilon
from descent_lab.optimizers.rules import Rule, Variables


def adabelief(
    p: Vector,
    g: Vector,
    t: Number,
    m: Vector,
    v: Vector,
    lr: Number,
    beta1: Number,
    beta2: Number,
    eps: Number,
    eps_root: Number,
) -> Variables:
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * (g - m) ** 2 + eps_root
    m_hat = m / (1 - beta1**t)
    v_hat = v / (1 - beta2**t)
    p = p - lr * m_hat / (sqrt(v_hat) + eps)
    return locals()


ADABELIEF = Optimizer(
    name="adabelief",
    title="AdaBelief",
    family=Family.ADAM,
    summary="Adam that divides by how surprising the gradient is, not by how large.",
    equations=(
        FIRST_MOMENT,
        r"v \leftarrow \beta_2 v + (1 - \beta_2) (g - m)^2 + \bar\epsilon, "
        r"\quad \hat v = v / (1 - \beta_2^t)",
        r"p \leftarrow p - \eta \hat m / (\sqrt{\hat v} + \epsilon)",
    ),
    paper="Zhuang and others (2020), AdaBelief optimizer",
    pytorch="Not in PyTorch. The same as optax's `adabelief`.",
    parameters=(
        RATE,
        BETA1,
        BETA2,
        epsilon(1e-16),
        replace(
            epsilon(1e-16, "Added to v at every step."), name="eps_root", symbol=r"\bar\epsilon"
        ),
    ),
    rule=Rule(adabelief, state=("m", "v")),
    parts=moment_parts(adam_rate),
    readouts=(
        GRADIENT,
        RUNNING_MEAN,
        MEAN,
        RUNNING_SQUARE,
        MEAN_SQUARE._replace(meaning="mean surprise"),
        effective_rate(adam_rate),
    ),
)
