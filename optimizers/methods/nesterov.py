"""Nesterov's accelerated gradient: momentum's step, with the gradient measured after the jump."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, zeros
from descent_lab.optimizers.methods import momentum
from descent_lab.optimizers.parameters import MOMENTUM, RATE


def look_ahead(p: Number, state: State, s: Settings) -> Number:
    (v,) = state
    return p - s.momentum * v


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
    rule=PerCoordinate(zeros(1), momentum.step, look_ahead, foil=momentum.step),
    parts=(
        Term("momentum", r"-\mu v", "the jump"),
        Term("gradient", r"-\eta g", "the correction"),
    ),
    readouts=(Term("g", "g", "gradient after the jump"),),
    foil="plain momentum",
    patience=32,
)
