"""Gradient descent with momentum: the heavy ball."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import MOMENTUM, RATE


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (v,) = state
    carried, fresh = s.momentum * v, s.lr * g
    v = carried + fresh
    return p - v, (v,), lambda: {"momentum": -carried, "gradient": -fresh}


HEAVY_BALL = Optimizer(
    name="momentum",
    title="Momentum",
    family=Family.DESCENT,
    summary="Keeps most of its velocity, so zigzags cancel and steady slopes add up.",
    equations=(r"v \leftarrow \part1{\mu v} + \part2{\eta g}", r"p \leftarrow p - v"),
    paper="Polyak (1964), Some methods of speeding up the convergence of iteration methods",
    pytorch="`SGD` keeps the rate outside the velocity: the same path at a constant rate.",
    parameters=(RATE, MOMENTUM),
    rule=PerCoordinate(zeros(1), step),
    parts=(
        Term("momentum", r"-\mu v", "carried velocity"),
        Term("gradient", r"-\eta g", "fresh gradient"),
    ),
    patience=32,
)
