"""Adadelta."""

from dataclasses import replace

from numpy import sqrt

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.parameters import RHO, epsilon, rate
from descent_lab.optimizers.rules import Rule, Variables


def adadelta(
    p: Vector, g: Vector, E: Vector, D: Vector, lr: Number, rho: Number, eps: Number
) -> Variables:
    E = rho * E + (1 - rho) * g**2
    ratio = sqrt(D + eps) / sqrt(E + eps)
    d = ratio * g
    D = rho * D + (1 - rho) * d**2
    p = p - lr * d
    return locals()


ADADELTA = Optimizer(
    name="adadelta",
    title="Adadelta",
    family=Family.ADAPTIVE,
    summary="Scales each axis by its recent steps over its recent gradients.",
    equations=(
        r"E \leftarrow \rho E + (1 - \rho) g^2",
        r"d = g \sqrt{D + \epsilon} / \sqrt{E + \epsilon}",
        r"D \leftarrow \rho D + (1 - \rho) d^2",
        r"p \leftarrow p \part1{- \eta d}",
    ),
    paper="Zeiler (2012), ADADELTA: an adaptive learning rate method",
    pytorch="The same as `Adadelta`.",
    parameters=(
        replace(rate("Scales every step; 1 in the paper."), slider=(0.01, 1000)),
        RHO,
        epsilon(1e-6, "Sets the size of the first steps.", is_guard=False),
    ),
    rule=Rule(adadelta, state=("E", "D")),
    parts=(Term("gradient", r"-\eta d", "rescaled gradient", lambda step: -step.lr * step.d),),
    readouts=(
        GRADIENT,
        Term("E", "E", "mean square"),
        Term("d", "d", "step before the rate"),
        Term("D", "D", "mean square step"),
        effective_rate(lambda step: step.lr * step.ratio),
    ),
)
