"""From text to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from descent_lab.surfaces.data.numbers import is_number
from descent_lab.surfaces.data.points import MOST_ROWS
from descent_lab.surfaces.data.table.cells import MOST_COLUMNS
from descent_lab.surfaces.data.table.spaced import into_columns
from descent_lab.surfaces.errors import SurfaceError

MOST_LINES = MOST_ROWS + 2000
"""With room for titles and notes."""
_RULE = re.compile(r"[-=_─+:| ]*+\n?")


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that hold anything."""

    rows: list[list[str]]
    lines: list[int]
    """Where each row starts in the file, counted from 1."""
    texts: list[str]
    """That line as it was written."""
    separator: str
    misaligned: frozenset[int] = frozenset()
    """Rows whose cells cannot be given to columns."""


def read_grid(text: str, separator: str | None) -> Grid:
    # CleverCSV takes a fifth of a second to load, and most commands read no table.
    from descent_lab.surfaces.data.table.dialect import separator_of

    filled = (
        (number, line)
        for number, line in enumerate(io.StringIO(text, newline=None), 1)
        if not (line.isspace() or (line[0] in "-=_─+|:` " and _is_rule(line)))
    )
    numbered = list(islice(filled, 5 * MOST_LINES))
    texts = [line for _, line in numbered]
    separator = separator or separator_of(texts)
    records = list(islice(_records(texts, separator, numbered), MOST_LINES))
    if len(records) == MOST_LINES or len(texts) == 5 * MOST_LINES:
        raise SurfaceError(f"the file has more than {MOST_ROWS:,} rows.")
    rows, lines = [row for _, row in records], [numbered[i][0] for i, _ in records]
    texts = [texts[i] for i, _ in records]
    if any(len(row) > MOST_COLUMNS and any(map(is_number, row[-9:])) for row in rows):
        raise SurfaceError(f"the file has more than {MOST_COLUMNS} columns.")
    rows = [row if len(row) <= MOST_COLUMNS else row[:MOST_COLUMNS] for row in rows]
    if separator == "\t" and _is_aligned_by_tabs(rows):
        rows = [[cell for cell in row if cell.strip()] for row in rows]
    if separator != " ":
        return Grid(rows, lines, texts, separator)
    rows, misaligned = into_columns(rows, texts)
    return Grid(rows, lines, texts, separator, misaligned)


def _is_rule(line: str) -> bool:
    """A line drawn across the table, as in Markdown. Lone dashes are missing values."""
    is_drawn = any(mark in line for mark in ("--", "==", "__", "──", "|-|"))
    return line.startswith("```") or (is_drawn and bool(_RULE.fullmatch(line)))


def _is_aligned_by_tabs(rows: list[list[str]]) -> bool:
    """Typists press Tab until a table lines up: its rows are full, but differ in tabs."""
    filled = ((len(row), sum(bool(cell.strip()) for cell in row)) for row in rows[:100])
    sizes = {(cells, count) for cells, count in filled if count > 1}
    return len(sizes) > 1 and len({count for _, count in sizes}) == 1


def _records(
    texts: list[str], separator: str, numbered: list[tuple[int, str]]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the place of its first line."""
    if separator == " ":
        texts = [line.replace("\t", " ").strip() for line in texts]
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    first = 0
    try:
        for row in reader:
            text = "".join(row)
            if "\n" in text and any(_holds_a_row(cell, separator) for cell in row):
                raise SurfaceError(f"line {numbered[first][0]} has a quote that is not closed.")
            if text.strip():
                yield first, row
            first = reader.line_num
    except csv.Error:
        raise SurfaceError(
            f"line {numbered[first][0]} has a quote that is not closed, or an endless cell."
        ) from None


def _holds_a_row(cell: str, separator: str) -> bool:
    """A stray quote swallows the lines up to the next one."""
    return any(sum(map(is_number, line.split(separator))) > 1 for line in cell.split("\n")[1:])
