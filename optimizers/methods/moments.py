"""What the cards and the inspector say of Adam and of its kin alike."""

import numpy as np

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import Reading, Step, Term

FIRST_MOMENT = (
    r"m \leftarrow \part1{\beta_1 m} + \part2{(1 - \beta_1) g}, \quad \hat m = m / (1 - \beta_1^t)"
)
SECOND_MOMENT = r"v \leftarrow \beta_2 v + (1 - \beta_2) g^2, \quad \hat v = v / (1 - \beta_2^t)"
RUNNING_MEAN = Term("running_m", "m", "running mean", lambda step: step.m)
RUNNING_SQUARE = Term("running_v", "v", "running square", lambda step: step.v)
MEAN = Term("m", r"\hat m", "mean gradient", lambda step: step.m_hat)
MEAN_SQUARE = Term("v", r"\hat v", "mean square", lambda step: step.v_hat)


def adam_rate(step: Step) -> Vector:
    return np.asarray(step.lr / (np.sqrt(step.v_hat) + step.eps))


def share_seen(step: Step, beta: Number) -> Number:
    """What the bias correction divides by."""
    return 1 - beta**step.t if step.settings.get("bias_correction", True) else np.ones(())


def moment_parts(rate: Reading) -> tuple[Term, Term]:
    """Splits a step of -rate m̂ into what m remembered and what it has just learnt."""

    def part(term: Reading) -> Reading:
        return lambda step: -rate(step) * (term(step) / share_seen(step, step.beta1))

    remembered = part(lambda step: step.beta1 * step.old.m)
    fresh = part(lambda step: (1 - step.beta1) * step.g)
    return (
        Term("momentum", r"\propto -\beta_1 m", "remembered gradients", remembered),
        Term("gradient", r"\propto -(1 - \beta_1) g", "fresh gradient", fresh),
    )
