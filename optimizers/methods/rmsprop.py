"""RMSprop."""

from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import (
    EPS,
    RATE,
    RHO,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (mean_square,) = state
    mean_square = s.rho * mean_square + (1 - s.rho) * g * g
    rate = s.lr / sqrt(mean_square + s.eps)
    return (
        p - rate * g,
        (mean_square,),
        lambda: {"gradient": -rate * g, "rate": rate, "E": mean_square},
    )


RMSPROP = Optimizer(
    name="rmsprop",
    title="RMSprop",
    family=Family.ADAPTIVE,
    summary="Divides each axis by its recent gradient size, so it keeps moving, even at the end.",
    equations=(
        r"E \leftarrow \rho E + (1 - \rho) g^2",
        r"p \leftarrow p \part1{- \frac{\eta}{\sqrt{E + \epsilon}} g}",
    ),
    paper="Tieleman and Hinton (2012), Neural networks for machine learning, lecture 6.5",
    pytorch="PyTorch adds ε outside the root, and its ρ (`alpha`) is 0.99; optax is as here.",
    parameters=(RATE, RHO, EPS),
    rule=PerCoordinate(zeros(1), step),
    parts=(Term("gradient", r"-\eta_{\text{eff}} g", "rescaled gradient"),),
    readouts=(GRADIENT, Term("E", "E", "mean square"), EFFECTIVE_RATE),
)
