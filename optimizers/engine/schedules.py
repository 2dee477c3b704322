"""Learning-rate schedules: the factor by which each step multiplies the rate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.arrays import Number
from descent_lab.optimizers.parameters import Parameter


@dataclass(frozen=True)
class Decay:
    """`factor(k, n, **settings)`: k counts steps after the warm-up from 0, n is their number."""

    title: str
    formula: str
    factor: Callable[..., Number]
    parameters: tuple[Parameter, ...] = ()


WARMUP = Parameter(
    "warmup", "w", 0, 0, 100_000, "Steps over which the rate climbs from nothing.", "count",
    slider=(0, 200),
)  # fmt: skip

DECAYS = {
    "constant": Decay("Constant", "1", lambda k, n: np.ones_like(k)),
    "step": Decay(
        "Step",
        r"\gamma^{\lfloor k / s \rfloor}",
        lambda k, n, every, factor: factor ** (k // every),
        (
            Parameter("every", "s", 100, 1, 100_000, "Steps between drops.", "count", (1, 500)),
            Parameter("factor", r"\gamma", 0.5, 0, 1, "What each drop leaves.", "linear"),
        ),
    ),
    "exponential": Decay(
        "Exponential",
        r"\gamma^k",
        lambda k, n, factor: factor**k,
        (Parameter("factor", r"\gamma", 0.99, 0, 1, "What each step leaves.", "near_one"),),
    ),
    "inverse_time": Decay(
        "1/t",
        r"1 / (1 + d k)",
        lambda k, n, decay: 1 / (1 + decay * k),
        (Parameter("decay", "d", 0.02, 0, 1e6, "1 gives exactly 1/t.", "log", (1e-4, 1)),),
    ),
    "cosine": Decay(
        "Cosine",
        r"m + (1 - m) (1 + \cos(\pi k / n)) / 2",
        lambda k, n, floor: floor + (1 - floor) * (1 + np.cos(np.pi * k / n)) / 2,
        (Parameter("floor", "m", 0.0, 0, 1, "The share of the rate left at the end.", "linear"),),
    ),
}


@dataclass(frozen=True)
class Schedule:
    name: str
    settings: Mapping[str, Any]

    def factors(self, steps: int) -> NDArray[np.float64]:
        """The factor for each of the steps 1 to `steps`."""
        settings = dict(self.settings)
        warmup = settings.pop("warmup", 0)
        t = np.arange(1.0, steps + 1)
        after_warmup = np.maximum(t - 1 - warmup, 0)
        decay = DECAYS[self.name].factor(after_warmup, max(steps - warmup, 1), **settings)
        return np.asarray(decay * np.minimum(t / max(warmup, 1), 1))
