"""Reads what was typed into a field. Text that is no value is passed on, to be refused by name."""

import re
from contextlib import suppress

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.engine.schedules import DECAYS, WARMUP
from descent_lab.surfaces.data.numbers import decimal_marks

_PARAMETERS = [
    WARMUP,
    *(p for owners in (OPTIMIZERS, DECAYS) for owner in owners.values() for p in owner.parameters),
]
WORDS = {"label", "colour", "name", *(p.name for p in _PARAMETERS if p.kind == "choice")}
WHOLE = {"steps", "seed", "batch_size", *(p.name for p in _PARAMETERS if p.kind == "count")}
LISTS = {p.name for p in _PARAMETERS if p.kind == "list"}
OFF_AT_ZERO = {"clip", "batch_size"}

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s]\d{3})+")


def read_typed(setting: str, value: object) -> object:
    """None stands for the default."""
    if isinstance(value, str) and setting in LISTS:
        return [_number(item) for item in value.replace(";", " ").replace(", ", " ").split()]
    if isinstance(value, str) and setting not in WORDS:
        # In a whole number, 1,000 can only be a thousand.
        is_grouped = setting in WHOLE and _GROUPED.fullmatch(value.strip())
        value = _number(re.sub(r"\D", "", value) if is_grouped else value)
    return None if value == "" or (value == 0 and setting in OFF_AT_ZERO) else value


def _number(text: str) -> float | str | None:
    text = text.strip().replace("−", "-")
    if text.casefold() in ("", "auto", "off", "all"):
        return None
    # 0,05 can only be a decimal, but 1,500 is left for the user to spell out.
    with suppress(ValueError):
        number = float(text.replace(",", ".") if decimal_marks(text) == {","} else text)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    return text
