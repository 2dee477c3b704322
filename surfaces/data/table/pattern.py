"""What a table's rows of data look like, so that other rows can be told from them."""

import re
from collections.abc import Sequence

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data.numbers import read_numbers
from descent_lab.surfaces.data.table.cells import (
    Kind,
    is_comment,
    kind_of,
    shape_of,
    spread,
    usual_shape,
)
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.errors import SurfaceError

Row = Sequence[str]

YEARS = range(1800, 2101)
_QUOTED = re.compile(r'"[^"]*+"')
_ADVICE = (
    'Put commas, semicolons or tabs between the cells, or choose the separator ("separator" in a '
    "scenario)."
)


def is_year(cell: str) -> bool:
    return len(cell := cell.strip()) == 4 and cell.isdecimal() and int(cell) in YEARS


def rough_numbers(cells: Row) -> Floats:
    """Near enough to compare sizes, before the decimal mark is known."""
    with_point = read_numbers(cells, ".")
    return np.where(np.isnan(with_point), read_numbers(cells, ","), with_point)


def has_spaced_commas(text: str) -> bool:
    return ", " in _QUOTED.sub("", text)


class Pattern:
    def __init__(self, grid: Grid, below: int = 0) -> None:
        rows = [row for row in grid.rows[below:] if not is_comment(row)]
        width = max(map(len, rows), default=1)
        sample = spread(rows[:-10], min(100, 5000 // width)) + rows[-10:]
        shapes = [shape_of(row) for row in sample]
        shape = usual_shape(shapes)
        if rows and not shape:
            raise SurfaceError(f"no numbers or dates were found. {_ADVICE}")
        if width < 2:
            raise SurfaceError(f"no columns were found. {_ADVICE}")
        self.kinds = dict(shape)
        usual = [row for row, other in zip(sample, shapes, strict=True) if other == shape]
        # The first may be headings that are numbers.
        self.rows = [row for row in usual if row != usual[0]] or usual
        self.width = len(self.rows[0])
        self.has_spaced_commas = has_spaced_commas(grid.texts[grid.rows.index(usual[-1])])
        self._numbers: dict[int, Floats] = {}

    def cells(self, row: Row) -> dict[int, str]:
        """Those that stand in the columns of values."""
        return {i: row[i].strip() if i < len(row) else "" for i in self.kinds}

    def count(self, row: Row) -> tuple[int, int]:
        """How many of those cells are values, and how many could name their column."""
        values = labels = 0
        for i, cell in self.cells(row).items():
            kind = kind_of(cell)
            if kind is self.kinds[i] and not self._is_year_over_others(cell, i):
                values += 1
            elif kind not in (Kind.MISSING, Kind.FAULTY) or cell in ("#", "%"):
                labels += 1
        return values, labels

    def is_data(self, row: Row) -> bool:
        return not is_comment(row) and self.count(row)[0] >= min(len(self.kinds), 2)

    def is_data_with_gaps(self, row: Row) -> bool:
        values, labels = self.count(row)
        is_marked_missing = not labels and any(self.cells(row).values())
        return len(row) > 1 and not is_comment(row) and (values > 0 or is_marked_missing)

    def _is_year_over_others(self, cell: str, column: int) -> bool:
        if not is_year(cell):
            return False
        if column not in self._numbers:
            numbers = rough_numbers([row[column] for row in self.rows])
            self._numbers[column] = numbers[abs(numbers) < 1e100]
        if not len(numbers := self._numbers[column]):
            return False
        reach = max(np.ptp(numbers), len(YEARS))
        return not numbers.min() - reach <= int(cell) <= numbers.max() + reach
