"""One step of a rule, and one run or batch taking them in NumPy."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any

import numpy as np

from descent_lab.optimizers.algebra import total
from descent_lab.optimizers.arrays import Floats, Rows, Vector, along_axes, take, where
from descent_lab.optimizers.engine.oracle import Oracle, noise_of
from descent_lab.optimizers.rules import Rule, Variables
from descent_lab.optimizers.task import Task


def as_arrays(settings: Mapping[str, Any]) -> Variables:
    """Floats become NumPy's, which overflow quietly. A list is one for all the runs of a batch."""
    kinds = {float: np.float64, tuple: list}
    return {k: kinds[type(v)](v) if type(v) in kinds else v for k, v in settings.items()}


def _given(settings: Variables, oracle: Oracle) -> Variables:
    return settings | {"settings": settings, "oracle": oracle, "grad": oracle.gradient}


def first_state(rule: Rule, p: Vector, settings: Variables, oracle: Oracle) -> Variables:
    """The point, and the rule's state."""
    zeros = dict.fromkeys(rule.state, np.zeros(p.shape))
    variables = rule.start(zeros | _given(settings, oracle) | {"p": p})
    return state_in(variables, rule) | {"p": p}


def state_in(variables: Variables, rule: Rule) -> Variables:
    return {name: variables[name] for name in ("p", *rule.state)}


def step(rule: Rule, state: Variables, t: Floats, settings: Variables, oracle: Oracle) -> Variables:
    variables = _given(settings, oracle) | state
    variables["t"] = t
    if rule.asks_for("g"):
        variables["g"] = oracle.gradient(state["p"])
    if rule.asks_for("H"):
        variables["H"] = oracle.hessian(state["p"])
    variables = rule.step(variables)
    if rule.asks_for("grad") and oracle.problem.is_elementwise:
        # A look into a hole ends the run there, so that the verdict is about the right place.
        p, probe = variables["p"], oracle.last_asked
        is_lost = np.isnan(total(p)) & ~(abs(oracle.problem.value(probe)) < np.inf)
        variables["p"] = where(is_lost, probe, p)
    return variables


class Stepper:
    def __init__(self, task: Task, starts: Vector) -> None:
        problem, conditions = task.problem, task.conditions
        self.rule, self.settings = task.optimizer.rule, as_arrays(task.settings)
        self.oracle = Oracle(problem, conditions.clip)
        self.state = first_state(self.rule, starts, self.settings, self.oracle)
        self.taken, self.factors = 0, task.factors
        self.noise = noise_of(conditions, task.steps + 1, len(starts))
        self.samples = (
            repeat(problem.gradient)
            if conditions.batch_size is None
            else problem.batch_gradients(conditions.batch_size, conditions.seed)
        )

    def advance(self) -> Variables:
        settings, oracle, taken = self.settings, self.oracle, self.taken
        if self.factors is not None:
            settings = settings | {"lr": settings["lr"] * self.factors[taken]}
        if self.noise is not None:
            oracle.noise = along_axes(self.noise[:, taken], self.state["p"])
        oracle.sampled, self.taken = next(self.samples), taken + 1
        # As an array, so that `beta**t` takes the same route through NumPy in a run and in a batch.
        variables = step(self.rule, self.state, np.array(taken + 1.0), settings, oracle)
        self.state = state_in(variables, self.rule)
        return variables

    def keep(self, which: Rows) -> None:
        oracle = self.oracle
        self.state, self.settings = take((self.state, self.settings), which)
        oracle.values, oracle.gradients, oracle.hessians = take(oracle.spent, which)
