"""The Davidon-Fletcher-Powell update."""

from descent_lab.optimizers.algebra import dot, outer, times
from descent_lab.optimizers.arrays import Matrix, Vector
from descent_lab.optimizers.engine.searching import TIGHT_CURVATURE
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method


def dfp(G: Matrix, s: Vector, y: Vector) -> Matrix:
    Gy = times(G, y)
    return G + outer(s, s) / dot(s, y) - outer(Gy, Gy) / dot(y, Gy)


DFP = quasi_newton_method(
    lambda G, s, y, settings: dfp(G, s, y),
    curvature=lambda settings: TIGHT_CURVATURE,
    name="dfp",
    title="DFP",
    summary="The first method to learn the inverse Hessian from how the gradient changes.",
    equations=(r"G \leftarrow G + \frac{s s^\top}{s^\top y} - \frac{G y y^\top G}{y^\top G y}",),
    paper="Davidon (1959); Fletcher and Powell (1963); Nocedal and Wright (2006), equation 6.15",
    pytorch="Not in PyTorch.",
)
