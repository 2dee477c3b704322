"""Sharpness-aware minimization."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import norm
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector, pick
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step, stateless
from descent_lab.optimizers.parameters import RATE, Parameter


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    g = oracle.gradient(p)
    worst = p + pick(norm(g) == 0, 0.0, s.rho / norm(g)) * g
    g_worst = oracle.gradient(worst)
    return (
        p - s.lr * g_worst,
        state,
        lambda: {
            "gradient": -s.lr * g,
            "sharpness": -s.lr * (g_worst - g),
            "g": g,
            "measured_at": worst,
        },
    )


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
    rule=Joint(stateless, step),
    parts=(
        Term("gradient", r"-\eta g", "downhill step"),
        Term("sharpness", r"-\eta (\tilde g - g)", "sharpness term"),
    ),
)
