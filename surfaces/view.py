"""A rectangle of the plane."""

from typing import Any, NamedTuple

import numpy as np


class View(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, x: float, y: float, half_width: float, half_height: float) -> "View":
        return cls(x - half_width, x + half_width, y - half_height, y + half_height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def size(self) -> tuple[float, float]:
        return self.right - self.left, self.top - self.bottom

    @property
    def has_equal_units(self) -> bool:
        """Whether x and y are alike enough to be drawn to one scale."""
        return 1 / 5 < self.size[0] / self.size[1] < 5

    def grown(self, wider: float, taller: float) -> "View":
        return View.around(*self.centre, wider * self.size[0] / 2, taller * self.size[1] / 2)

    def contains(self, x: Any, y: Any) -> Any:
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)

    def grid(self, columns: int, rows: int) -> tuple[Any, Any]:
        """Corner to corner, each of shape (rows, columns)."""
        xs, ys = (
            np.linspace(self.left, self.right, columns),
            np.linspace(self.bottom, self.top, rows),
        )
        x, y = np.meshgrid(xs, ys)
        return x, y

    def cells(self, columns: int, rows: int) -> tuple[Any, Any]:
        """The centres of equal cells, each of shape (rows, columns)."""
        return self.grown(1 - 1 / columns, 1 - 1 / rows).grid(columns, rows)


def tidy(value: float, scale: float) -> float:
    """Round to about a hundredth of `scale`."""
    return round(float(value), 2 - int(np.floor(np.log10(scale)))) + 0.0
