"""A score as something to plot on a log axis."""

import numpy as np

from descent_lab.compare.scores import Scores
from descent_lab.figures.curves import LossScale
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.arrays import Floats


def plottable(scenario: Resolved, scores: Scores, score: str) -> tuple[Floats, str]:
    """The values, infinite where the run failed, and their name."""
    if score == "steps":
        return np.maximum(scores.to_target, 1), f"steps to a loss of {scenario.target:g}"
    surface = surface_of(scenario.surface)
    scale = LossScale.of(surface)
    if scale.floor is None:
        scale = LossScale(surface.scale.lowest, "loss − lowest in view")
    least = 1e-18 * surface.scale.relief + 1e-16 * abs(scale.floor or 0)
    return np.clip(
        scale.plotted(scores.loss),
        least,
        np.where(np.isinf(scores.loss), np.inf, 10 * surface.scale.relief),
    ), f"final {scale.title}"
