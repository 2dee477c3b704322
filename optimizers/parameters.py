"""A tunable setting, and those that many methods share."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["log", "linear", "near_one", "count", "choice", "switch", "list"]


@dataclass(frozen=True)
class Parameter:
    """`low` and `high` bound what is valid; `slider` is the useful part of that range.

    A `near_one` slider is logarithmic in the distance from 1. A default of None is chosen for each
    surface.
    """

    name: str
    symbol: str
    default: Any
    low: float = 0
    high: float = 1
    help: str = ""
    kind: Kind = "linear"
    slider: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    is_guard: bool = False
    """It only keeps the arithmetic finite or bounded, so tuning leaves it alone."""

    @property
    def is_continuous(self) -> bool:
        return self.kind in ("log", "linear", "near_one")

    @property
    def useful_range(self) -> tuple[float, float]:
        return self.slider or ((0, 0.9999) if self.kind == "near_one" else (self.low, self.high))


def rate(explanation: str = "Scales every step.") -> Parameter:
    return Parameter("lr", r"\eta", None, 1e-100, 1e100, explanation, "log", (1e-5, 10))


def memory_weight(name: str, symbol: str, default: float, explanation: str) -> Parameter:
    """The weight of the past in a running sum or average. At 1 it would never forget."""
    return Parameter(name, symbol, default, 0, 0.999999, explanation, "near_one")


def epsilon(
    default: float, explanation: str = "Keeps the division finite.", is_guard: bool = True
) -> Parameter:
    return Parameter(
        "eps", r"\epsilon", default, 1e-100, 1e6, explanation, "log", (1e-16, 1), is_guard=is_guard
    )


def choice(name: str, default: str, choices: tuple[str, ...], explanation: str) -> Parameter:
    return Parameter(name, "", default, help=explanation, kind="choice", choices=choices)


RATE = rate()
NEWTON_RATE = Parameter(
    "lr", r"\eta", 1.0, 1e-100, 2, "The share of the full step that is taken.", "log", (1e-3, 2)
)
MOMENTUM = memory_weight("momentum", r"\mu", 0.9, "The share of the velocity that carries over.")
RHO = memory_weight("rho", r"\rho", 0.9, "How long squared gradients are remembered.")
BETA1 = memory_weight("beta1", r"\beta_1", 0.9, "How long gradients are remembered.")
BETA2 = memory_weight("beta2", r"\beta_2", 0.999, "How long gradient sizes are remembered.")
EPS = epsilon(1e-8)
