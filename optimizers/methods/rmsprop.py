"""RMSprop."""

from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.parameters import EPS, RATE, RHO
from descent_lab.optimizers.rules import Rule, Variables


def rmsprop(p: Vector, g: Vector, E: Vector, lr: Number, rho: Number, eps: Number) -> Variables:
    E = rho * E + (1 - rho) * g**2
    rate = lr / sqrt(E + eps)
    p = p - rate * g
    return locals()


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
    rule=Rule(rmsprop, state=("E",)),
    parts=(
        Term(
            "gradient",
            r"-\eta_{\text{eff}} g",
            "rescaled gradient",
            lambda step: -step.rate * step.g,
        ),
    ),
    readouts=(GRADIENT, Term("E", "E", "mean square"), effective_rate()),
)
