"""A direction and a line search make a method: any direction combines with any search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from descent_lab.optimizers.declaration import GRADIENT, Family, Optimizer, Term
from descent_lab.optimizers.engine.algebra import dot, norm
from descent_lab.optimizers.engine.line_search import LINE_SEARCHES, Ray, Search, search_parameters
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Number, Vector, pick
from descent_lab.optimizers.engine.rules import Explain, Joint, Settings, State, Step
from descent_lab.optimizers.parameters import Parameter

Curvature = Callable[[Settings], Number]
LOOSE_CURVATURE = 0.9
TIGHT_CURVATURE = 0.1


@dataclass(frozen=True)
class Direction:
    """`propose(p, g, memory, s, oracle)` gives a direction and explains it; `learn(memory, d,
    move, change, s)` updates the memory from the move made and the change in the gradient.
    """

    propose: Callable[[Vector, Vector, State, Settings, Oracle], tuple[Vector, Explain]]
    init: Callable[[Vector], State] = lambda p: ()
    learn: Callable[[State, Vector, Vector, Vector, Settings], State] = lambda memory, *_: memory
    curvature: Curvature = lambda s: LOOSE_CURVATURE
    """Wolfe's c2."""
    scaled_from_step: float = np.inf
    """From this step on the direction has a natural length, so a rate of 1 is tried first."""


def searching_method(
    direction: Direction,
    *,
    line_search: str,
    family: Family,
    equations: tuple[str, ...],
    parts: tuple[Term, ...],
    parameters: tuple[Parameter, ...] = (),
    readouts: tuple[Term, ...] = (),
    **card: Any,
) -> Optimizer:
    def init(p: Vector, s: Settings, oracle: Oracle) -> State:
        g = oracle.gradient(p)
        return (
            oracle.value(p),
            g,
            direction.init(p),
            -norm(g) * min(oracle.objective.scale.size) / 4,
        )

    def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
        f, g, memory, last_gain = state
        d, explain_direction = direction.propose(p, g, memory, s, oracle)
        slope = dot(g, d)
        # Without a natural length, expect to gain as much as the last step did (equation 3.60).
        guess = 1.0 if t >= direction.scaled_from_step else last_gain / slope
        ray = Ray(p[0], p[1], d[0], d[1], f, slope, guess, direction.curvature(s))
        search = Search(oracle, s.candidates, [])
        landing = LINE_SEARCHES[s.line_search](ray, search)
        move = pick(landing.rate > 0, landing.rate * d, 0.0 * p)

        def explain() -> dict[str, Any]:
            notes = explain_direction()
            scaled = {part.name: landing.rate * notes[part.name] for part in parts}
            found = {"alpha": landing.rate, "trials": search.trials, "c2": ray.curvature}
            return notes | scaled | found | {"g": g, "direction": d}

        memory = direction.learn(memory, d, move, landing.g - g, s)
        return p + move, (landing.f, landing.g, memory, landing.rate * slope), explain

    return Optimizer(
        family=family,
        equations=(*equations, r"p \leftarrow p + \alpha d, \quad \alpha \text{ by line search}"),
        parameters=(*parameters, *search_parameters(line_search)),
        rule=Joint(init, step),
        parts=parts,
        readouts=(GRADIENT, Term("alpha", r"\alpha", "rate found"), *readouts),
        descends=True,
        patience=1,
        needs_exact_gradient=True,
        **card,
    )
