"""Gradient descent with momentum: the heavy ball."""

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import MOMENTUM, RATE
from descent_lab.optimizers.rules import Rule, Variables

VELOCITY = Term("v", "v", "new velocity")


def heavy_ball(p: Vector, g: Vector, v: Vector, lr: Number, momentum: Number) -> Variables:
    v = momentum * v + lr * g
    p = p - v
    return locals()


HEAVY_BALL = Optimizer(
    name="momentum",
    title="Momentum",
    family=Family.DESCENT,
    summary="Keeps most of its velocity, so zigzags cancel and steady slopes add up.",
    equations=(r"v \leftarrow \part1{\mu v} + \part2{\eta g}", r"p \leftarrow p - v"),
    paper="Polyak (1964), Some methods of speeding up the convergence of iteration methods",
    pytorch="`SGD` keeps the rate outside the velocity: the same path at a constant rate.",
    parameters=(RATE, MOMENTUM),
    rule=Rule(heavy_ball, state=("v",)),
    parts=(
        Term("momentum", r"-\mu v", "carried velocity", lambda step: -step.momentum * step.old.v),
        Term("gradient", r"-\eta g", "fresh gradient", lambda step: -step.lr * step.g),
    ),
    readouts=(GRADIENT, VELOCITY),
    patience=32,
)
