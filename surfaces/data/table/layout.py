"""Which row holds the headings, and where the data starts."""

from bisect import bisect_left
from typing import NamedTuple

from descent_lab.surfaces.data.table import headings
from descent_lab.surfaces.data.table.cells import (
    MOST_ROWS_ABOVE_DATA,
    Kind,
    is_comment,
    is_value,
    kind_of,
)
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.data.table.hints import Question, quoted
from descent_lab.surfaces.data.table.pattern import Pattern
from descent_lab.surfaces.errors import SurfaceError

MOST_SETTINGS = 10
"""Rows of numbers that may stand above the headings."""


class Layout(NamedTuple):
    names: tuple[str, ...]
    heading: int | None
    first: int
    """The first row that is neither a title, nor the headings, nor their units."""
    has_row_names: bool = False
    doubt: Question | None = None


def find_layout(grid: Grid, heading_row: int | None) -> Layout:
    if heading_row:
        heading = bisect_left(grid.lines, heading_row)
        if grid.lines[heading : heading + 1] != [heading_row] or heading + 1 == len(grid.rows):
            raise SurfaceError(
                f"line {heading_row:,} cannot hold the headings: it is empty, or nothing is below."
            )
        return _headed(grid, Pattern(grid, heading + 1), heading)
    pattern = Pattern(grid)
    start = next((i for i, row in enumerate(grid.rows) if pattern.is_data(row)), 0)
    headless = _headless(grid, pattern, start)
    if heading_row == 0:
        return headless
    if _runs_across(grid, pattern):
        return headless._replace(doubt=_across(grid))
    above = range(max(start - MOST_ROWS_ABOVE_DATA, 0), start)
    ranks = {i: rank for i in above if (rank := headings.rank_as_headings(grid, pattern, i))}
    # Among equals, the row nearest to the data wins.
    best = max(ranks, key=lambda i: (ranks[i], i), default=None)
    if best is None or not ranks[best].is_complete:
        if (later := _headings_below_settings(grid, pattern, start)) is not None:
            return _headed(grid, pattern, later)
        row, *following = grid.rows[start : start + 3]
        verdict = headings.are_numbers_headings(pattern, row, following)
        if verdict is None:
            return headless._replace(doubt=_headings_or_data(grid, start))
        best = start if verdict else best
    return headless if best is None else _headed(grid, pattern, best)


def _headings_below_settings(grid: Grid, pattern: Pattern, start: int) -> int | None:
    """A logger's settings, or a table's size, can look like data."""
    for i in range(start + 1, min(start + MOST_SETTINGS, (start + len(grid.rows) + 1) // 2)):
        rank = headings.rank_as_headings(grid, pattern, i)
        is_apart = grid.lines[i] - grid.lines[i - 1] > 1
        if rank and rank.is_complete and (is_apart or len(grid.rows[i - 1]) != len(grid.rows[i])):
            return i
    return None


def _runs_across(grid: Grid, pattern: Pattern) -> bool:
    """Textbooks print a row of x above a row of y."""
    rows = [row for row in grid.rows[-3:] if sum(map(is_value, row)) > 2]
    is_titled = len(grid.rows) < 5 and all(len(list(filter(None, r))) < 3 for r in grid.rows[:-2])
    is_named = all(kind_of(row[0]) is Kind.WORD for row in rows)
    are_numbers = list(pattern.kinds.values()) == [Kind.NUMBER] * (pattern.width - 1)
    return len(rows) == 2 and is_titled and is_named and are_numbers


def _across(grid: Grid) -> Question:
    x, y = (quoted(row[0]) for row in grid.rows[-2:])
    return Question(
        f"the table seems to run across, with a row for {x} and one for {y}. Transpose it, so "
        "that each is a column.",
        {"Each row is a sample": {"heading_row": 0}},
    )


def _headings_or_data(grid: Grid, row: int) -> Question:
    line = grid.lines[row]
    return Question(
        f"line {line}, {quoted(grid.texts[row])}, could be the headings or a row of data.",
        {f"Line {line} has the headings": {"heading_row": line}, "It is data": {"heading_row": 0}},
    )


def _headless(grid: Grid, pattern: Pattern, start: int) -> Layout:
    while start and pattern.is_data_with_gaps(grid.rows[start - 1]):
        start -= 1
    width = max(len(row) for row in grid.rows[start:] if len(row) == 1 or not is_comment(row))
    return Layout(tuple(f"column {i + 1}" for i in range(width)), None, start)


def _headed(grid: Grid, pattern: Pattern, heading: int) -> Layout:
    first = heading + 1
    while first + 1 < len(grid.rows) and headings.is_units(pattern, grid.rows[first]):
        first += 1
    names = headings.names_in(grid, pattern, heading)
    has_row_names = not names[0] and len(names) > len(grid.rows[heading])
    named = tuple(name or f"column {i + 1}" for i, name in enumerate(names))
    return Layout(named, heading, first, has_row_names)
