"""A direction and a line search make a method: any direction combines with any search."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from descent_lab.optimizers.algebra import dot, norm
from descent_lab.optimizers.arrays import Number, Vector, where
from descent_lab.optimizers.declaration import GRADIENT, Optimizer, Reading, Term
from descent_lab.optimizers.engine.line_search import LINE_SEARCHES, Ray, Search, search_parameters
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Lines, Rule, Variables

LOOSE_CURVATURE = 0.9
TIGHT_CURVATURE = 0.1

_DRAWN: dict[str, Reading] = {
    "trials": lambda step: step.search.trials,
    "c2": lambda step: step.ray.curvature,
}


def _start(p: Vector, oracle: Oracle) -> Variables:
    f, g = oracle.value(p), oracle.gradient(p)
    gain = -norm(g) * min(oracle.problem.scale.size) / 4
    return locals()


def searching_method(
    direction: Lines,
    *learn: Lines,
    line_search: str,
    equations: tuple[str, ...],
    state: tuple[str, ...] = (),
    start: tuple[Lines, ...] = (),
    curvature: Callable[[Variables], Number | float] = lambda settings: LOOSE_CURVATURE,
    scaled_from_step: float = np.inf,
    parameters: tuple[Parameter, ...] = (),
    readouts: tuple[Term, ...] = (),
    drawn: Mapping[str, Reading] | None = None,
    **card: Any,
) -> Optimizer:
    """`direction` sets `d`. After the search, `learn` can read the move `s` and the change in the
    gradient `y`. `curvature` gives Wolfe's c2. From `scaled_from_step` on, the direction has a
    natural length, so a rate of 1 is tried first.
    """

    def search_along(
        p: Vector,
        f: Number,
        g: Vector,
        d: Vector,
        t: Number,
        gain: Number,
        oracle: Oracle,
        settings: Variables,
    ) -> Variables:
        slope = dot(g, d)
        # Without a natural length, expect to gain as much as the last step did (equation 3.60).
        guess = 1.0 if t >= scaled_from_step else gain / slope
        ray = Ray(p, d, f, slope, guess, curvature(settings))
        search = Search(oracle, settings["candidates"], [])
        alpha, f, next_g = LINE_SEARCHES[settings["line_search"]](ray, search)
        s, y = where(alpha > 0, alpha * d, 0 * p), next_g - g
        p, g, gain = p + s, next_g, alpha * slope
        return locals()

    return Optimizer(
        equations=(*equations, r"p \leftarrow p + \alpha d, \quad \alpha \text{ by line search}"),
        parameters=(*parameters, *search_parameters(line_search)),
        rule=Rule(
            direction,
            search_along,
            *learn,
            state=("f", "g", "gain", *state),
            start=(_start, *start),
        ),
        readouts=(
            GRADIENT._replace(of=lambda step: step.old.g),
            *readouts,
            Term("direction", "d", "direction", lambda step: step.d),
            Term("alpha", r"\alpha", "rate found"),
        ),
        drawn=_DRAWN | dict(drawn or {}),
        descends=True,
        patience=1,
        needs_exact_gradient=True,
        **card,
    )
