"""Which rows are samples, and why each other row is not."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats
from descent_lab.surfaces.data.dates import is_date
from descent_lab.surfaces.data.points import LARGEST_VALUE, MOST_ROWS, Points
from descent_lab.surfaces.data.table import doubts
from descent_lab.surfaces.data.table.cells import Kind, is_comment, is_missing, is_value, kind_of
from descent_lab.surfaces.data.table.columns import Column, Values, read_classes, read_column
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.data.table.hints import Hints, quoted
from descent_lab.surfaces.data.table.layout import Layout
from descent_lab.surfaces.data.table.subtotals import Series
from descent_lab.surfaces.data.table.summaries import SummarySearch, Verdict
from descent_lab.surfaces.errors import SurfaceError


class Reason(StrEnum):
    MISSING = "a value is missing"
    UNREADABLE = "not a number"
    SUMMARY = "a summary"
    HEADINGS = "the headings again"
    NOTE = "a note"
    MISALIGNED = "its cells do not line up"
    ABOVE = "above the headings"
    CHOSEN = "left out by choice"


class Selection(NamedTuple):
    x: Floats
    y: Floats
    """Both have a value, or NaN, for every row from the layout's first on."""
    first: int
    left_out: dict[int, Reason]
    """By row of the grid."""
    notes: tuple[str, str]

    def points(self) -> Points:
        is_used = np.ones(len(self.x), dtype=bool)
        is_used[[row - self.first for row in self.left_out if row >= self.first]] = False
        reasons = Counter(map(str, self.left_out.values()))
        if is_used.sum() < 2 and reasons:
            why = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())
            raise SurfaceError(f"a fit takes 2 rows or more, and the rest are left out: {why}.")
        if is_used.sum() > MOST_ROWS:
            raise SurfaceError(f"the file has more than {MOST_ROWS:,} rows.")
        return Points(self.x[is_used], self.y[is_used], len(self.left_out), reasons)


def select(
    grid: Grid, layout: Layout, hints: Hints, chosen: tuple[int, int], classes: bool
) -> Selection:
    first = layout.first
    rows, lines = grid.rows[first:], grid.lines[first:]
    is_kept, is_unwanted = _wishes(lines, hints)
    reasons = {i: why for i, why in _set_aside(grid, layout, is_unwanted).items() if not is_kept[i]}
    columns = [_column(rows, lines, layout.names[i], i, reasons) for i in chosen]
    x, y = _read(grid, layout, hints, columns, classes)
    is_readable = np.isfinite(x.numbers) & np.isfinite(y.numbers)
    is_open = is_readable & ~is_kept
    doubts.ask_about_extra_cells(grid, layout, is_open)
    doubts.ask_about_second_table(grid, layout, hints, chosen, is_readable)

    series = [
        Series(
            np.where(abs(values.numbers) <= LARGEST_VALUE, values.numbers, np.nan),
            column.cells,
            values.decimal,
        )
        for values, column in zip((x, y), columns, strict=True)
        if values.decimal
    ]
    verdicts = SummarySearch(rows, lines, is_readable, series).verdicts
    doubtful = [
        first + i for i, kind in verdicts.items() if kind is Verdict.DOUBTFUL and is_open[i]
    ]
    doubts.ask_about_summaries(grid, doubtful)
    for i in verdicts:
        if reasons.get(i) is not Reason.CHOSEN and (is_open[i] or not is_readable[i]):
            reasons[i] = Reason.SUMMARY
    for values, column in zip((x, y), columns, strict=True):
        for i in np.flatnonzero(~np.isfinite(values.numbers)).tolist():
            if reasons.get(i) in (None, Reason.MISSING, Reason.MISALIGNED):
                reasons[i] = _why_unread(rows[i], column.cells[i], reasons.get(i))
    left_out = dict.fromkeys(_data_above(grid, layout, chosen), Reason.ABOVE)
    left_out |= {first + i: reasons[i] for i in sorted(reasons)}
    return Selection(x.numbers, y.numbers, first, left_out, (x.note, y.note))


