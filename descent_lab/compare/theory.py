"""What theory says of momentum on a quadratic whose curvatures run from `low` to `high`.

After Polyak (1964), and Lessard, Recht and Packard (2016), Analysis and design of optimization
algorithms via integral quadratic constraints, Proposition 1.
"""

from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.surface import Surface


class PrincipalAxes(NamedTuple):
    low: float
    high: float
    low_axis: Floats
    high_axis: Floats


def principal_axes(surface: Surface, x: float, y: float) -> PrincipalAxes:
    """The Hessian's eigenvalues and unit eigenvectors."""
    xx, xy, yy = surface.hessian(np.float64(x), np.float64(y))
    (low, high), vectors = np.linalg.eigh([[xx, xy], [xy, yy]])
    # LAPACK leaves the signs open, and they choose the side of a ridge that runs start on.
    high_axis = vectors[:, 1] * np.sign(max(vectors[:, 1], key=abs))
    return PrincipalAxes(
        float(low), float(high), np.array([-high_axis[1], high_axis[0]]), high_axis
    )


@np.errstate(all="ignore")
def constant_curvatures(surface: Surface) -> tuple[float, float] | None:
    """The Hessian's eigenvalues, if the surface is a smooth quadratic."""
    x, y = (axis.ravel() for axis in surface.view.grown(0.93, 0.87).cells(6, 6))
    entries = np.array(surface.hessian(x, y))
    if not (surface.is_smooth and np.ptp(entries, axis=-1).max() <= 1e-12 * abs(entries).max()):
        return None
    return principal_axes(surface, x[0], y[0])[:2]


def largest_stable_rate(method: str, momentum: Floats, high: float) -> Floats:
    return 2 * (1 + momentum) / high / (1 + 2 * momentum if method == "nesterov" else 1)


def best_rate_and_momentum(method: str, low: float, high: float) -> tuple[float, float]:
    if method == "nesterov":
        root = np.sqrt(3 * high / low + 1)
        return 4 / (3 * high + low), float((root - 2) / (root + 2))
    root = np.sqrt(high / low)
    return float(4 / (np.sqrt(high) + np.sqrt(low)) ** 2), float(((root - 1) / (root + 1)) ** 2)
