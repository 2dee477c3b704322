"""Newton's method, unguarded on purpose."""

from descent_lab.optimizers.arrays import Matrix, Number, Vector
from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.parameters import NEWTON_RATE
from descent_lab.optimizers.rules import Rule, Variables


def newton(p: Vector, g: Vector, H: Matrix, oracle: Oracle, lr: Number) -> Variables:
    d = -lr * oracle.solve(p, H, g)
    p = p + d
    return locals()


NEWTON = Optimizer(
    name="newton",
    title="Newton",
    family=Family.NEWTON,
    summary=(
        "Jumps to where the local quadratic is level, be that a minimum, a saddle or a maximum."
    ),
    equations=(r"p \leftarrow p \part1{- \eta H^{-1} g}",),
    paper="Nocedal and Wright (2006), Numerical Optimization, section 3.3",
    pytorch="Not in PyTorch.",
    parameters=(NEWTON_RATE,),
    rule=Rule(newton),
    parts=(Term("newton", r"-\eta H^{-1} g", "Newton step", lambda step: step.d),),
    drawn={"model": lambda step: step.H},
    patience=1,
    needs_hessian=True,
)
