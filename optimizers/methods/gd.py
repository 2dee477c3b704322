"""Gradient descent."""

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.parameters import RATE
from descent_lab.optimizers.rules import Rule, Variables


def gd(p: Vector, g: Vector, lr: Number) -> Variables:
    p = p - lr * g
    return locals()


GD = Optimizer(
    name="gd",
    title="Gradient descent",
    family=Family.DESCENT,
    summary="Steps straight downhill, further where it is steeper.",
    equations=(r"p \leftarrow p \part1{- \eta g}",),
    paper="Cauchy (1847), Méthode générale pour la résolution des systèmes d'équations simultanées",
    pytorch="The same as `SGD`.",
    parameters=(RATE,),
    rule=Rule(gd),
    parts=(Term("gradient", r"-\eta g", "downhill step", lambda step: -step.lr * step.g),),
    patience=32,
)
