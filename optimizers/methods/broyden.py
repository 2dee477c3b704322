"""The Broyden class: every blend of DFP and BFGS."""

from descent_lab.optimizers.arrays import Matrix, Number, Vector
from descent_lab.optimizers.engine.searching import LOOSE_CURVATURE, TIGHT_CURVATURE
from descent_lab.optimizers.methods.bfgs import bfgs
from descent_lab.optimizers.methods.dfp import dfp
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Variables


def broyden(G: Matrix, s: Vector, y: Vector, settings: Variables) -> Matrix:
    w: Number = settings["dfp_weight"]
    return w * dfp(G, s, y) + (1 - w) * bfgs(G, s, y)


def curvature(settings: Variables) -> Number:
    """Each end searches as its own method does, so that it takes the very same path."""
    w: Number = settings["dfp_weight"]
    return w * TIGHT_CURVATURE + (1 - w) * LOOSE_CURVATURE


BROYDEN = quasi_newton_method(
    broyden,
    curvature=curvature,
    name="broyden",
    title="Broyden class",
    summary="A blend of DFP and BFGS. With exact searches, every blend takes the same path.",
    equations=(r"G \leftarrow w \, G_{\text{DFP}} + (1 - w) \, G_{\text{BFGS}}",),
    paper=(
        "Broyden (1967); Nocedal and Wright (2006), Numerical Optimization, section 6.3. The "
        "usual φ also runs from BFGS at 0 to DFP at 1, but blends the Hessian estimates, not their "
        "inverses: it equals w only at the ends. Texts that blend the inverses often count the "
        "other way, by 1 − w"
    ),
    pytorch="Not in PyTorch.",
    parameters=(Parameter("dfp_weight", "w", 0.5, 0, 1, "0 is BFGS, 1 is DFP."),),
)
