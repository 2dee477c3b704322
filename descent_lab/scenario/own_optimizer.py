"""Lets a Python user add an optimizer with one short function."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Family, Term
from descent_lab.optimizers.own.guessed_parameter import guessed_parameter
from descent_lab.optimizers.own.rule import OwnStep, own_rule, step_alone
from descent_lab.optimizers.parameters import RATE
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.identity import LATEST_OWN, OwnOptimizer


def _part(name: str) -> Term:
    return Term(name, "", name, lambda step: step.parts[name])


def optimizer(name: str, **defaults: float) -> Callable[[OwnStep], OwnOptimizer]:
    """Make `step(p, g, state, t, lr, **params)` an item for `optimizers`, itself or by `name`.

    `p` and `g` are one run's point and gradient, and `t` counts from 1. `state` is a dict whose
    entries start as zeros shaped like `p`. The function returns the step as named parts, which are
    added to `p`. A rate that has no default here is chosen for each surface.
    """
    if name in OPTIMIZERS:
        raise ScenarioError("name", f'"{name}" is a built-in optimizer. Choose another name.')

    def register(own_step: OwnStep) -> OwnOptimizer:
        names: list[str] = []

        def checked(*arguments: Any, **settings: Any) -> Mapping[str, Any]:
            parts = own_step(*arguments, **settings)
            if not isinstance(parts, Mapping) or not parts:
                raise ScenarioError(
                    name, 'must return the step as named parts, such as {"gradient": -lr * g}.'
                )
            if names and parts.keys() != set(names):
                raise ScenarioError(name, "must return the same parts at every step.")
            return parts

        names += step_alone(checked, np.ones(2), np.ones(2), {}, 1, {"lr": 0.1} | defaults)[0]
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
            rule=own_rule(checked),
            parts=tuple(map(_part, names)),
        )
        return own

    return register