def _set_aside(grid: Grid, layout: Layout, is_unwanted: Flags) -> dict[int, Reason]:
    """The rows of the body that are not read at all, so that they cannot sway how the rest is."""
    rows, first = grid.rows[layout.first :], layout.first
    reasons = {i: Reason.NOTE for i, row in enumerate(rows) if is_comment(row)}
    reasons |= {i - first: Reason.MISALIGNED for i in grid.misaligned if i >= first}
    heading = [] if layout.heading is None else grid.rows[layout.heading]
    # Under pandas' 0 and 1, the same cells may be a real row.
    if heading not in (["0", "1"], []):
        reasons |= {i: Reason.HEADINGS for i, row in enumerate(rows) if row == heading}
    return reasons | dict.fromkeys(np.flatnonzero(is_unwanted).tolist(), Reason.CHOSEN)


def _wishes(lines: Sequence[int], hints: Hints) -> tuple[Flags, Flags]:
    """The rows to keep and those to leave out. Where two spans overlap, the shorter decides."""
    flags = np.zeros((2, len(lines)), dtype=bool)
    spans = [(span, False) for span in hints.leave_out] + [(span, True) for span in hints.keep]
    for span, is_kept in sorted(spans, key=lambda wish: -len(wish[0])):
        rows = slice(bisect_left(lines, span.start), bisect_left(lines, span.stop))
        flags[0, rows], flags[1, rows] = is_kept, not is_kept
    return flags[0], flags[1]


def _column(
    rows: list[list[str]], lines: list[int], name: str, index: int, skipped: Iterable[int]
) -> Column:
    cells = [row[index] if index < len(row) else "" for row in rows]
    for i in skipped:
        cells[i] = ""
    return Column(name[:60], cells, lines)


def _read(
    grid: Grid, layout: Layout, hints: Hints, columns: list[Column], classes: bool
) -> tuple[Values, Values]:
    def read(column: Column) -> Values:
        nearby = chain.from_iterable(grid.rows[layout.first : layout.first + 200])
        return read_column(column, hints, grid.separator, nearby)

    x = read(columns[0])
    y = (classes and read_classes(columns[1], np.isfinite(x.numbers).tolist())) or read(columns[1])
    # Footnotes have a value in neither column, and say nothing about either.
    is_row = np.isfinite(x.numbers) | np.isfinite(y.numbers)
    is_row |= not is_row.any()
    for column, values in zip(columns, (x, y), strict=True):
        unknown = np.flatnonzero(is_row & np.isnan(values.numbers)).tolist()
        unread = [i for i in unknown if not is_missing(column.cells[i])]
        if len(unread) > is_row.sum() / 2:
            line, cell = column.lines[unread[0]], quoted(column.cells[unread[0]])
            raise SurfaceError(
                f'column "{column.name}" does not hold numbers: line {line:,} has {cell}.'
                + (" If that is a date, it needs its year." if _may_be_day(cell) else "")
            )
    return x, y


def _may_be_day(cell: str) -> bool:
    text = cell.strip('"')
    return any(is_date(text + year) for year in (" 2000", "/2000", "-2000", "2000"))


def _why_unread(row: list[str], cell: str, known: Reason | None) -> Reason:
    is_misaligned = known is Reason.MISALIGNED
    is_prose = is_misaligned or not "".join(row[1:]).strip()
    if is_prose and kind_of(row[0]) is Kind.WORD and not (is_misaligned and is_value(row[-1])):
        # A name with blanks beside it is a row that lacks its values; a sentence is a note.
        return (
            Reason.NOTE
            if is_misaligned or len(row) == 1 or cell or row[0].count(" ") > 1
            else Reason.MISSING
        )
    if is_misaligned:
        return Reason.MISALIGNED
    return Reason.MISSING if is_missing(cell) else Reason.UNREADABLE


def _data_above(grid: Grid, layout: Layout, chosen: tuple[int, int]) -> list[int]:
    return [
        i
        for i, row in enumerate(grid.rows[: layout.heading or 0])
        if len(row) > max(chosen) and all(is_value(row[k]) for k in chosen) and not is_comment(row)
    ]
