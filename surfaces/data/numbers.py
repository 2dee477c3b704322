"""Numbers as spreadsheets write them, with a point or a comma for the decimals."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from descent_lab.surfaces.arrays import Floats

LONGEST_NUMBER = 200
CURRENCY = re.compile(r"R\$|US\$|[$€£¥₹₩₽₺元円]|CHF|EUR|USD|GBP|kr\.?|zł|Kč")
_DECORATION = re.compile(
    rf"""{CURRENCY.pattern}|%|^'|'$|^="|"$|(?<=\d)[ '’\u00a0\u202f\u2009](?=\d{{3}}(?!\d))"""
)
# Fortran's 1.5D+03, and 1.5 × 10^3.
_POWER_OF_TEN = re.compile(r"(?<=\d)(?:[dD](?=[-+]\d)| ?[x×*·] ?10\^)")
_WITH_ERROR = re.compile(r"([^ ±]++) ?(?:±|\+/-) ?[\d.,]++")
# Typographic minus signs, the full-width forms of East Asian keyboards, and invisible marks.
_ASCII_FORMS: dict[int, str] = (
    dict.fromkeys(map(ord, "−–"), "-")
    | {0xFEE0 + code: chr(code) for code in range(33, 127)}
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"), "")
)
_BEYOND_PYTHONS_FLOATS = re.compile(r"[^-+0-9.eE ]")


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d++|[1-9]\d{{0,2}}(\{thousands}\d{{2,3}})*\{thousands}\d{{3}})"
    return re.compile(rf"[-+]?({whole}(\{decimal}\d*+)?|\{decimal}\d++)([eE][-+]?\d++)?", re.ASCII)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def plain(cell: str) -> str:
    """Without currency, percent sign, spaced thousands or ± error; (5) and 5- become -5."""
    if len(cell) > LONGEST_NUMBER and len(cell := cell.strip()) > LONGEST_NUMBER:
        return ""
    text = _DECORATION.sub("", cell.translate(_ASCII_FORMS).strip()).strip()
    text = _POWER_OF_TEN.sub("e", text)
    if text[:1] + text[-1:] == "()":
        return "-" + text[1:-1].strip()
    if (text[:1] in "([") != (text[-1:] in ")]"):
        text = text.strip("([]) ")  # One end of a point, such as (1, 2).
    if found := _WITH_ERROR.fullmatch(text):
        text = found[1]
    if text[-1:] == "-":
        return "-" + text[:-1]
    return text[0] + text[1:].lstrip() if text[:1] in ("-", "+") else text


def is_number(cell: str) -> bool:
    return bool(SPELLINGS["."].fullmatch(cell) or decimal_marks(cell))


def decimal_marks(cell: str) -> set[str]:
    """The decimal marks under which this is a number: 1.5 has one, 15 and 1.500 have both."""
    text = plain(cell)
    return {mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(text)}


def read_numbers(cells: Sequence[str], decimal: str) -> Floats:
    """NaN where a cell is no number."""
    if decimal == "." and not _BEYOND_PYTHONS_FLOATS.search("".join(cells)):
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells])
    matches, thousands = SPELLINGS[decimal].fullmatch, "." if decimal == "," else ","

    def read(cell: str) -> float:
        if not (matches(cell) or matches(cell := plain(cell))):
            return np.nan
        return float(cell.replace(thousands, "").replace(decimal, "."))

    return np.array([read(cell) for cell in cells])


def last_place(cell: str, decimal: str) -> float:
    """What a 1 in the number's last written digit is worth: 0.01 for 2.50."""
    digits, _, power = plain(cell).lower().partition("e")
    return float(f"1e{power or 0}") * 0.1 ** len(digits.partition(decimal)[2])
