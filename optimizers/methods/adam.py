"""Adam."""

from typing import Any

from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import (
    BETA1,
    BETA2,
    EPS,
    RATE,
    Parameter,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    last_m, v = state
    m = s.beta1 * last_m + (1 - s.beta1) * g
    v = s.beta2 * v + (1 - s.beta2) * g * g
    m_bias, v_bias = (1 - s.beta1**t, 1 - s.beta2**t) if s.bias_correction else (1, 1)
    # lr m̂ / (√v̂ + eps), with both corrections moved onto scalars.
    rate = s.lr * sqrt(v_bias) / m_bias / (sqrt(v) + s.eps * sqrt(v_bias))
    return (
        p - rate * m,
        (m, v),
        lambda: (
            explain_moments(rate, last_m, g, s)
            | {
                "m": m / m_bias,
                "v": v / v_bias,
                "rate": rate * m_bias,
                "bias": sqrt(v_bias) / m_bias,
            }
        ),
    )


def explain_moments(rate: Number, last_m: Number, g: Number, s: Settings) -> dict[str, Any]:
    """Split a step of -rate m into what m remembered and what it has just learnt."""
    return {"momentum": -rate * s.beta1 * last_m, "gradient": -rate * (1 - s.beta1) * g}


def with_correction_switched(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    return step(p, g, state, t, Settings(**vars(s) | {"bias_correction": not s.bias_correction}))


BIAS_CORRECTION = Parameter(
    "bias_correction", "", True, help="Makes up for m and v starting at zero.", kind="switch"
)
FIRST_MOMENT = (
    r"m \leftarrow \part1{\beta_1 m} + \part2{(1 - \beta_1) g}, \quad \hat m = m / (1 - \beta_1^t)"
)
SECOND_MOMENT = r"v \leftarrow \beta_2 v + (1 - \beta_2) g^2, \quad \hat v = v / (1 - \beta_2^t)"
MOMENT_PARTS = (
    Term("momentum", r"\propto -\beta_1 m", "remembered gradients"),
    Term("gradient", r"\propto -(1 - \beta_1) g", "fresh gradient"),
)
MEAN = Term("m", r"\hat m", "mean gradient")
MEAN_SQUARE = Term("v", r"\hat v", "mean square")

ADAM = Optimizer(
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
    rule=PerCoordinate(zeros(2), step, foil=with_correction_switched),
    parts=MOMENT_PARTS,
    readouts=(
        GRADIENT,
        MEAN,
        MEAN_SQUARE,
        EFFECTIVE_RATE,
        Term("bias", r"\sqrt{1 - \beta_2^t} / (1 - \beta_1^t)", "bias correction"),
    ),
    foil="correction switched",
)
