"""Numbers as spreadsheets write them, with a point or a comma for the decimals."""

import re
from collections.abc import Iterable

_CURRENCY = r"[$€£¥₹%]|CHF|EUR|USD|GBP|kr\.?|zł|R\$"
_DECORATION = re.compile(rf"{_CURRENCY}|^'|(?<=\d)[ '’\u00a0\u202f\u2009](?=\d{{3}}(?!\d))")
# Typographic minus signs, and the full-width forms of East Asian keyboards.
_ASCII_FORMS = {ord("−"): "-", ord("–"): "-"} | {
    0xFEE0 + code: chr(code) for code in range(33, 127)
}


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{thousands}\d{{2,3}})*\{thousands}\d{{3}})"
    return re.compile(rf"[-+]?({whole}(\{decimal}\d*)?|\{decimal}\d+)([eE][-+]?\d+)?", re.ASCII)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def plain(cell: str) -> str:
    """Without currency, percent sign or spaced thousands; (5) and 5- become -5."""
    text = _DECORATION.sub("", cell.translate(_ASCII_FORMS).strip()).strip()
    if text[:1] + text[-1:] == "()":
        return "-" + text[1:-1].strip()
    if text[-1:] == "-":
        return "-" + text[:-1]
    return text[0] + text[1:].lstrip() if text[:1] in ("-", "+") else text


def is_number(cell: str) -> bool:
    text = plain(cell)
    return any(spelling.fullmatch(text) for spelling in SPELLINGS.values())


def decimal_marks(cell: str) -> set[str]:
    """The decimal marks under which this is a number: 1.5 has one, 15 and 1.500 have both."""
    text = plain(cell)
    return {mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(text)}


def read_numbers(cells: Iterable[str], decimal: str) -> list[float]:
    """NaN where a cell is no number."""
    matches = SPELLINGS[decimal].fullmatch
    to_python = str.maketrans({".": "", ",": "."} if decimal == "," else {",": ""})
    texts = (cell if matches(cell) else plain(cell) for cell in cells)
    return [float(text.translate(to_python)) if matches(text) else float("nan") for text in texts]
