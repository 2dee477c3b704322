"""Reads two columns of numbers from a CSV file as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import charset_normalizer
import clevercsv
import numpy as np

from surfaces.data.numbers import decimal_marks, is_number, read_numbers
from surfaces.data.points import MOST_ROWS, Points
from surfaces.errors import SurfaceError, suggestion

MOST_MEGABYTES = 25
MOST_COLUMNS = 500
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_BLANK = re.compile(r"[\s,;|\"]*")
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average)\s*:?", re.IGNORECASE)
_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}


def decode(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=np.inf)
    # Any bytes spell something in Windows-1252, but they are never valid UTF-8 by chance.
    ranked = sorted(matches, key=lambda match: "utf_8" not in match.could_be_from_charset)
    if not (texts := [text for text in map(str, ranked) if "\0" not in text]):
        raise SurfaceError("this is not a text file. From a spreadsheet, save it as CSV.")
    return texts[0]


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    """Where each row ends in the file, counted from 1."""
    delimiter: str

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def numeric_names(self) -> list[str]:
        sample = self.rows[:: max(len(self.rows) // 50, 1)]
        counts = Counter(i for row in sample for i, cell in enumerate(row) if is_number(cell))
        return [name for i, name in enumerate(self.names) if counts[i] > len(sample) / 4]

    def column(self, name: str) -> int:
        for fold in (str, lambda text: " ".join(text.casefold().split())):
            matches = [i for i, other in enumerate(self.names) if fold(other) == fold(name)]
            if len(matches) > 1:
                raise SurfaceError(f'{len(matches)} columns are called "{name}". Rename one.')
            if matches:
                return matches[0]
        known = ", ".join(self.names[:20])
        raise SurfaceError(
            f'there is no column "{name}", only {known}.{suggestion(name, self.names)}'
        )

    def points(self, x: str, y: str, decimal: str | None = None, classes: bool = False) -> Points:
        """With `classes`, y may hold two words, which become 0 and 1 in alphabetical order."""
        xs, ys = self._numbers(x, decimal), self._classes(y) if classes else None
        ys = self._numbers(y, decimal) if ys is None else ys
        usable = np.isfinite(xs) & np.isfinite(ys)
        for i in range(max(len(self.rows) - 3, 0), len(self.rows)):
            usable[i] &= not any(_SUMMARY.fullmatch(cell.strip()) for cell in self.rows[i])
        return Points(xs[usable], ys[usable], left_out=int((~usable).sum()))

    def _classes(self, name: str) -> Any:
        cells = [cell.strip().casefold() for cell in self.cells(self.column(name))]
        words = sorted(set(cells) - _MISSING)
        if len(words) != 2 or any(map(is_number, words)):
            return None
        return np.array([words.index(cell) if cell in words else np.nan for cell in cells])

    def _numbers(self, name: str, decimal: str | None) -> Any:
        cells = self.cells(self.column(name))
        numbers = np.array(read_numbers(cells, decimal or self._decimal_mark(name, cells)))
        unread = [
            i
            for i in np.flatnonzero(np.isnan(numbers))
            if cells[i].strip().casefold() not in _MISSING
        ]
        if len(unread) > len(cells) / 2:
            line, cell = self.lines[unread[0]], cells[unread[0]][:40]
            raise SurfaceError(f'column "{name}" does not hold numbers: line {line} has "{cell}".')
        return numbers

    def _decimal_mark(self, name: str, cells: list[str]) -> str:
        """The column's own evidence first, then its neighbours', then the separator's."""
        marked = {mark: [cell for cell in cells if mark in cell] for mark in ".,"}
        proofs = _proofs(marked["."]) | _proofs(marked[","])
        if len(proofs) == 2:
            point, comma = (
                f'"{proofs[mark]}" on line {self.lines[cells.index(proofs[mark])]}' for mark in ".,"
            )
            raise SurfaceError(
                f'column "{name}" mixes decimal points and commas: {point}, {comma}.'
            )
        proofs = proofs or _proofs([cell for row in self.rows[:200] for cell in row])
        if len(proofs) == 1:
            return next(iter(proofs))
        doubtful = next((cell for cell in marked["."] + marked[","] if is_number(cell)), None)
        if doubtful is None or self.delimiter == ",":
            return "."
        if self.delimiter == ";" and not marked["."]:
            return ","
        raise SurfaceError(
            f'"{doubtful}" on line {self.lines[cells.index(doubtful)]} could have decimals or '
            'thousands. Choose the decimal mark ("decimal": "." or "," in a scenario).'
        )


