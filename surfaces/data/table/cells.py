"""What a single cell holds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from itertools import repeat
from math import isnan
from typing import TypeVar

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.data.dates import is_date, read_time
from descent_lab.surfaces.data.numbers import is_number

T = TypeVar("T")

MOST_COLUMNS = 500
MOST_ROWS_ABOVE_DATA = 100
"""How far above the data the headings are looked for."""
MISSING = {"", "-", "--", "---", "–", "—", ".", "..", "...", "?", ":", "*"} | {
    *("na", "n/a", "n.a.", "n.d.", "#n/a", "#nv", "<na>", "nan", "nat", "null", "none", "missing")
}
_UNIT = (
    r"(?:[kcmµμunMG]?(?:m|g|s|l|L|V|A|W|Wh|N|J|Hz|Pa|Ω|mol|bar|eV|B)|hPa|dB|K|h|min|sec|hrs?|yrs?"
    r"|in|ft|mi|lbs?|oz|mph|kph|mpg|rpm|bpm|ppm|ppb|psi|k?cal|mmHg|[Oo]hms?|rad|deg ?[CF]?|° ?[CF]?"
    r"|℃|(?:second|minute|hour|day|week|month|year|meter|metre|gram|volt|degree|mile|pound)s|inches)"
    r"(?:\^?[23]|[²³])?"
)
UNIT = re.compile(rf"{_UNIT}(?:[/·]{_UNIT}){{0,2}}")
LONGEST_UNIT = 12
_WITH_UNIT = re.compile(rf"(?<=\d)\s?({UNIT.pattern})$")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_COMMENT = re.compile(r"(?:#++|%++|//)(?:\s|$)")


class Kind(Enum):
    MISSING = auto()
    WORD = auto()
    NUMBER = auto()
    DATE = auto()
    TIME = auto()
    FAULTY = auto()
    """Meant as a value, such as <0.1 or #DIV/0!."""


VALUES = frozenset({Kind.NUMBER, Kind.DATE, Kind.TIME})
Shape = tuple[tuple[int, Kind], ...]
"""Which cells of a row hold values, and of what kind."""


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def split_unit(cell: str) -> tuple[str, str]:
    """12 kg is "12" and "kg"."""
    text = cell.strip()
    found = _WITH_UNIT.search(text, max(len(text) - LONGEST_UNIT, 0))
    return (text[: found.start()], found[1]) if found else (text, "")


def kind_of(cell: str) -> Kind:
    checkpoint()
    if is_missing(cell):
        return Kind.MISSING
    if _DIGIT.search(cell):
        if is_number(cell) or is_number(split_unit(cell)[0]):
            return Kind.NUMBER
        if is_date(cell):
            return Kind.DATE
        if not isnan(read_time(cell)):
            return Kind.TIME
    is_error = cell.startswith("#") and cell.endswith(("!", "?"))
    return Kind.WORD if _LETTER.search(cell) and not is_error else Kind.FAULTY


def is_value(cell: str) -> bool:
    return kind_of(cell) in VALUES


def is_comment(row: Sequence[str]) -> bool:
    return bool(_COMMENT.match(row[0]))


def shape_of(row: Sequence[str]) -> Shape:
    return tuple((i, kind) for i, kind in enumerate(map(kind_of, row)) if kind in VALUES)


def usual_shape(shapes: Sequence[Shape], weights: Sequence[float] = ()) -> Shape:
    """That of the table's rows. Notes often hold one number, so rows with two count for more."""
    totals: dict[Shape, float] = defaultdict(float)
    for shape, weight in zip(shapes[::-1], weights[::-1] or repeat(1.0), strict=False):
        totals[shape] += weight * (0, 1, 5)[min(len(shape), 2)]
    return max(totals, key=totals.__getitem__, default=())


def spread(items: Sequence[T], count: int = 100) -> list[T]:
    """Fewer than twice `count` items, from end to end."""
    return list(items[:: max(len(items) // count, 1)])


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().lstrip("#").split())
