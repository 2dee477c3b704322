"""AdamW."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.methods import adam
from descent_lab.optimizers.parameters import Parameter


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    decay = s.lr * s.weight_decay * p
    p, state, explain_adam = adam.step(p - decay, g, state, t, s)
    return p, state, lambda: explain_adam() | {"decay": -decay}


ADAMW = Optimizer(
    name="adamw",
    title="AdamW",
    family=Family.ADAM,
    summary="Adam, plus a pull towards the origin that the adaptive rates do not scale.",
    equations=(
        adam.FIRST_MOMENT,
        adam.SECOND_MOMENT,
        r"p \leftarrow p \part3{- \eta \lambda p} - \eta \hat m / (\sqrt{\hat v} + \epsilon)",
    ),
    paper="Loshchilov and Hutter (2019), Decoupled weight decay regularization",
    pytorch="The same as `AdamW`.",
    parameters=(
        *adam.ADAM.parameters,
        Parameter(
            "weight_decay", r"\lambda", 0.01, 0, 1e6, "The pull to the origin.", "log", (1e-4, 1)
        ),
    ),
    rule=PerCoordinate(zeros(2), step),
    parts=(*adam.MOMENT_PARTS, Term("decay", r"-\eta \lambda p", "weight decay")),
    readouts=adam.ADAM.readouts,
)
