"""Two columns of samples, and the small sets that are built in."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.errors import SurfaceError

MOST_ROWS = 200_000
LARGEST_VALUE = 1e30


class Points:
    """Immutable, and cheap to compare and to use as a key."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        left_out: int = 0,
        reasons: Mapping[str, int] | None = None,
    ) -> None:
        # Why rows were left out is known only when they come straight from a file.
        self.reasons = dict(reasons or {})
        self.x, self.y, self.left_out = np.array(x, dtype=float), np.array(y, dtype=float), left_out
        if len(self.x) != len(self.y):
            raise SurfaceError(f"x has {len(self.x):,} values but y has {len(self.y):,}.")
        if not 2 <= len(self.x) <= MOST_ROWS:
            raise SurfaceError(
                f"a fit takes 2 to {MOST_ROWS:,} rows, and there are {len(self.x):,}."
            )
        if not (abs(self.x).max() <= LARGEST_VALUE and abs(self.y).max() <= LARGEST_VALUE):
            raise SurfaceError("every value must be a number no larger than 1e30.")
        self.x.flags.writeable = self.y.flags.writeable = False
        self.digest = hashlib.sha256(self.x.tobytes() + self.y.tobytes()).hexdigest()

    def line_condition(self) -> float:
        """Of a line's squared error: 1 for standardised x, and large where the loss is a ravine."""
        half_trace, variance = (np.mean(self.x**2) + 1) / 2, self.x.var()
        highest = half_trace + np.sqrt(max(half_trace**2 - variance, 0))
        return float(highest**2 / variance) if variance > 1e-100 else np.inf

    def __len__(self) -> int:
        return len(self.x)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and repr(self) == repr(other)

    def __repr__(self) -> str:
        return f"Points({len(self)} rows, {self.left_out} left out, {self.digest})"


class Dataset(NamedTuple):
    """Made-up data. The seeds and recipes are part of the saved format: never change them."""

    title: str
    model: str
    x: str
    y: str
    make: Callable[[np.random.RandomState], tuple[Floats, Floats]]


def _study(random: np.random.RandomState) -> tuple[Floats, Floats]:
    hours = random.uniform(0, 4, 40)
    return hours, 1.5 * hours + 2 + random.normal(0, 0.9, 40)


def _houses(random: np.random.RandomState) -> tuple[Floats, Floats]:
    year = np.arange(1985.0, 2025)
    return year, 90 + 6.5 * (year - 1985) + random.normal(0, 18, 40)


def _exam(random: np.random.RandomState) -> tuple[Floats, Floats]:
    hours = random.uniform(0, 4, 60)
    return hours, 1.0 * (random.uniform(size=60) < 1 / (1 + np.exp(3.6 - 2 * hours)))


def _sensor(random: np.random.RandomState) -> tuple[Floats, Floats]:
    signal = random.uniform(-2, 2, 50)
    return signal, 1.5 * np.tanh(1.3 * signal) + random.normal(0, 0.25, 50)


DATASETS = {
    "study": Dataset("Study hours and marks", "line", "hours", "mark", _study),
    "houses": Dataset("Years and house prices", "line", "year", "price", _houses),
    "exam": Dataset("Study hours and passing", "logistic", "hours", "passed", _exam),
    "sensor": Dataset("A sensor that saturates", "network", "signal", "reading", _sensor),
}


@cache
def builtin_points(name: str) -> Points:
    x, y = DATASETS[name].make(np.random.RandomState(7))
    return Points(np.round(x, 2), np.round(y, 2))
