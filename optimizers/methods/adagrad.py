"""Adagrad."""

from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.parameters import EPS, RATE
from descent_lab.optimizers.rules import Rule, Variables


def adagrad(p: Vector, g: Vector, G: Vector, lr: Number, eps: Number) -> Variables:
    G = G + g**2
    rate = lr / sqrt(G + eps)
    p = p - rate * g
    return locals()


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
    rule=Rule(adagrad, state=("G",)),
    parts=(
        Term(
            "gradient",
            r"-\eta_{\text{eff}} g",
            "rescaled gradient",
            lambda step: -step.rate * step.g,
        ),
    ),
    readouts=(GRADIENT, Term("G", "G", "sum of squares"), effective_rate()),
    patience=32,
)
