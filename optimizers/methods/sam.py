"""Sharpness-aware minimization."""

from descent_lab.optimizers.algebra import norm
from descent_lab.optimizers.arrays import Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import RATE, Parameter
from descent_lab.optimizers.problem import Gradient
from descent_lab.optimizers.rules import Rule, Variables


def sam(p: Vector, g: Vector, grad: Gradient, lr: Number, rho: Number) -> Variables:
    worst = p + where(norm(g) == 0, 0.0, rho / norm(g)) * g
    g_worst = grad(worst)
    p = p - lr * g_worst
    return locals()


SAM = Optimizer(
    name="sam",
    title="SAM",
    family=Family.DESCENT,
    summary="Descends with the gradient of the worst point nearby, so sharp minima repel it.",
    equations=(
        r"\tilde g = \nabla f(p + \rho g / \|g\|)",
        r"p \leftarrow p \part1{- \eta g} \part2{- \eta (\tilde g - g)}",
    ),
    paper="Foret, Kleiner, Mobahi and Neyshabur (2021), Sharpness-aware minimization",
    pytorch="Not in PyTorch.",
    parameters=(
        RATE,
        Parameter("rho", r"\rho", 0.05, 0, 1e100, "How far uphill it looks.", "log", (1e-3, 3)),
    ),
    rule=Rule(sam),
    parts=(
        Term("gradient", r"-\eta g", "downhill step", lambda step: -step.lr * step.g),
        Term(
            "sharpness",
            r"-\eta (\tilde g - g)",
            "sharpness term",
            lambda step: -step.lr * (step.g_worst - step.g),
        ),
    ),
    readouts=(
        GRADIENT,
        Term("worst", r"p + \rho g / \|g\|", "point uphill"),
        Term("g_worst", r"\tilde g", "gradient there"),
    ),
    drawn={"measured_at": lambda step: step.worst},
)
