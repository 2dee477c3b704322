"""Nesterov's accelerated gradient: momentum's step, with the gradient measured after the jump."""

import numpy as np

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import Family, Optimizer, Step, Term
from descent_lab.optimizers.methods.momentum import VELOCITY, heavy_ball
from descent_lab.optimizers.parameters import MOMENTUM, RATE
from descent_lab.optimizers.problem import Gradient
from descent_lab.optimizers.rules import Rule, Variables


def nesterov(p: Vector, grad: Gradient, v: Vector, lr: Number, momentum: Number) -> Variables:
    ahead = p - momentum * v
    g = grad(ahead)
    v = momentum * v + lr * g
    p = p - v
    return locals()


def plain_momentum(step: Step) -> Vector:
    p, v = step.old.p, step.old.v
    return -np.asarray(heavy_ball(p, step.grad(p), v, step.lr, step.momentum)["v"])


NESTEROV = Optimizer(
    name="nesterov",
    title="Nesterov",
    family=Family.DESCENT,
    summary="Jumps with its velocity first, then corrects with the gradient found there.",
    equations=(
        r"v \leftarrow \part1{\mu v} + \part2{\eta \nabla f(p - \mu v)}",
        r"p \leftarrow p - v",
    ),
    paper="Nesterov (1983), in the form of Sutskever, Martens, Dahl and Hinton (2013)",
    pytorch="The iterate of `SGD(nesterov=True)` is our look-ahead point.",
    parameters=(RATE, MOMENTUM),
    rule=Rule(nesterov, state=("v",)),
    parts=(
        Term("momentum", r"-\mu v", "the jump", lambda step: -step.momentum * step.old.v),
        Term("gradient", r"-\eta g", "the correction", lambda step: -step.lr * step.g),
    ),
    readouts=(
        Term("ahead", r"p - \mu v", "look-ahead point"),
        Term("g", "g", "gradient after the jump"),
        VELOCITY,
    ),
    drawn={"measured_at": lambda step: step.ahead, "alternative": plain_momentum},
    alternative="plain momentum",
    patience=32,
)
