"""AdamW."""

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.methods.adam import ADAM, adam
from descent_lab.optimizers.methods.moments import FIRST_MOMENT, SECOND_MOMENT
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Rule, Variables


def decay(p: Vector, lr: Number, weight_decay: Number) -> Variables:
    pull = lr * weight_decay * p
    p = p - pull
    return locals()


ADAMW = Optimizer(
    name="adamw",
    title="AdamW",
    family=Family.ADAM,
    summary="Adam, plus a pull towards the origin that the adaptive rates do not scale.",
    equations=(
        FIRST_MOMENT,
        SECOND_MOMENT,
        r"p \leftarrow p \part3{- \eta \lambda p} - \eta \hat m / (\sqrt{\hat v} + \epsilon)",
    ),
    paper="Loshchilov and Hutter (2019), Decoupled weight decay regularization",
    pytorch="The same as `AdamW`.",
    parameters=(
        *ADAM.parameters,
        Parameter(
            "weight_decay", r"\lambda", 0.01, 0, 1e6, "The pull to the origin.", "log", (1e-4, 1)
        ),
    ),
    rule=Rule(decay, adam, state=("m", "v")),
    parts=(*ADAM.parts, Term("decay", r"-\eta \lambda p", "weight decay", lambda step: -step.pull)),
    readouts=ADAM.readouts,
)
