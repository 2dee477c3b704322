"""Newton's method, unguarded on purpose."""

from descent_lab.optimizers.declaration import Family, Optimizer, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step, stateless
from descent_lab.optimizers.parameters import NEWTON_RATE


def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
    g, hessian = oracle.gradient(p), oracle.hessian(p)
    move = -s.lr * oracle.solve(p, hessian, g)
    return p + move, state, lambda: {"newton": move, "g": g, "model": hessian}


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
    rule=Joint(stateless, step),
    parts=(Term("newton", r"-\eta H^{-1} g", "Newton step"),),
    patience=1,
    needs_hessian=True,
)
