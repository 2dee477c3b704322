"""A problem's value and gradient as machine code."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from descent_lab.optimizers.arrays import Matrix, Number, Vector
from descent_lab.optimizers.kernel import machine
from descent_lab.optimizers.kernel.machine import (
    Function,
)
from descent_lab.optimizers.kernel.tape import RecordedVector
from descent_lab.optimizers.problem import Problem

_FUNCTIONS: WeakKeyDictionary[Problem, Function] = WeakKeyDictionary()


def function_of(problem: Problem) -> Function:
    def value_and_gradient(p: list[Any]) -> list[Any]:
        f, g = problem.value_and_gradient(np.array(p))
        return [f, *g]

    if problem not in _FUNCTIONS:
        _FUNCTIONS[problem] = Function.of(value_and_gradient, len(problem.scale.size))
    return _FUNCTIONS[problem]


class Called(Problem):
    """The problem as a kernel sees it."""

    is_elementwise = True

    def value_and_gradient(self, p: Any) -> tuple[Any, Any]:
        f, *g = p.tape.call(machine.PROBLEM, list(p), len(p) + 1)
        return f, RecordedVector(g)

    def hessian(self, p: Vector) -> Matrix:
        raise NotImplementedError("rules that need the Hessian run in NumPy")


class AsCompiled(Called):
    """For NumPy code that must get the very digits that the kernel got."""

    def __init__(self, problem: Problem) -> None:
        self.function = function_of(problem)

    def value_and_gradient(self, p: Vector) -> tuple[Number, Vector]:
        results = machine.evaluate(self.function, p, len(p) + 1)
        return results[0], results[1:]
