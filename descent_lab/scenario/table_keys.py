"""The keys of a surface that settle how its data file is read."""

import codecs
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, shown
from descent_lab.surfaces.data.dates import ORDERS
from descent_lab.surfaces.data.table import Hints
from descent_lab.surfaces.data.table.hints import SEPARATORS
from descent_lab.surfaces.data.table.text import ENCODINGS

LAST_LINE = 100_000_000
MOST_SPANS = 1000
_SPAN = re.compile(r"([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?")
_CODECS = {codecs.lookup(name).name: name for name in ENCODINGS}


def hints_in(surface: Mapping[str, Any]) -> Hints:
    readers: dict[str, Callable[[str, Any], Any]] = {
        "encoding": _encoding,
        "separator": _separator,
        "heading_row": lambda field, given: check.number(field, given, 0, LAST_LINE, whole=True),
        "decimal": _decimal,
        "date_order": lambda field, given: check.known_name(field, given, ORDERS, "a date order"),
        "leave_out": _lines,
        "keep": _lines,
    }
    given = {key: value for key, value in surface.items() if key in readers and value is not None}
    return Hints(**{key: readers[key](f"surface.{key}", value) for key, value in given.items()})


def _encoding(field: str, given: Any) -> str:
    with suppress(LookupError, TypeError, ValueError):
        return _CODECS[codecs.lookup(given).name]
    return check.known_name(field, given, ENCODINGS, "a known encoding")


def _separator(field: str, given: Any) -> str:
    if given in list(SEPARATORS.values()):
        return str(given)
    return SEPARATORS[check.known_name(field, given, SEPARATORS, "a separator")]


def _decimal(field: str, given: Any) -> str:
    if given not in (".", ","):
        raise ScenarioError(field, f'must be "." or ",", not {shown(given)}.')
    return str(given)


def _lines(field: str, given: Any) -> tuple[range, ...]:
    items = given if isinstance(given, list | tuple) else [given]
    if len(items) > MOST_SPANS:
        raise ScenarioError(field, f'takes up to {MOST_SPANS:,} items. Use spans, such as "7-40".')
    spans = []
    for item in items:
        text = (
            item
            if isinstance(item, str)
            else str(check.number(field, item, 0, LAST_LINE, whole=True))
        )
        found = _SPAN.fullmatch(text.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not (span and span.start):
            raise ScenarioError(
                field,
                f'must list line numbers or spans, such as [5, "7-9"], not {shown(item)}.',
            )
        spans.append(span)
    return tuple(spans)
