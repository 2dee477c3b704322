"""Everything that is said about an optimizer, said once."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from descent_lab.optimizers.engine.rules import Joint, PerCoordinate
from descent_lab.optimizers.parameters import Parameter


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
    """A quantity that a step explains: its key, its symbol in LaTeX, and what it is."""

    name: str
    symbol: str
    meaning: str


GRADIENT = Term("g", "g", "gradient")
EFFECTIVE_RATE = Term("rate", r"\eta_{\text{eff}}", "effective rate")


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
    rule: PerCoordinate | Joint
    parts: tuple[Term, ...]
    readouts: tuple[Term, ...] = (GRADIENT,)
    foil: str = ""
    """What the rule's foil shows."""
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

    def parameter(self, name: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.name == name)
