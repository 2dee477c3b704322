"""Quasi-hyperbolic momentum."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import RATE, Parameter, memory_weight


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (m,) = state
    m = s.beta * m + (1 - s.beta) * g
    averaged, plain = s.lr * s.nu * m, s.lr * (1 - s.nu) * g
    return p - (averaged + plain), (m,), lambda: {"momentum": -averaged, "gradient": -plain}


QHM = Optimizer(
    name="qhm",
    title="QHM",
    family=Family.DESCENT,
    summary="A weighted mean of a momentum step and a plain gradient step.",
    equations=(
        r"m \leftarrow \beta m + (1 - \beta) g",
        r"p \leftarrow p \part1{- \eta \nu m} \part2{- \eta (1 - \nu) g}",
    ),
    paper="Ma and Yarats (2019), Quasi-hyperbolic momentum and Adam for deep learning",
    pytorch="Not in PyTorch.",
    parameters=(
        RATE,
        memory_weight("beta", r"\beta", 0.999, "How long gradients are remembered."),
        Parameter("nu", r"\nu", 0.7, 0, 1, "0 is gradient descent, 1 is momentum."),
    ),
    rule=PerCoordinate(zeros(1), step),
    parts=(
        Term("momentum", r"-\eta \nu m", "mean gradient"),
        Term("gradient", r"-\eta (1 - \nu) g", "fresh gradient"),
    ),
)
