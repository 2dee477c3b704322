"""Saddle-free Newton."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import dot, is_singular, outer, spectrum
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector, pick
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step, stateless
from descent_lab.optimizers.parameters import NEWTON_RATE, Parameter


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    g = oracle.gradient(p)
    low, high, low_axis, high_axis = spectrum(oracle.hessian(p))
    low, high = abs(low) + s.damping, abs(high) + s.damping
    model = low * outer(low_axis, low_axis) + high * outer(high_axis, high_axis)
    singular = is_singular(model)
    along_low = pick(singular, 0.0, -s.lr * dot(g, low_axis) / low) * low_axis
    along_high = pick(singular, 0.0, -s.lr * dot(g, high_axis) / high) * high_axis
    return (
        p + (along_high + along_low),
        state,
        lambda: {"high_axis": along_high, "low_axis": along_low, "g": g, "model": model},
    )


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
    rule=Joint(stateless, step),
    parts=(
        Term("high_axis", r"\parallel u_1", "along the higher curvature"),
        Term("low_axis", r"\parallel u_2", "along the lower curvature"),
    ),
    patience=1,
    needs_hessian=True,
)
