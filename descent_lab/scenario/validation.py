"""Checks input against the declarations, and words every failure for the person who typed it."""

import numbers
import re
import reprlib
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Self

import numpy as np
from frozendict import frozendict
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from descent_lab.optimizers.parameters import Parameter
from descent_lab.scenario.errors import ScenarioError
from descent_lab.surfaces.errors import suggestion

MOST_LIST_ITEMS = 32
LONGEST_NAME = 200


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 2

    def repr_int(self, x: int, level: int) -> str:
        """Python refuses to write out a number of thousands of digits."""
        return super().repr_int(x, level) if x.bit_length() < 2000 else "an absurdly long number"


def shown(value: Any) -> str:
    return f'"{value[:60]}"' if isinstance(value, str) else _Brief().repr(value)


def known_name(field: str, name: Any, known: Collection[str], what: str) -> str:
    """The declared spelling of a name, whatever its letter case and punctuation."""

    def folded(text: str) -> str:
        return re.sub(r"[-_\s]", "", text.casefold())

    if not isinstance(name, str):
        raise ScenarioError(field, f"must be the name of {what}, not {shown(name)}.")
    if name in known:
        return name
    wanted = folded(name[:LONGEST_NAME])
    if match := next((other for other in known if folded(other) == wanted), None):
        return match
    choices = f" Choose from {', '.join(known)}." if known else " There are none here."
    raise ScenarioError(field, f"{shown(name)} is not {what}.{suggestion(name, known) or choices}")


def number(field: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_real and low <= value <= high and (not whole or value == int(value))):
        bounds = f"{low:,.0f} to {high:,.0f}" if whole else f"{low:g} to {high:g}"
        kind = "a whole number" if whole else "a number"
        raise ScenarioError(field, f"must be {kind} from {bounds}, not {shown(value)}.")
    return int(value) if whole else float(value)


def several_numbers(
    field: str, values: Any, counts: range, low: float, high: float
) -> tuple[float, ...]:
    if not isinstance(values, list | tuple | np.ndarray) or len(values) not in counts:
        count = counts[0] if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        raise ScenarioError(field, f"must be a list of {count} numbers, not {shown(values)}.")
    return tuple(number(f"{field}[{i}]", value, low, high) for i, value in enumerate(values))


def setting(field: str, parameter: Parameter, value: Any) -> Any:
    match parameter.kind:
        case "choice":
            return known_name(
                field, value, parameter.choices, f"a {parameter.name.replace('_', ' ')}"
            )
        case "list":
            return several_numbers(
                field, value, range(1, MOST_LIST_ITEMS + 1), parameter.low, parameter.high
            )
        case "switch":
            if not isinstance(value, bool):
                raise ScenarioError(field, f"must be true or false, not {shown(value)}.")
            return value
        case _:
            return number(field, value, parameter.low, parameter.high, parameter.kind == "count")


def named_values(field: str, given: Any, known: Collection[str], what: str) -> dict[str, Any]:
    """The mapping under its declared keys. A null is as good as no entry."""
    if not isinstance(given, Mapping):
        raise ScenarioError(field, f"must be an object of names and values, not {shown(given)}.")
    values = {}
    for key, value in given.items():
        place = f"{field}.{str(key)[:60]}".lstrip(".")
        name = known_name(place, key, known, what)
        if name in values:
            raise ScenarioError(place, "is given twice.")
        values[name] = value
    return {name: value for name, value in values.items() if value is not None}


def settings(field: str, given: Any, parameters: Iterable[Parameter], owner: str) -> Any:
    declared = {parameter.name: parameter for parameter in parameters}
    values = named_values(field, given, declared, f"a parameter of {owner}")
    return frozendict(
        {
            name: setting(f"{field}.{name}".lstrip("."), parameter, values[name])
            for name, parameter in declared.items()
            if name in values
        }
    )


class Checked(BaseModel):
    """Immutable and hashable. `check` turns the raw values into the fields' own."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    def __eq__(self, other: object) -> bool:
        """By value alone: a resolved scenario equals the same values read from a file."""
        return isinstance(other, Checked) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        return values

    @model_validator(mode="before")
    @classmethod
    def _check_values(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        values = named_values("", given, cls.model_fields, "a known key")
        for name, declared in cls.model_fields.items():
            if declared.is_required() and name not in values:
                raise ScenarioError(name, "is missing.")
        return cls.check(values)

    @classmethod
    def read(cls, given: Any, field: str = "") -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first.get("ctx", {}).get("error")
            if not isinstance(cause, ScenarioError):
                problem = (
                    f"{first['msg'].replace('Input should', 'must')}, not {shown(first['input'])}."
                )
                cause = ScenarioError(str(first["loc"][0]) if first["loc"] else "", problem)
            raise ScenarioError(
                f"{field}.{cause.field}".strip(".") or "scenario", cause.problem, cause.offers
            ) from None
