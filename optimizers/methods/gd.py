"""Gradient descent."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import RATE


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    downhill = s.lr * g
    return p - downhill, state, lambda: {"gradient": -downhill}


GD = Optimizer(
    name="gd",
    title="Gradient descent",
    family=Family.DESCENT,
    summary="Steps straight downhill, further where it is steeper.",
    equations=(r"p \leftarrow p \part1{- \eta g}",),
    paper="Cauchy (1847), Méthode générale pour la résolution des systèmes d'équations simultanées",
    pytorch="The same as `SGD`.",
    parameters=(RATE,),
    rule=PerCoordinate(zeros(0), step),
    parts=(Term("gradient", r"-\eta g", "downhill step"),),
    patience=32,
)
