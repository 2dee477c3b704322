"""The Broyden class: every blend of DFP and BFGS."""

from descent_lab.optimizers.engine.rows import Matrix, Number, Vector
from descent_lab.optimizers.engine.rules import Settings
from descent_lab.optimizers.engine.searching import LOOSE_CURVATURE, TIGHT_CURVATURE
from descent_lab.optimizers.methods import bfgs, dfp
from descent_lab.optimizers.methods.quasi_newton import quasi_newton_method
from descent_lab.optimizers.parameters import Parameter


def update(estimate: Matrix, move: Vector, change: Vector, s: Settings) -> Matrix:
    by_dfp, by_bfgs = dfp.update(estimate, move, change, s), bfgs.update(estimate, move, change, s)
    return s.dfp_weight * by_dfp + (1 - s.dfp_weight) * by_bfgs


def curvature(s: Settings) -> Number:
    """Each end searches as its own method does, so that it takes the very same path."""
    return s.dfp_weight * TIGHT_CURVATURE + (1 - s.dfp_weight) * LOOSE_CURVATURE


BROYDEN = quasi_newton_method(
    update,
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
