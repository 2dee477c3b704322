"""The form of an update rule: the lines of its paper, in a function that returns its `locals()`.

The function names what it needs, and is handed each by that name:

    p        the point. Its last value is the next point
    g, H     the gradient and the Hessian at p
    grad     gives the gradient at any other point
    t        the number of the step, from 1
    oracle   for all else that can be asked of the problem

and so are the method's parameters and its state. The inspector reads the variables that come back,
so a rule needs no lines for it. A choice that depends on the point is made by `where`, not `if`:
then the same lines serve one run, a batch and the kernel.
"""

from collections.abc import Callable
from inspect import signature
from typing import Any, TypeAlias

Variables: TypeAlias = dict[str, Any]
Lines: TypeAlias = Callable[..., Variables]


class Stages:
    """Functions that run in turn, each on the variables that the earlier ones leave."""

    def __init__(self, *functions: Lines) -> None:
        self.functions = [(lines, tuple(signature(lines).parameters)) for lines in functions]
        self.needs = {name for _, names in self.functions for name in names}

    def __call__(self, variables: Variables) -> Variables:
        for lines, names in self.functions:
            variables = variables | lines(*[variables[name] for name in names])
        return variables


class Rule:
    """`state` names the variables that go on to the next step. They begin as zeros shaped like
    `p`, unless `start` sets them.
    """

    def __init__(
        self, *step: Lines, state: tuple[str, ...] = (), start: tuple[Lines, ...] = ()
    ) -> None:
        self.step, self.state, self.start = Stages(*step), state, Stages(*start)

    def asks_for(self, name: str) -> bool:
        return name in self.step.needs and name not in self.state
