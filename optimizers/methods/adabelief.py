"""AdaBelief."""

from dataclasses import replace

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
    RATE,
    epsilon,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    last_m, v = state
    m = s.beta1 * last_m + (1 - s.beta1) * g
    surprise = g - m
    v = s.beta2 * v + (1 - s.beta2) * surprise * surprise + s.eps_root
    m_bias, v_hat = 1 - s.beta1**t, v / (1 - s.beta2**t)
    rate = s.lr / m_bias / (sqrt(v_hat) + s.eps)
    return (
        p - rate * m,
        (m, v),
        lambda: (
            explain_moments(rate, last_m, g, s)
            | {"m": m / m_bias, "v": v_hat, "rate": rate * m_bias}
        ),
    )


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
    rule=PerCoordinate(zeros(2), step),
    parts=MOMENT_PARTS,
    readouts=(GRADIENT, MEAN, Term("v", r"\hat v", "mean surprise"), EFFECTIVE_RATE),
)
