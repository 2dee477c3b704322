"""The Broyden-Fletcher-Goldfarb-Shanno update."""

from descent_lab.optimizers.engine.algebra import dot, outer, times
from descent_lab.optimizers.engine.rows import Matrix, Vector
from descent_lab.optimizers.engine.rules import Settings
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method


def update(estimate: Matrix, move: Vector, change: Vector, s: Settings) -> Matrix:
    rho, expected = 1 / dot(move, change), times(estimate, change)
    cross = outer(move, expected) + outer(expected, move)
    return estimate - rho * cross + rho * (1 + rho * dot(change, expected)) * outer(move, move)


BFGS = quasi_newton_method(
    update,
    name="bfgs",
    title="BFGS",
    summary="Learns the inverse Hessian as it goes, and soon mends a bad estimate.",
    equations=(
        r"G \leftarrow \left(I - \frac{s y^\top}{s^\top y}\right) G \left(I - \frac{y "
        r"s^\top}{s^\top y}\right) + \frac{s s^\top}{s^\top y}",
    ),
    paper="Broyden, Fletcher, Goldfarb and Shanno (1970); Nocedal and Wright (2006), Algorithm 6.1",
    pytorch="Not in PyTorch. SciPy's `BFGS` has the same update and other trial steps.",
)
