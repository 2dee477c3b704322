"""What theory says of momentum on a quadratic whose curvatures run from `low` to `high`.

After Polyak (1964), and Lessard, Recht and Packard (2016), Analysis and design of optimization
algorithms via integral quadratic constraints, Proposition 1.
"""

from typing import Any

import numpy as np

from descent_lab.optimizers.engine.algebra import spectrum
from descent_lab.optimizers.engine.oracle import hessian_at
from descent_lab.surfaces.surface import Surface


@np.errstate(all="ignore")
def constant_curvatures(surface: Surface) -> tuple[float, float] | None:
    """The Hessian's eigenvalues, if the surface is a smooth quadratic."""
    hessians = hessian_at(
        surface, np.array(surface.view.grown(0.93, 0.87).cells(6, 6)).reshape(2, -1)
    )
    if not (surface.is_smooth and np.ptp(hessians, axis=-1).max() <= 1e-12 * abs(hessians).max()):
        return None
    axes = spectrum(hessians[..., 0])
    return float(axes.low), float(axes.high)


def largest_stable_rate(method: str, momentum: Any, high: float) -> Any:
    return 2 * (1 + momentum) / high / (1 + 2 * momentum if method == "nesterov" else 1)


def best_rate_and_momentum(method: str, low: float, high: float) -> tuple[float, float]:
    if method == "nesterov":
        root = np.sqrt(3 * high / low + 1)
        return 4 / (3 * high + low), float((root - 2) / (root + 2))
    root = np.sqrt(high / low)
    return float(4 / (np.sqrt(high) + np.sqrt(low)) ** 2), float(((root - 1) / (root + 1)) ** 2)
