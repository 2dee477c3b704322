"""AdaMax."""

from numpy import maximum

from descent_lab.optimizers.arrays import Number, Vector
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term, effective_rate
from descent_lab.optimizers.methods.moments import FIRST_MOMENT, MEAN, RUNNING_MEAN, moment_parts
from descent_lab.optimizers.parameters import BETA1, BETA2, EPS, RATE
from descent_lab.optimizers.rules import Rule, Variables


def adamax(
    p: Vector,
    g: Vector,
    t: Number,
    m: Vector,
    u: Vector,
    lr: Number,
    beta1: Number,
    beta2: Number,
    eps: Number,
) -> Variables:
    m = beta1 * m + (1 - beta1) * g
    u = maximum(beta2 * u, abs(g) + eps)
    m_hat = m / (1 - beta1**t)
    rate = lr / u
    p = p - rate * m_hat
    return locals()


ADAMAX = Optimizer(
    name="adamax",
    title="AdaMax",
    family=Family.ADAM,
    summary="Adam with the largest recent gradient in place of the mean square.",
    equations=(
        FIRST_MOMENT,
        r"u \leftarrow \max(\beta_2 u, |g| + \epsilon)",
        r"p \leftarrow p - \eta \hat m / u",
    ),
    paper="Kingma and Ba (2015), Adam: a method for stochastic optimization, section 7.1",
    pytorch="The same as `Adamax`.",
    parameters=(RATE, BETA1, BETA2, EPS),
    rule=Rule(adamax, state=("m", "u")),
    parts=moment_parts(lambda step: step.rate),
    readouts=(GRADIENT, RUNNING_MEAN, MEAN, Term("u", "u", "largest gradient"), effective_rate()),
)
