"""The Broyden-Fletcher-Goldfarb-Shanno update."""

from descent_lab.optimizers.algebra import dot, outer, times
from descent_lab.optimizers.arrays import Matrix, Vector
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method


def bfgs(G: Matrix, s: Vector, y: Vector) -> Matrix:
    rho, Gy = 1 / dot(s, y), times(G, y)
    return G - rho * (outer(s, Gy) + outer(Gy, s)) + rho * (1 + rho * dot(y, Gy)) * outer(s, s)


BFGS = quasi_newton_method(
    lambda G, s, y, settings: bfgs(G, s, y),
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
