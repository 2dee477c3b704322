"""AdaMax."""

import numpy as np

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
    last_m, u = state
    m = s.beta1 * last_m + (1 - s.beta1) * g
    u = np.maximum(s.beta2 * u, abs(g) + s.eps)
    m_bias = 1 - s.beta1**t
    rate = s.lr / m_bias / u
    return (
        p - rate * m,
        (m, u),
        lambda: explain_moments(rate, last_m, g, s) | {"m": m / m_bias, "u": u, "rate": s.lr / u},
    )


ADAMAX = Optimizer(
    name="adamax",
    title="AdaMax",
    family=Family.ADAM,
    summary="Adam with the largest recent gradient in place of the mean square.",
    equations=(
        FIRST_MOMENT,
        r"u \leftarrow \max(\beta_2 u, |g| + \epsilon)",
        r"p \leftarrow p - \eta \hat m / u",
    ),
    paper="Kingma and Ba (2015), Adam: a method for stochastic optimization, section 7.1",
    pytorch="The same as `Adamax`.",
    parameters=(RATE, BETA1, BETA2, EPS),
    rule=PerCoordinate(zeros(2), step),
    parts=MOMENT_PARTS,
    readouts=(GRADIENT, MEAN, Term("u", "u", "largest gradient"), EFFECTIVE_RATE),
)
