"""How much a row looks like the headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.data.numbers import CURRENCY
from descent_lab.surfaces.data.table.cells import UNIT, Kind, folded, is_missing, kind_of
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.data.table.pattern import (
    Pattern,
    Row,
    has_spaced_commas,
    is_year,
    rough_numbers,
)

_NAMES_OF_LABELS = {
    *("name", "town", "city", "country", "state", "region", "student", "subject", "sample", "id"),
    *("item", "product", "group", "team", "label", "category", "company", "species", "station"),
}
# A comment's mark, and a word such as "Columns:".
_LEAD = re.compile(r"\s*+[#%/;!]++\s*+(?:\w++:\s)?")
_NAME = re.compile(r"[^\s,;]++(?: [(\[][^\s)\]]*+[)\]])?")


class Rank(NamedTuple):
    """Compared in this order."""

    is_no_sentence: bool
    named_columns: int
    is_no_units: bool
    is_no_gap: bool
    is_no_comment: bool
    is_complete: bool


def names_in(grid: Grid, pattern: Pattern, i: int) -> list[str]:
    """A row's cells as names. In a comment, they need not be separated as the data is."""
    names = [" ".join(cell.split()) for cell in grid.rows[i]]
    if lead := _LEAD.match(grid.texts[i]):
        words = _NAME.findall(grid.texts[i], lead.end())
        if len(words) == pattern.width and (len(names) != len(words) or grid.separator == " "):
            return words
    is_led = names[0].startswith("#") and not folded(names[0]).startswith("of ")
    names[0] = (names[0].lstrip("# ") or "#") if is_led else names[0]
    return [""] * (not lead and _has_row_names(grid, len(names), i + 1)) + names


def rank_as_headings(grid: Grid, pattern: Pattern, i: int) -> Rank | None:
    row, is_remark = names_in(grid, pattern, i), _is_remark(grid, i)
    values, labels = pattern.count(row)
    if values or not labels or sum(not is_missing(cell) for cell in row) < 2:
        return None
    is_sentence = grid.separator == "," and not pattern.has_spaced_commas
    is_sentence &= has_spaced_commas(grid.texts[i])
    # Prose falls into any number of cells, so it must at least fall into the right number.
    may_be_prose = is_sentence or is_remark or grid.separator == " "
    if may_be_prose and len(row) != pattern.width:
        return None
    cells = pattern.cells(row)
    # The first column is often an index without a heading.
    named = [cell for column, cell in cells.items() if cell and (column or len(cells) == 1)]
    is_gap = any(map(is_missing, named)) or (len(cells) > 1 and len(set(cells.values())) == 1)
    is_under_names = i > 0 and grid.lines[i] == grid.lines[i - 1] + 1 and len(grid.rows[i - 1]) > 1
    are_units = is_under_names and is_remark == _is_remark(grid, i - 1) and is_units(pattern, row)
    is_complete = len(named) >= len(cells.keys() - {0}) and not (is_sentence or is_gap)
    return Rank(not is_sentence, len(named), not are_units, not is_gap, not is_remark, is_complete)


def _is_remark(grid: Grid, i: int) -> bool:
    """Above the data, a comment needs no space after its mark. A lone # is a heading."""
    first = grid.rows[i][0]
    return first.startswith(("#", "%", "//")) and (grid.separator == " " or len(first) > 1)


def is_units(pattern: Pattern, row: Row) -> bool:
    cells = [cell for cell in pattern.cells(row).values() if not is_missing(cell)]
    units = sum(
        cell[0] in "([" or cell == "%" or bool(UNIT.fullmatch(cell) or CURRENCY.fullmatch(cell))
        for cell in cells
    )
    return 2 * units > len(cells) and not pattern.count(row)[0]


def _has_row_names(grid: Grid, headings: int, first: int) -> bool:
    """R and pandas write no heading over the rows' names, so the headings are one short."""
    rows = grid.rows[first : first + 50]
    # Totals and footnotes may follow.
    rows = [row for i, row in enumerate(rows) if i < 2 or len(row) == len(rows[0])]
    if any(len(row) != headings + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    names, are_quoted = [row[0] for row in rows], grid.texts[first].startswith('"')
    if grid.separator == "," and not are_quoted:
        return False  # More likely, a number has a comma in it.
    ends_in_values = any(kind_of(row[-1]) is not Kind.WORD for row in rows)
    are_labels = are_quoted or all(kind_of(name) is Kind.WORD for name in names)
    is_index = _counts_up(names) and (are_quoted or ends_in_values)
    return len(set(names)) == len(names) and (is_index or (are_labels and ends_in_values))


def are_numbers_headings(pattern: Pattern, row: Row, following: Sequence[Row]) -> bool | None:
    """Whether the first row with numbers names the columns. None if it could be either."""
    cells = pattern.cells(row)
    columns = [i for i, cell in cells.items() if kind_of(cell) is Kind.NUMBER]
    if len(columns) < 2 or not following:
        return False
    texts, below = [cells[i] for i in columns], [[r[i] for i in columns] for r in pattern.rows]
    corner, labels = folded(row[0]), {folded(other[0]) for other in pattern.rows}
    is_named = corner in _NAMES_OF_LABELS and corner not in labels
    is_blank = not corner and len(labels - {""}) == len(pattern.rows)
    if is_named or kind_of(cells[min(cells)]) is Kind.WORD:
        are_years = all(map(is_year, texts)) and len(set(texts)) == len(texts)
        return True if are_years or _counts_up(texts) else None
    if is_blank and texts[0] == "0" and _counts_up(texts):
        return True
    if texts[0] == "0" and _counts_up(texts) and len(texts) == len(row):
        return False if _goes_on_from_zero(below, following) else None
    has_label = 0 not in cells
    is_whole = all(map(str.isdecimal, texts))
    is_unlike = (
        (has_label and is_blank)
        or (_are_near_years(texts) and not any(map(_are_near_years, below)))
        or (has_label and _is_a_scale(texts) and not any(map(_is_a_scale, below)))
        or (has_label and is_whole and len(below) > 2 and all(_decimal_columns(below)))
    )
    return None if is_unlike else False


def _counts_up(cells: Row) -> bool:
    counted = [cell.strip() for cell in cells]
    return any(counted == [str(i + start) for i in range(len(counted))] for start in (0, 1))


def _are_near_years(cells: Row) -> bool:
    if not all(map(is_year, cells)):
        return False
    steps = abs(np.diff(rough_numbers(cells)))
    return bool(((steps > 0) & (steps <= 10)).all())


def _is_a_scale(cells: Row) -> bool:
    """Three or more whole numbers that rise evenly, such as doses."""
    if len(cells) < 3 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = np.diff(rough_numbers(cells))
    return bool(steps[0] > 0 and (steps == steps[0]).all())


def _decimal_columns(rows: Sequence[Row]) -> list[bool]:
    return [all("." in c or "," in c for c in column) for column in zip(*rows, strict=True)]


def _goes_on_from_zero(below: Sequence[Row], following: Sequence[Row]) -> bool:
    """pandas heads its columns 0, 1, 2, but many a real table starts at the point (0, 1)."""
    if any(_decimal_columns(below)):
        return False
    first, *others = rough_numbers([row[0] for row in following])
    is_near_one = abs(rough_numbers(below[0])[1] - 1) <= 5
    return is_near_one and all(other == 2 * first for other in others)
