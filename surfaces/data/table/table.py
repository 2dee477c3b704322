"""A table's columns, by name."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.data.table.cells import (
    MISSING,
    MOST_ROWS_ABOVE_DATA,
    Kind,
    folded,
    is_comment,
    is_value,
    kind_of,
    spread,
)
from descent_lab.surfaces.data.table.grid import Grid, read_grid
from descent_lab.surfaces.data.table.hints import Hints
from descent_lab.surfaces.data.table.layout import Layout, find_layout
from descent_lab.surfaces.data.table.selection import Selection, select
from descent_lab.surfaces.data.table.text import decode
from descent_lab.surfaces.errors import SurfaceError, suggestion

MOST_MEGABYTES = 25
_AXIS = re.compile(r"([xy])(?:[ _-]?(?:values?|data|i|\d))?(?: ?[(\[/].*)?")
_NAMES_OF_COUNTERS = {"", "id", "no", "no.", "nr", "nr.", "index", "row", "obs", "unnamed: 0"}


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    layout: Layout
    hints: Hints

    @classmethod
    def of(cls, grid: Grid, hints: Hints) -> "Table":
        return cls(grid, find_layout(grid, hints.heading_row), hints)

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    @cached_property
    def unique_names(self) -> list[str]:
        """Where a heading is used twice, the column goes by its place."""
        uses = Counter(self.names)
        return [name if uses[name] == 1 else f"column {i + 1}" for i, name in enumerate(self.names)]

    @cached_property
    def columns_of_values(self) -> list[int]:
        rows = [
            row for row in spread(self.grid.rows[self.layout.first :], 50) if not is_comment(row)
        ]
        counts = Counter(i for row in rows for i, cell in enumerate(row) if is_value(cell))
        columns = range(self.layout.has_row_names, len(self.names))
        return [i for i in columns if counts[i] > max(counts.values(), default=0) / 4]

    def likely_columns(self, classes: bool = False) -> tuple[list[str], bool]:
        """The columns with the likeliest x and y first, and whether those two are beyond doubt."""
        columns = range(self.layout.has_row_names, len(self.names))
        filled = [i for i in columns if self._is_headed(i) or i in self.columns_of_values]
        likely = self.columns_of_values
        measured = [i for i in likely if not self._is_counter(i)]
        if len(filled) == 2:
            likely = filled
        elif len(likely) == 1 or (classes and len(measured) == 1):
            two_words = [i for i in columns if self.has_two_words(self.unique_names[i])]
            likely = (measured or likely) + two_words
        elif len(measured) >= 2:
            likely = measured
        named = [(found[1], i) for i in filled if (found := _AXIS.fullmatch(folded(self.names[i])))]
        uses = Counter(axis for axis, _ in named)
        exact = {folded(self.names[i]): i for _, i in named if len(folded(self.names[i])) == 1}
        axes = {axis: i for axis, i in named if uses[axis] == 1} | exact
        order = [i for i in dict.fromkeys([*likely, *columns]) if i not in axes.values()]
        for axis in sorted(axes):
            order.insert("xy".index(axis), axes[axis])
        is_sure = len(axes) == 2 or (len(likely) == 2 and set(order[:2]) == set(likely))
        return [self.unique_names[i] for i in order], is_sure

    def has_two_words(self, name: str) -> bool:
        column = self.column(name)
        rows = spread(self.grid.rows[self.layout.first :], 1000)
        cells = {folded(row[column]) for row in rows if column < len(row)} - {folded(name)}
        words = cells - MISSING
        return len(words) == 2 and all(kind_of(word) is Kind.WORD for word in words)

    def _is_headed(self, column: int) -> bool:
        return self.names[column] != f"column {column + 1}"

    def _is_counter(self, column: int) -> bool:
        is_unheaded_first = self.layout.heading is not None and not (column or self._is_headed(0))
        return is_unheaded_first or folded(self.names[column]) in _NAMES_OF_COUNTERS

    def column(self, name: str) -> int:
        for fold in (str, folded):
            matches = [i for i, other in enumerate(self.names) if fold(other) == fold(name)]
            if len(matches) > 1:
                places = " or ".join(f'"column {i + 1}"' for i in matches[:2])
                raise SurfaceError(f'{len(matches)} columns are called "{name}". Choose {places}.')
            if matches:
                return matches[0]
        by_place = [f"column {i + 1}" for i in range(len(self.names))]
        if folded(name) in by_place:
            return by_place.index(folded(name))
        known = ", ".join(other[:40] for other in self.names[:20])
        advice = suggestion(name, self.names)
        if not (name.isascii() or known.isascii()):
            advice += ' If those are garbled, give the file\'s "encoding".'
        raise SurfaceError(f'there is no column "{name[:60]}", only {known}.{advice}')

    def headed_by(self, names: Iterable[str]) -> "Table":
        """Names that stand together in a row near the top show that it holds the headings."""
        wanted = set(map(folded, names))
        is_settled = self.hints.heading_row is not None
        if is_settled or (wanted <= set(map(folded, self.names)) and not self.layout.doubt):
            return self
        first = self.layout.first
        for i in reversed(range(max(first - MOST_ROWS_ABOVE_DATA, 0), first + 1)):
            if i + 1 < len(self.grid.rows) and wanted <= set(map(folded, self.grid.rows[i])):
                return self.of(self.grid, self.hints._replace(heading_row=self.grid.lines[i]))
        return self

    def select(self, x: str, y: str, classes: bool = False) -> Selection:
        """With `classes`, y may hold two words, which become 0 and 1 in alphabetical order."""
        if self.layout.doubt:
            raise self.layout.doubt
        return select(self.grid, self.layout, self.hints, (self.column(x), self.column(y)), classes)

    def points(self, x: str, y: str, decimal: str | None = None, classes: bool = False) -> Points:
        hints = self.hints._replace(decimal=decimal or self.hints.decimal)
        return Table(self.grid, self.layout, hints).headed_by((x, y)).select(x, y, classes).points()


def split_into_cells(content: bytes, hints: Hints) -> Grid:
    if len(content) > MOST_MEGABYTES * 1_000_000:
        raise SurfaceError(f"the file is larger than {MOST_MEGABYTES} MB.")
    return read_grid(decode(content, hints.encoding), hints.separator)


def read_table(content: bytes, hints: Hints | None = None) -> Table:
    hints = hints or Hints()
    return Table.of(split_into_cells(content, hints), hints)
