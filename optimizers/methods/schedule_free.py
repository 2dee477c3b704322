"""Schedule-free gradient descent. The path is the running mean, the paper's x."""

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import RATE, memory_weight
from descent_lab.optimizers.problem import Gradient
from descent_lab.optimizers.rules import Rule, Variables


def start(p: Vector) -> Variables:
    return {"z": p}


def schedule_free(
    p: Vector, grad: Gradient, t: Number, z: Vector, lr: Number, beta: Number
) -> Variables:
    y = p + (1 - beta) * (z - p)
    g = grad(y)
    z = z - lr * g
    c = 1 / (t + 1)
    p = p + c * (z - p)
    return locals()


SCHEDULE_FREE = Optimizer(
    name="schedule_free",
    title="Schedule-free",
    family=Family.DESCENT,
    summary="Follows the running mean of a fast descent, in place of a decaying rate.",
    equations=(
        r"g = \nabla f(\beta p + (1 - \beta) z)",
        r"p \leftarrow p + \part1{\frac{z - p}{t + 1}} \part2{- \frac{\eta g}{t + 1}}",
        r"z \leftarrow z - \eta g, \quad z = p \text{ at first}",
    ),
    paper="Defazio, Yang, Mehta, Mishchenko, Khaled and Cutkosky (2024), The road less scheduled",
    pytorch=(
        "Not in PyTorch. The authors' package leaves the start out of the mean; the paper does not."
    ),
    parameters=(
        RATE,
        memory_weight("beta", r"\beta", 0.9, "How near the mean the gradient is taken."),
    ),
    rule=Rule(schedule_free, state=("z",), start=(start,)),
    parts=(
        Term(
            "averaging",
            r"(z - p) / (t + 1)",
            "pull towards z",
            lambda step: step.c * (step.old.z - step.old.p),
        ),
        Term(
            "gradient",
            r"-\eta g / (t + 1)",
            "fresh gradient",
            lambda step: -step.c * step.lr * step.g,
        ),
    ),
    readouts=(
        Term("z", "z", "fast point", lambda step: step.old.z),
        Term("y", r"\beta p + (1 - \beta) z", "where g is taken"),
        GRADIENT,
    ),
    drawn={"measured_at": lambda step: step.y},
)
