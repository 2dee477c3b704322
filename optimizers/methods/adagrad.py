"""Adagrad."""

from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import (
    EPS,
    RATE,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (squares,) = state
    squares = squares + g * g
    rate = s.lr / sqrt(squares + s.eps)
    return p - rate * g, (squares,), lambda: {"gradient": -rate * g, "rate": rate, "G": squares}


ADAGRAD = Optimizer(
    name="adagrad",
    title="Adagrad",
    family=Family.ADAPTIVE,
    summary="Divides each axis by all the gradient it has seen, so its rates only shrink.",
    equations=(
        r"G \leftarrow G + g^2",
        r"p \leftarrow p \part1{- \frac{\eta}{\sqrt{G + \epsilon}} g}",
    ),
    paper="Duchi, Hazan and Singer (2011), Adaptive subgradient methods",
    pytorch="PyTorch adds ε outside the root; optax, like us, inside.",
    parameters=(RATE, EPS),
    rule=PerCoordinate(zeros(1), step),
    parts=(Term("gradient", r"-\eta_{\text{eff}} g", "rescaled gradient"),),
    readouts=(GRADIENT, Term("G", "G", "sum of squares"), EFFECTIVE_RATE),
    patience=32,
)
