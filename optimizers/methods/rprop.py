"""iRprop−, the Rprop that rests an axis for one step after its gradient changes sign."""

import numpy as np

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number, pick
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step
from descent_lab.optimizers.parameters import Parameter, rate


def init(p: Number, s: Settings) -> State:
    return s.lr, 0.0


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    size, last_sign = state
    sign = np.sign(g)
    agreement = sign * last_sign
    size = size * pick(agreement > 0, s.eta_plus, pick(agreement < 0, s.eta_minus, 1.0))
    size = np.minimum(np.maximum(size, s.min_step), s.max_step)
    sign = pick(agreement < 0, 0.0, sign)
    return p - size * sign, (size, sign), lambda: {"sign": -size * sign, "rate": size}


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
            "min_step", r"\Delta_{\min}", 1e-6, 1e-100, 1e100, "The least step.", "log", (1e-12, 1)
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
        ),
    ),
    rule=PerCoordinate(init, step),
    parts=(Term("sign", r"-\Delta \, \text{sign}(g)", "signed step"),),
    readouts=(GRADIENT, Term("rate", r"\Delta", "step size")),
    rate_can_vary=False,
)
