"""Saddle-free Newton."""

from descent_lab.optimizers.algebra import is_singular, spectrum, times, total
from descent_lab.optimizers.arrays import Matrix, Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.parameters import NEWTON_RATE, Parameter
from descent_lab.optimizers.rules import Rule, Variables


def saddle_free_newton(p: Vector, g: Vector, H: Matrix, lr: Number, damping: Number) -> Variables:
    curvatures, axes = spectrum(H)
    curvatures = abs(curvatures) + damping
    abs_H = total(curvatures[:, None, None] * (axes[:, :, None] * axes[:, None]))
    lengths = where(is_singular(abs_H), 0 * g, -lr * times(axes, g) / curvatures)
    moves = lengths[:, None] * axes
    p = p + total(moves)
    return locals()


SADDLE_FREE_NEWTON = Optimizer(
    name="saddle_free_newton",
    title="Saddle-free Newton",
    family=Family.NEWTON,
    summary="Newton with the size of each curvature but not its sign, so saddles repel it.",
    equations=(
        r"H = \lambda_1 u_1 u_1^\top + \lambda_2 u_2 u_2^\top",
        r"p \leftarrow p \part1{- \frac{\eta \, u_1^\top g}{|\lambda_1| + \delta} u_1} "
        r"\part2{- \frac{\eta \, u_2^\top g}{|\lambda_2| + \delta} u_2}",
    ),
    paper="Dauphin and others (2014), Identifying and attacking the saddle point problem",
    pytorch="Not in PyTorch.",
    parameters=(
        NEWTON_RATE,
        Parameter(
            "damping", r"\delta", 0.0, 0, 1e100, "Added to each curvature.", "log", (1e-6, 100)
        ),
    ),
    rule=Rule(saddle_free_newton),
    parts=(
        Term(
            "high_axis",
            r"\parallel u_1",
            "along the higher curvature",
            lambda step: step.moves[1:].sum(axis=0),
        ),
        Term("low_axis", r"\parallel u_2", "along the lower curvature", lambda step: step.moves[0]),
    ),
    readouts=(
        GRADIENT,
        Term("u1", "u_1", "axis of the higher", lambda step: step.axes[-1]),
        Term("u2", "u_2", "axis of the lower", lambda step: step.axes[0]),
    ),
    drawn={"model": lambda step: step.abs_H},
    patience=1,
    needs_hessian=True,
)