def _proofs(cells: list[str]) -> dict[str, str]:
    """The first cell that is a number under just one decimal mark."""
    for cell in cells:
        if len(marks := decimal_marks(cell)) == 1:
            return {marks.pop(): cell}
    return {}


def read_table(content: bytes) -> Table:
    if len(content) > MOST_MEGABYTES * 1_000_000:
        raise SurfaceError(f"the file is larger than {MOST_MEGABYTES} MB.")
    text = decode(content)
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +| +(?=\r?$)", "", text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows, lines = [], []
    try:
        for row in islice((row for row in reader if "".join(row).strip()), MOST_ROWS + 100):
            rows.append(row)
            lines.append(reader.line_num)
    except csv.Error as error:
        raise SurfaceError(
            f"line {lines[-1] + 1 if lines else 1} has a quote out of place ({error})."
        ) from None
    if len(rows) == MOST_ROWS + 100 or max(map(len, rows), default=0) > MOST_COLUMNS:
        raise SurfaceError(f"the file has more than {MOST_ROWS:,} rows or {MOST_COLUMNS} columns.")
    names, first = _header(rows)
    for row, line in zip(rows[first:], lines[first:], strict=True):
        if len(row) > len(names) and any(map(is_number, row[len(names) :])):
            raise SurfaceError(
                f"line {line} has {len(row)} cells under {len(names)} headings. If its numbers "
                "have commas in them, save the file with semicolons or tabs between the cells."
            )
    return Table(names, rows[first:], lines[first:], delimiter)


def _delimiter(text: str) -> str:
    lines = [line for line in text[:100_000].splitlines()[:80] if not _BLANK.fullmatch(line)]
    # Titles and notes sit at the top and bottom, so ask about the middle.
    middle = [line[:500] for line in lines[len(lines) // 3 : len(lines) - len(lines) // 6]]
    offered = next(
        ([mark] for mark in "\t;" if middle and all(mark in line for line in middle)),
        list("\t;,| "),
    )
    dialect = clevercsv.Sniffer().sniff("\n".join(middle), delimiters=offered) if middle else None
    if dialect is None or not dialect.delimiter:
        raise SurfaceError("no columns were found. Put commas, semicolons or tabs between them.")
    return str(dialect.delimiter)


def _header(rows: list[list[str]]) -> tuple[tuple[str, ...], int]:
    """The column names and the first row of data, below any title."""
    top = [[cell.strip() for cell in row] for row in rows[:100]]
    filled = [sum(map(bool, row)) for row in top]
    numeric = [sum(map(is_number, row)) for row in top]
    if not any(numeric):
        raise SurfaceError("the file has no numbers in its first 100 rows.")
    usual_numbers = Counter(count for count in numeric if count).most_common(1)[0][0]
    first_full = numeric.index(usual_numbers)
    headings = [
        i
        for i in range(first_full)
        if filled[i] >= 2 and not numeric[i] and not set(top[i]) <= _MISSING
    ]
    # A row of units, such as (cm), lies between the headings and the data.
    named = [i for i in headings if not all(cell[:1] in "([" for cell in top[i])]
    if not named:
        return tuple(f"column {i + 1}" for i in range(max(map(len, top)))), first_full
    heading = next(i for i in reversed(named) if filled[i] == max(filled[j] for j in named))
    return tuple(name or f"column {i + 1}" for i, name in enumerate(top[heading])), headings[-1] + 1
