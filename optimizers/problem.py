"""What the optimizers need to know about a loss in n dimensions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_lab.optimizers.arrays import Flag, Floats, Matrix, Number, Vector

Gradient = Callable[[Vector], Vector]


class Scale(Protocol):
    """The problem's own units, so that no verdict depends on how f or p are measured."""

    @property
    def centre(self) -> tuple[float, ...]: ...

    @property
    def size(self) -> tuple[float, ...]:
        """Of the region of interest, along each axis."""

    @property
    def slope(self) -> float:
        """A typical gradient norm there."""

    @property
    def lowest(self) -> float:
        """The lowest loss there."""

    @property
    def relief(self) -> float:
        """How much the loss varies there."""


class Landmarks(NamedTuple):
    """The proved stationary points of the region of interest. A line of them has many entries."""

    kinds: NDArray[np.int8]
    """As values of `Verdict`."""
    points: Floats
    """Shape (n, count)."""
    tangents: Floats
    """How far a line runs on to either side of the point; otherwise zero."""


class Problem(ABC):
    """`p` has its coordinates first, and then any number of axes. The defaults prove nothing."""

    scale: Scale
    is_elementwise = False
    """Whether `value_and_gradient` is only arithmetic and NumPy ufuncs on the coordinates."""

    @abstractmethod
    def value_and_gradient(self, p: Vector) -> tuple[Number, Vector]: ...

    @abstractmethod
    def hessian(self, p: Vector) -> Matrix: ...

    def value(self, p: Vector) -> Number:
        return self.value_and_gradient(p)[0]

    def gradient(self, p: Vector) -> Vector:
        return self.value_and_gradient(p)[1]

    @property
    def landmarks(self) -> Landmarks:
        nowhere = np.zeros((len(self.scale.size), 0))
        return Landmarks(np.zeros(0, np.int8), nowhere, nowhere)

    def kind_at(self, p: Vector, reach: ArrayLike) -> NDArray[np.int8]:
        """The `Verdict` value of a stationary point within `reach` sizes of each point, or 0."""
        return np.zeros(p.shape[1:], np.int8)

    def overflows(self, p: Vector) -> Flag:
        """Of points where f or its gradient came out as no number: whether they do have one."""
        return np.ones(p.shape[1:], bool)

    def rounding(self, p: Vector) -> Number:
        """How far the computed loss may be from the true one, where that is known."""
        return np.zeros(p.shape[1:])

    def precise_value(self, p: Vector) -> float:
        return float(self.value(p))

    def hessian_determinant(self, p: Vector) -> Number | None:
        """In two dimensions, if it is known better than the Hessian's rounded entries give it."""
        return None

    def batch_gradients(self, batch_size: int, seed: int) -> Iterator[Gradient]:
        """The gradient over each mini-batch in turn."""
        raise TypeError("only a loss from data has samples to put in batches")

    def checkpoint(self) -> None:  # noqa: B027
        """Long work passes here, and may be ended by an exception."""

    def for_trials(self) -> "Problem":
        """Itself, or a stand-in with the same loss, whose gradients are rougher and cost less."""
        return self
