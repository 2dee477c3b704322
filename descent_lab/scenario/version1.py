"""Keeps the paths of typed formulas that the first release saved.

Searches take their first step by the size of the view that is proposed for a formula. That release
proposed other views, and saved only the one that was shown.
"""

import numpy as np

from descent_lab.optimizers.default_rate import bottom_below, default_target
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.problem import SurfaceProblem
from descent_lab.surfaces.framing import propose_start, tamed
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View


def proposed_by_first_release(surface: Surface, saved: Scenario) -> View:
    if saved.view and (saved.view == surface.view or _was_proposed(surface, saved.view, saved)):
        return saved.view
    return _framed_as_then(surface) or surface.view


def _was_proposed(surface: Surface, view: View, saved: Scenario) -> bool:
    """The start and the target that were saved follow from the proposed view, unless changed."""
    start = propose_start(surface.prover.functions, view)
    if not (np.isclose(*view.size, 0.03, 0) and np.isfinite(surface.value(*np.array(start)))):
        return False
    then = SurfaceProblem(
        Surface(surface.prover, view, start, title="", latex="", cost=surface.cost)
    )
    return (
        start == saved.start
        or default_target(then, start, bottom_below(then, start)) == saved.target
    )


def _framed_as_then(surface: Surface) -> View | None:
    for radius in (6, 60, 6000):
        census = surface.prover.census(View.around(0, 0, 1.02 * radius, 1.02 * radius))
        if census.lines:
            return None
        if points := census.points[:200]:
            nearest = sorted(points, key=lambda point: np.hypot(point.x, point.y))
            best = next(p for p in nearest if p.f <= points[0].f + 1e-9 * abs(points[0].f))
            chosen = nearest[:9] + [best] * (best.kind == Kind.MINIMUM and len(points) < 30)
            places = np.array([point[:2] for point in chosen])
            x, y = (places.min(axis=0) + places.max(axis=0)) / 2
            half = max(0.75 * np.ptp(places, axis=0).max(), 3.0 if len(points) < 4 else 0.1)
            return tamed(surface.prover.functions, x, y, half)
    return None
