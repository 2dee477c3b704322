"""Lion."""

import numpy as np

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import RATE, memory_weight


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (m,) = state
    blend = s.beta1 * m + (1 - s.beta1) * g
    signed = s.lr * np.sign(blend)
    m = s.beta2 * m + (1 - s.beta2) * g
    return p - signed, (m,), lambda: {"sign": -signed, "c": blend, "m": m}


LION = Optimizer(
    name="lion",
    title="Lion",
    family=Family.ADAM,
    summary="Moves each axis by exactly its rate, the way its momentum points.",
    equations=(
        r"c = \beta_1 m + (1 - \beta_1) g",
        r"p \leftarrow p \part1{- \eta \, \text{sign}(c)}",
        r"m \leftarrow \beta_2 m + (1 - \beta_2) g",
    ),
    paper="Chen and others (2023), Symbolic discovery of optimization algorithms",
    pytorch="Not in PyTorch. The same as optax's `lion` without weight decay.",
    parameters=(
        RATE,
        memory_weight("beta1", r"\beta_1", 0.9, "The weight of the past in this step."),
        memory_weight("beta2", r"\beta_2", 0.99, "How long gradients are remembered."),
    ),
    rule=PerCoordinate(zeros(1), step),
    parts=(Term("sign", r"-\eta \, \text{sign}(c)", "signed step"),),
    readouts=(GRADIENT, Term("c", "c", "blend"), Term("m", "m", "mean gradient")),
)
