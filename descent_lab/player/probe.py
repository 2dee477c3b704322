"""What the gradient and the Hessian say about a single point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.optimizers.algebra import dot, norm, times
from descent_lab.optimizers.problem import Problem
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.scenario.model import SurfaceSpec
from descent_lab.scenario.resolve import problem_of


@np.errstate(all="ignore")
def probe(problem: Problem, point: tuple[float, float]) -> dict[str, Any]:
    """Slopes by whole degrees, and the loss at p - εg beside f - εgᵀg + ε²gᵀHg/2."""
    p = np.array(point, dtype=float)
    f, g = problem.value_and_gradient(p)
    steepness, curvature = dot(g, g), dot(g, times(problem.hessian(p), g))
    if not (np.isfinite([f, steepness, curvature]).all() and steepness > 0):
        why = (
            "The ground is level here: every direction has slope 0."
            if steepness == 0
            else "There is no gradient here."
        )
        return {"point": point, "problem": why}
    best = steepness / curvature if curvature > 0 else np.inf
    rates = np.linspace(0, min(2.6 * best, 1.5 * max(problem.scale.size) / norm(g)), 81)
    angles = np.radians(np.arange(360))
    return {
        "point": point,
        "f": f,
        "gradient": g,
        "steepest": -norm(g),
        "downhill": np.degrees(np.arctan2(-g[1], -g[0])) % 360,
        "slopes": dot(g[:, None], np.array([np.cos(angles), np.sin(angles)])),
        "rates": rates,
        "truth": problem.value(p[:, None] - rates * g[:, None]),
        "taylor": f - rates * steepness + rates**2 * curvature / 2,
        "best": best if np.isfinite(2 * best) else None,
        "rises": 2 * best if np.isfinite(2 * best) else None,
        "bestPoint": p - best * g,
    }


def probe_part(spec: SurfaceSpec, points: Sequence[tuple[float, float]]) -> Part:
    return Part(pack([probe(problem_of(spec), point) for point in points]), {})
