"""What the optimizers need to know about a surface."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.engine.rows import Flag, Number, Vector

Gradient = Callable[[Number, Number], tuple[Number, Number]]


class Scale(Protocol):
    """The surface's own units, so that no verdict depends on how f, x or y are measured."""

    @property
    def centre(self) -> tuple[float, float]: ...

    @property
    def size(self) -> tuple[float, float]:
        """Width and height of the region of interest."""

    @property
    def slope(self) -> float:
        """A typical gradient norm there."""

    @property
    def lowest(self) -> float:
        """The lowest loss there."""

    @property
    def relief(self) -> float:
        """How much the loss varies there."""


class Objective(Protocol):
    @property
    def scale(self) -> Scale: ...

    @property
    def is_elementwise(self) -> bool:
        """Whether the functions are nothing but arithmetic and NumPy ufuncs."""

    @property
    def value(self) -> Callable[[Number, Number], Number]: ...

    @property
    def gradient(self) -> Gradient: ...

    @property
    def value_and_gradient(self) -> Callable[[Number, Number], tuple[Number, Number, Number]]: ...

    @property
    def hessian(self) -> Callable[[Number, Number], tuple[Number, Number, Number]]:
        """Gives f_xx, f_xy and f_yy."""

    def kind_at(self, x: Number, y: Number, reach: Number) -> NDArray[np.int8]:
        """The `Verdict` value of a stationary point within `reach` sizes of each point, or 0."""

    def stationary_near(self, x: Number, y: Number) -> tuple[NDArray[np.int8], Vector]:
        """The same for the nearest one, however steep it is there, and its place."""

    def overflows(self, x: Number, y: Number) -> Flag:
        """Of points where f or its gradient came out as no number: whether they do have one."""

    def rounding(self, x: Number, y: Number) -> Number:
        """How far the computed loss may be from the true one."""

    def precise_value(self, x: float, y: float) -> float: ...

    def hessian_determinant(self, x: Number, y: Number) -> Number:
        """Where it is known better than the Hessian's rounded entries give it; otherwise NaN."""

    def batch_gradients(self, batch_size: int, seed: int) -> Iterator[Gradient]:
        """The gradient over each mini-batch in turn."""

    def for_trials(self) -> "Objective":
        """Itself, or a stand-in with the same loss, whose gradients are rougher and cost less."""
