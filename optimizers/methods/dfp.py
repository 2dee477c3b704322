"""The Davidon-Fletcher-Powell update."""

from descent_lab.optimizers.engine.algebra import dot, outer, times
from descent_lab.optimizers.engine.rows import Matrix, Vector
from descent_lab.optimizers.engine.rules import Settings
from descent_lab.optimizers.engine.searching import TIGHT_CURVATURE
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method


def update(estimate: Matrix, move: Vector, change: Vector, s: Settings) -> Matrix:
    expected = times(estimate, change)
    return (
        estimate
        + outer(move, move) / dot(move, change)
        - outer(expected, expected) / dot(change, expected)
    )


DFP = quasi_newton_method(
    update,
    curvature=lambda s: TIGHT_CURVATURE,
    name="dfp",
    title="DFP",
    summary="The first method to learn the inverse Hessian from how the gradient changes.",
    equations=(r"G \leftarrow G + \frac{s s^\top}{s^\top y} - \frac{G y y^\top G}{y^\top G y}",),
    paper="Davidon (1959); Fletcher and Powell (1963); Nocedal and Wright (2006), equation 6.15",
    pytorch="Not in PyTorch.",
)
