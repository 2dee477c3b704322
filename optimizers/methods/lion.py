"""Lion."""

from numpy import sign

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import RATE, memory_weight
from descent_lab.optimizers.rules import Rule, Variables


def lion(p: Vector, g: Vector, m: Vector, lr: Number, beta1: Number, beta2: Number) -> Variables:
    c = beta1 * m + (1 - beta1) * g
    p = p - lr * sign(c)
    m = beta2 * m + (1 - beta2) * g
    return locals()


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
    rule=Rule(lion, state=("m",)),
    parts=(
        Term(
            "sign", r"-\eta \, \text{sign}(c)", "signed step", lambda step: -step.lr * sign(step.c)
        ),
    ),
    readouts=(GRADIENT, Term("c", "c", "blend"), Term("m", "m", "mean gradient")),
)
