"""Schedule-free gradient descent. The path is the running mean, the paper's x."""

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step
from descent_lab.optimizers.parameters import RATE, memory_weight


def init(p: Number, s: Settings) -> State:
    return (p,)


def look_ahead(p: Number, state: State, s: Settings) -> Number:
    (z,) = state
    return p + (1 - s.beta) * (z - p)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    (z,) = state
    weight = 1 / (t + 1)
    pull, fresh = weight * (z - p), s.lr * g
    return (
        p + (pull - weight * fresh),
        (z - fresh,),
        lambda: {"averaging": pull, "gradient": -weight * fresh, "z": z},
    )


SCHEDULE_FREE = Optimizer(
    name="schedule_free",
    title="Schedule-free",
    family=Family.DESCENT,
    summary="Follows the running mean of a fast descent, in place of a decaying rate.",
    equations=(
        r"g = \nabla f(\beta p + (1 - \beta) z)",
        r"p \leftarrow p + \part1{\frac{z - p}{t + 1}} \part2{- \frac{\eta g}{t + 1}}",
        r"z \leftarrow z - \eta g, \quad z = p \text{ at first}",
    ),
    paper="Defazio, Yang, Mehta, Mishchenko, Khaled and Cutkosky (2024), The road less scheduled",
    pytorch=(
        "Not in PyTorch. The authors' package leaves the start out of the mean; the paper does not."
    ),
    parameters=(
        RATE,
        memory_weight("beta", r"\beta", 0.9, "How near the mean the gradient is taken."),
    ),
    rule=PerCoordinate(init, step, look_ahead),
    parts=(
        Term("averaging", r"(z - p) / (t + 1)", "pull towards z"),
        Term("gradient", r"-\eta g / (t + 1)", "fresh gradient"),
    ),
    readouts=(GRADIENT, Term("z", "z", "fast point")),
)
