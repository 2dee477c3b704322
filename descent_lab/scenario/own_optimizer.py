"""Lets a Python user add an optimizer with one short function."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Vector
from descent_lab.optimizers.engine.rules import Joint, Settings, State, Step
from descent_lab.optimizers.guessed_parameter import guessed_parameter
from descent_lab.optimizers.parameters import RATE
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.identity import LATEST_OWN, OwnOptimizer

OwnStep = Callable[..., Mapping[str, Any]]


def optimizer(name: str, **defaults: float) -> Callable[[OwnStep], OwnOptimizer]:
    """Make `step(p, g, state, t, lr, **params)` an item for `optimizers`, itself or by `name`.

    `p` and `g` have x and y along their first axis, and `t` counts from 1. `state` is a dict whose
    entries start as zeros shaped like `p`. The function returns the step as named parts, which are
    added to `p`. A rate that has no default here is chosen for each surface.
    """
    if name in OPTIMIZERS:
        raise ScenarioError("name", f'"{name}" is a built-in optimizer. Choose another name.')

    def register(own_step: OwnStep) -> OwnOptimizer:
        def parts_and_state(p: Vector, g: Vector, memory: Any, t: int, s: Settings) -> Any:
            state: dict[str, Any] = defaultdict(lambda: np.zeros_like(p), memory)
            parts = own_step(p, g, state, t, **vars(s))
            if not isinstance(parts, Mapping) or not parts:
                raise ScenarioError(
                    name, 'must return the step as named parts, such as {"gradient": -lr * g}.'
                )
            return {key: np.broadcast_to(part, p.shape) for key, part in parts.items()}, dict(state)

        def step(p: Vector, state: State, t: int, s: Settings, oracle: Oracle) -> Step:
            g = oracle.gradient(p)
            parts, memory = parts_and_state(p.copy(), g.copy(), state[0], t, s)
            if parts.keys() != names.keys():
                raise ScenarioError(name, "must return the same parts at every step.")
            # Copies, since the function may go on to change its state in place.
            return (
                p + sum(parts.values()),
                (memory,),
                lambda: {"g": g} | {k: v.copy() for k, v in parts.items()},
            )

        names, _ = parts_and_state(
            np.ones(2), np.ones(2), {}, 1, Settings(**{"lr": 0.1} | defaults)
        )
        rate = replace(RATE, default=defaults.get("lr"))
        others = (
            guessed_parameter(key, float(value)) for key, value in defaults.items() if key != "lr"
        )
        LATEST_OWN[name] = own = OwnOptimizer(
            function=own_step,
            name=name,
            title=name,
            family=Family.OWN,
            summary=own_step.__doc__ or "",
            equations=(),
            paper="",
            pytorch="",
            parameters=(rate, *others),
            rule=Joint(lambda p, s, oracle: ({},), step),
            parts=tuple(Term(part, "", part) for part in names),
        )
        return own

    return register
