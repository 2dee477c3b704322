"""From a column's cells to its values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data import dates
from descent_lab.surfaces.data.numbers import (
    CURRENCY,
    decimal_marks,
    is_number,
    read_numbers,
)
from descent_lab.surfaces.data.table.cells import (
    Kind,
    folded,
    is_missing,
    kind_of,
    split_unit,
    spread,
)
from descent_lab.surfaces.data.table.hints import Hints, Question, quoted
from descent_lab.surfaces.errors import SurfaceError

_PACKED_DATE = re.compile(r"(?:1[89]|20)\d\d[01]\d[0-3]\d")
_NAME_OF_DATES = re.compile(r"\b(?:dat[ae]|datum|day|fecha|yyyymmdd)\b|日期|日付")
_DIGITS_ALIKE = str.maketrans("23456789", "1" * 8)
_NAME_OF_SERIALS = re.compile(r"dat[ae]|datum|fecha|date ?/? ?time|日期|日付")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_SEASON = re.compile(r"(\d{4})[-–/](\d\d|\d{4})")


class Column(NamedTuple):
    name: str
    cells: Sequence[str]
    lines: Sequence[int]

    def cite(self, cell: str) -> str:
        return f"{quoted(cell)} on line {self.lines[self.cells.index(cell)]:,}"


class Values(NamedTuple):
    numbers: Floats
    """NaN where a cell has no value."""
    note: str = ""
    """How the cells were read, where that is not plain to see."""
    decimal: str | None = None
    """The decimal mark, in a column of plain numbers: only those have sums and means."""


def read_column(column: Column, hints: Hints, separator: str, others: Iterable[str]) -> Values:
    """`others` are cells from the whole table, as evidence of its decimal mark."""
    sample = [cell.strip() for cell in spread([cell for cell in column.cells if cell])]
    sample = [cell for cell in sample if not is_missing(cell)]

    def mostly(found: Iterable[object]) -> bool:
        return sum(map(bool, found)) > len(sample) / 2

    if mostly(map(_season_start, sample)):
        years = [_season_start(cell.strip()) or np.nan for cell in column.cells]
        return Values(np.array(years, dtype=float), "the year in which each span starts")
    is_headed_as_dates = hints.date_order or _NAME_OF_DATES.search(folded(column.name))
    if is_headed_as_dates and mostly(map(_PACKED_DATE.fullmatch, sample)):
        cells = (cell.strip() for cell in column.cells)
        return _dates(column._replace(cells=[f"{c[:4]}-{c[4:6]}-{c[6:]}" for c in cells]), None)
    if _NAME_OF_SERIALS.fullmatch(folded(column.name)) and mostly(map(_is_serial, sample)):
        days = read_numbers(column.cells, "," if any("," in cell for cell in sample) else ".")
        return Values(dates.serials_as_years(days), "a spreadsheet's day numbers, as years")
    kinds = Counter(map(kind_of, sample))
    match max((Kind.NUMBER, Kind.DATE, Kind.TIME), key=lambda kind: kinds[kind]):
        case Kind.DATE:
            return _dates(column, hints.date_order)
        case Kind.TIME:
            return _times(column)
    if mostly(dates.read_month(cell) > 0 for cell in sample):
        months = np.array([dates.read_month(cell) for cell in column.cells])
        return Values(dates.unwound(months, 12), "months, counted from January as 1")
    unit, count = Counter(split_unit(cell)[1] for cell in sample or [""]).most_common(1)[0]
    if unit := unit if count > len(sample) / 2 else "":
        cells = (cell.strip().removesuffix(unit) for cell in column.cells)
        column = column._replace(cells=list(cells))
    decimal = hints.decimal or _decimal_mark(column, separator, others)
    has_commas = decimal == "," and any("," in cell for cell in sample)
    notes = [f"in {unit}"] * bool(unit) + ["with decimal commas"] * has_commas
    return Values(read_numbers(column.cells, decimal), ", ".join(notes), decimal)


def read_classes(column: Column, is_sample: Sequence[bool]) -> Values | None:
    """Two words become 0 and 1, in alphabetical order."""
    cells = [cell.strip().casefold() for cell in column.cells]
    found = {cell for cell, counts in zip(cells, is_sample, strict=True) if counts}
    words = sorted(cell for cell in found if not is_missing(cell))
    if len(words) != 2 or any(map(is_number, words)):
        return None
    numbers = np.array([words.index(cell) if cell in words else np.nan for cell in cells])
    return Values(numbers, f"{quoted(words[0])} as 0 and {quoted(words[1])} as 1")


def _is_serial(cell: str) -> bool:
    found = _SERIAL.fullmatch(cell)
    return found is not None and int(found[1]) in dates.SERIALS


def _season_start(cell: str) -> int | None:
    """2019-20 is a school year or a season."""
    found = _SEASON.fullmatch(cell)
    return int(found[1]) if found and str(int(found[1]) + 1).endswith(found[2]) else None


def _dates(column: Column, order: str | None) -> Values:
    moments = dates.read_moments(column.cells)
    order = order or _date_order(column, moments)
    spelling = next((moment.days for moment in moments if order in moment.days), {})
    is_anywhere_alike = len(spelling) == len(dates.ORDERS) and len(set(spelling.values())) == 1
    note = "dates" if is_anywhere_alike else f"dates, {dates.ORDERS[order].lower()},"
    return Values(dates.as_years(moments, order), f"{note} as years")


def _date_order(column: Column, moments: list[dates.Moment]) -> str:
    counts = Counter(order for moment in moments for order in moment.days)
    best = [order for order in dates.ORDERS if counts[order] == max(counts.values())]
    # Two digits for the year come first only where dashes follow them.
    if len(best) > 1 and not any("-" in cell[:3] for cell in spread(column.cells)):
        best = [order for order in best if order != "ymd"]
    for cell, moment in zip(column.cells, moments, strict=True):
        if best[0] not in moment.days and moment.days.keys() & {"dmy", "mdy"}:
            other = next(order for order in moment.days)
            proof = next(
                text
                for text, days in zip(column.cells, (m.days for m in moments), strict=True)
                if best[0] in days and other not in days
            )
            raise Question(
                f'column "{column.name}" mixes two orders of day and month: '
                f"{column.cite(proof)}, {column.cite(cell)}.",
                {dates.ORDERS[order]: {"date_order": order} for order in (best[0], other)},
            )
    for cell, moment in zip(column.cells, moments, strict=True):
        days = {order: moment.days[order] for order in best if order in moment.days}
        if len(set(days.values())) > 1:
            other = "month" if days.keys() >= {"dmy", "mdy"} else "year"
            raise Question(
                f"in {column.cite(cell)}, the day and the {other} could swap.",
                {
                    f"{dates.ORDERS[order]}: {dates.in_words(day)}": {"date_order": order}
                    for order, day in days.items()
                },
            )
    return best[0]


def _times(column: Column) -> Values:
    times = np.array([dates.read_time(cell) for cell in column.cells])
    by_fields = {cell.count(":"): cell for cell in compress(column.cells, times >= 0)}
    if len(by_fields) > 1:
        raise SurfaceError(
            f'column "{column.name}" has times of two and of three fields: '
            f"{column.cite(by_fields[1])}, {column.cite(by_fields[2])}. Write all with their hours."
        )
    unwound = dates.unwound(times, 24)
    note = "times in hours" if 2 in by_fields else "times in their first unit, so 1:30 is 1.5"
    passes_midnight = not np.array_equal(times, unwound, equal_nan=True)
    return Values(unwound, note + ", counting on past midnight" * passes_midnight)


def _decimal_mark(column: Column, separator: str, others: Iterable[str]) -> str:
    """The column's own evidence first, then its neighbours', then the separator's."""
    marked = {mark: [cell for cell in column.cells if mark in cell] for mark in ".,"}
    proofs = _first_proof(marked["."]) | _first_proof(marked[","])
    if len(proofs) == 2:
        raise Question(
            f'column "{column.name}" mixes decimal points and commas: '
            f"{column.cite(proofs['.'])}, {column.cite(proofs[','])}.",
            {
                "Use the rows with points": {"decimal": "."},
                "Use the rows with commas": {"decimal": ","},
            },
        )
    doubtful = next((cell for cell in marked["."] + marked[","] if is_number(cell)), None)
    if proofs or doubtful is None:
        return next(iter(proofs), ".")
    # Money has no third decimal, so what its neighbours or the separator say is not enough.
    is_money = bool(CURRENCY.search(doubtful))
    if is_money and "," in doubtful and doubtful.lstrip("-( ")[0] in "$£¥₹":
        return "."
    suggested = next(iter(_first_proof(others)), None)
    if suggested is None and separator == ",":
        suggested = "."
    # Whole numbers beside 1,200 would be written 950,000 if that were three decimals.
    has_whole = any(cell.strip().isdecimal() and len(cell.strip()) == 3 for cell in column.cells)
    if suggested is None and separator == ";" and not (marked["."] or has_whole):
        suggested = ","
    if suggested and not (is_money and suggested in doubtful and separator != ","):
        return suggested
    raise Question(
        f"{column.cite(doubtful)} could have decimals or thousands.",
        {f"It is {read_numbers([doubtful], mark)[0]:.12g}": {"decimal": mark} for mark in ".,"},
    )


def _first_proof(cells: Iterable[str]) -> dict[str, str]:
    """The first cell that is a number under just one decimal mark."""
    shapes = set()
    for cell in cells:
        # Only the places of the marks matter, and whether a zero leads.
        if (shape := cell.translate(_DIGITS_ALIKE)) not in shapes:
            shapes.add(shape)
            if len(marks := decimal_marks(cell)) == 1:
                return {marks.pop(): cell}
    return {}
