"""Everything that is said about an optimizer, said once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from descent_lab.optimizers.parameters import Parameter
from descent_lab.optimizers.rules import Rule

Step: TypeAlias = SimpleNamespace
"""A rule's variables after a step. `old` has the point and the state before it."""
Reading: TypeAlias = Callable[[Step], Any]


class Family(StrEnum):
    DESCENT = "Descent and momentum"
    ADAPTIVE = "A rate for each axis"
    ADAM = "Adam and its kin"
    SEARCH = "Rates from the surface"
    NEWTON = "Newton"
    QUASI_NEWTON = "Quasi-Newton"
    DERIVATIVE_FREE = "No derivatives"
    OWN = "Your own"


class Term(NamedTuple):
    """A quantity that the inspector shows: its key, its symbol in LaTeX, and what it is."""

    name: str
    symbol: str
    meaning: str
    of: Reading | None = None
    """Unless the rule has a variable of that name."""


GRADIENT = Term("g", "g", "gradient")


def effective_rate(of: Reading | None = None) -> Term:
    return Term("rate", r"\eta_{\text{eff}}", "effective rate", of)


@dataclass(frozen=True, eq=False)
class Optimizer:
    r"""In `equations`, `\part1{...}` marks the terms of the first of `parts`, and so on."""

    name: str
    title: str
    family: Family
    summary: str
    equations: tuple[str, ...]
    paper: str
    pytorch: str
    parameters: tuple[Parameter, ...]
    rule: Rule
    parts: tuple[Term, ...]
    readouts: tuple[Term, ...] = (GRADIENT,)
    drawn: Mapping[str, Reading] = field(default_factory=dict)
    """What else the inspector draws, such as the quadratic `model` or an `alternative` step."""
    alternative: str = ""
    """What the alternative step is."""
    descends: bool = False
    """The loss never rises, so a run that is at a minimum stays there."""
    patience: int | None = None
    """Steps without moving that prove it never will again. None where rates can grow back."""
    needs_exact_gradient: bool = False
    """Noise, mini-batches and clipping would break what the method assumes."""
    needs_hessian: bool = False
    rate_can_vary: bool = True
    """Whether `lr` acts on every step, so that a schedule means something."""

    @property
    def defaults(self) -> dict[str, Any]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    @property
    def takes_schedule(self) -> bool:
        return self.rate_can_vary and "lr" in self.defaults

    @property
    def is_judged_every_step(self) -> bool:
        return self.descends or self.patience == 1

    @property
    def is_fusable(self) -> bool:
        """Whether each step is the same arithmetic, so that it can be recorded."""
        return not (self.is_judged_every_step or self.family == Family.OWN)

    def parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)
