"""iRprop−, the Rprop that rests an axis for one step after its gradient changes sign."""

from numpy import maximum, minimum, sign

from descent_lab.optimizers.arrays import Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import Parameter, rate
from descent_lab.optimizers.rules import Rule, Variables


def start(lr: Number) -> Variables:
    return {"size": lr}


def rprop(
    p: Vector,
    g: Vector,
    size: Vector,
    last_sign: Vector,
    eta_minus: Number,
    eta_plus: Number,
    min_step: Number,
    max_step: Number,
) -> Variables:
    agreement = sign(g) * last_sign
    size = size * where(agreement > 0, eta_plus, where(agreement < 0, eta_minus, 1.0))
    size = minimum(maximum(size, min_step), max_step)
    last_sign = where(agreement < 0, 0.0, sign(g))
    p = p - size * last_sign
    return locals()


RPROP = Optimizer(
    name="rprop",
    title="Rprop",
    family=Family.ADAPTIVE,
    summary="Uses only the gradient's sign: steps grow while it holds and shrink when it flips.",
    equations=(
        r"\Delta = \eta \text{ at first}",
        r"\Delta \leftarrow \eta^+ \Delta \text{ if the sign held}, \; "
        r"\eta^- \Delta \text{ if it flipped}",
        r"p \leftarrow p \part1{- \Delta \, \text{sign}(g)} \text{ unless it flipped}",
    ),
    paper=(
        "Igel and Hüsken (2000), Improving the Rprop learning algorithm, where it is iRprop−. The "
        "original of Riedmiller and Braun (1993) also takes back the step before a flip"
    ),
    pytorch="The same as `Rprop`.",
    parameters=(
        rate("The size of the first step."),
        Parameter("eta_minus", r"\eta^-", 0.5, 0.01, 0.99, "Shrinks the step after a flip."),
        Parameter("eta_plus", r"\eta^+", 1.2, 1.01, 3, "Grows the step while the sign holds."),
        Parameter(
            "min_step",
            r"\Delta_{\min}",
            1e-6,
            1e-100,
            1e100,
            "The least step.",
            "log",
            (1e-12, 1),
            is_guard=True,
        ),
        Parameter(
            "max_step",
            r"\Delta_{\max}",
            50.0,
            1e-100,
            1e100,
            "The largest step.",
            "log",
            (0.01, 100),
            is_guard=True,
        ),
    ),
    rule=Rule(rprop, state=("size", "last_sign"), start=(start,)),
    parts=(
        Term(
            "sign",
            r"-\Delta \, \text{sign}(g)",
            "signed step",
            lambda step: -step.size * step.last_sign,
        ),
    ),
    readouts=(GRADIENT, Term("rate", r"\Delta", "step size", lambda step: step.size)),
    rate_can_vary=False,
)
