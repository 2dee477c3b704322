"""Quasi-hyperbolic momentum."""

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import RATE, Parameter, memory_weight
from descent_lab.optimizers.rules import Rule, Variables


def qhm(p: Vector, g: Vector, m: Vector, lr: Number, beta: Number, nu: Number) -> Variables:
    m = beta * m + (1 - beta) * g
    p = p - lr * (nu * m + (1 - nu) * g)
    return locals()


QHM = Optimizer(
    name="qhm",
    title="QHM",
    family=Family.DESCENT,
    summary="A weighted mean of a momentum step and a plain gradient step.",
    equations=(
        r"m \leftarrow \beta m + (1 - \beta) g",
        r"p \leftarrow p \part1{- \eta \nu m} \part2{- \eta (1 - \nu) g}",
    ),
    paper="Ma and Yarats (2019), Quasi-hyperbolic momentum and Adam for deep learning",
    pytorch="Not in PyTorch.",
    parameters=(
        RATE,
        memory_weight("beta", r"\beta", 0.999, "How long gradients are remembered."),
        Parameter("nu", r"\nu", 0.7, 0, 1, "0 is gradient descent, 1 is momentum."),
    ),
    rule=Rule(qhm, state=("m",)),
    readouts=(GRADIENT, Term("m", "m", "running mean")),
    parts=(
        Term("momentum", r"-\eta \nu m", "mean gradient", lambda step: -step.lr * step.nu * step.m),
        Term(
            "gradient",
            r"-\eta (1 - \nu) g",
            "fresh gradient",
            lambda step: -step.lr * (1 - step.nu) * step.g,
        ),
    ),
)
