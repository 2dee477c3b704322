"""Nadam."""

from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.methods.adam import (
    MEAN,
    MEAN_SQUARE,
    MOMENT_PARTS,
    SECOND_MOMENT,
)
from descent_lab.optimizers.parameters import (
    BETA1,
    BETA2,
    EPS,
    RATE,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    m, v = state
    m = s.beta1 * m + (1 - s.beta1) * g
    v = s.beta2 * v + (1 - s.beta2) * g * g
    m_hat, v_hat = m / (1 - s.beta1**t), v / (1 - s.beta2**t)
    rate = s.lr / (sqrt(v_hat) + s.eps)
    ahead, fresh = s.beta1 * m_hat, (1 - s.beta1) / (1 - s.beta1**t) * g
    return (
        p - rate * (ahead + fresh),
        (m, v),
        lambda: {
            "momentum": -rate * ahead,
            "gradient": -rate * fresh,
            "m": m_hat,
            "v": v_hat,
            "rate": rate,
        },
    )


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
    rule=PerCoordinate(zeros(2), step),
    parts=(Term("momentum", r"\propto -\beta_1 \hat m", "mean, a step ahead"), MOMENT_PARTS[1]),
    readouts=(GRADIENT, MEAN, MEAN_SQUARE, EFFECTIVE_RATE),
)
