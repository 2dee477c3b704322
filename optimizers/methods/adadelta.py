"""Adadelta."""

from dataclasses import replace

from numpy import sqrt

from descent_lab.optimizers.declaration import EFFECTIVE_RATE, GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.rows import Number
from descent_lab.optimizers.engine.rules import PerCoordinate, Settings, State, Step, zeros
from descent_lab.optimizers.parameters import (
    RHO,
    epsilon,
    rate,
)


def step(p: Number, g: Number, state: State, t: int, s: Settings) -> Step:
    mean_square, mean_square_step = state
    mean_square = s.rho * mean_square + (1 - s.rho) * g * g
    ratio = sqrt(mean_square_step + s.eps) / sqrt(mean_square + s.eps)
    d = ratio * g
    mean_square_step = s.rho * mean_square_step + (1 - s.rho) * d * d
    return (
        p - s.lr * d,
        (mean_square, mean_square_step),
        lambda: {
            "gradient": -s.lr * d,
            "rate": s.lr * ratio,
            "E": mean_square,
            "D": mean_square_step,
        },
    )


ADADELTA = Optimizer(
    name="adadelta",
    title="Adadelta",
    family=Family.ADAPTIVE,
    summary="Scales each axis by its recent steps over its recent gradients.",
    equations=(
        r"E \leftarrow \rho E + (1 - \rho) g^2",
        r"d = g \sqrt{D + \epsilon} / \sqrt{E + \epsilon}",
        r"D \leftarrow \rho D + (1 - \rho) d^2",
        r"p \leftarrow p \part1{- \eta d}",
    ),
    paper="Zeiler (2012), ADADELTA: an adaptive learning rate method",
    pytorch="The same as `Adadelta`.",
    parameters=(
        replace(rate("Scales every step; 1 in the paper."), slider=(0.01, 1000)),
        RHO,
        epsilon(1e-6, "Sets the size of the first steps."),
    ),
    rule=PerCoordinate(zeros(2), step),
    parts=(Term("gradient", r"-\eta d", "rescaled gradient"),),
    readouts=(
        GRADIENT,
        Term("E", "E", "mean square"),
        Term("D", "D", "mean square step"),
        EFFECTIVE_RATE,
    ),
)
