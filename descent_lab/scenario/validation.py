"""What our pydantic models share: forgiving names, and constraints that say all they want."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self

from frozendict import frozendict
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetCoreSchemaHandler,
    StrictBool,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from descent_lab.optimizers.parameters import Parameter
from descent_lab.scenario.errors import ScenarioError, blaming, shown, translated
from descent_lab.surfaces.errors import suggestion

LARGEST = 1e100
MOST_LIST_ITEMS = 32
LONGEST_NAME = 200


@dataclass(frozen=True)
class Between:
    """For a float or an int. 2.0 is a whole number, but "2" and true are no numbers."""

    low: float
    high: float

    def __get_pydantic_core_schema__(self, kind: type, _: GetCoreSchemaHandler) -> CoreSchema:
        schema: CoreSchema = core_schema.float_schema(strict=True, ge=self.low, le=self.high)
        wanted = f"must be a number from {self.low:g} to {self.high:g}"
        if kind is int:
            schema = core_schema.chain_schema([schema, core_schema.int_schema()])
            wanted = f"must be a whole number from {self.low:,.0f} to {self.high:,.0f}"
        return core_schema.custom_error_schema(schema, "between", custom_error_message=wanted)


def items(fewest: int, most: int, noun: str = "numbers") -> BeforeValidator:
    """Pydantic's own bounds would read the items first, and its tuples would take a set."""

    def listed(given: Any) -> Any:
        values = given.tolist() if hasattr(given, "tolist") else given
        if isinstance(values, list | tuple) and fewest <= len(values) <= most:
            return values
        count = f"{fewest} to {most:,}" if fewest < most else most
        raise ScenarioError("", f"must be a list of {count} {noun}, not {shown(given)}.")

    return BeforeValidator(listed)


Text = Annotated[str, StringConstraints(strict=True, max_length=200)]
Coordinate = Annotated[float, Between(-LARGEST, LARGEST)]
Point = Annotated[tuple[Coordinate, Coordinate], items(2, 2)]
_adapter = cache(TypeAdapter)


def validated(field: str, value: Any, kind: Any) -> Any:
    """For a value that is no field of a model."""
    with blaming(field):
        return _adapter(kind).validate_python(value)


def number(field: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    return validated(field, value, Annotated[int if whole else float, Between(low, high)])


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


def one_of(known: Collection[str], what: str) -> BeforeValidator:
    return BeforeValidator(lambda name: known_name("", name, known, what))


def named_values(
    field: str, given: Any, known: Collection[str], what: str = "a known key"
) -> dict[str, Any]:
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


@cache
def _type_of(parameter: Parameter) -> Any:
    bounds = Between(parameter.low, parameter.high)
    match parameter.kind:
        case "choice":
            what = f"a {parameter.name.replace('_', ' ')}"
            return Annotated[str, one_of(parameter.choices, what)]
        case "list":
            return Annotated[tuple[Annotated[float, bounds], ...], items(1, MOST_LIST_ITEMS)]
        case "switch":
            return StrictBool
        case "count":
            return Annotated[int, bounds]
        case _:
            return Annotated[float, bounds]


def settings(field: str, given: Any, parameters: Iterable[Parameter], owner: str) -> Any:
    """Those that are given, in the declared order."""
    declared = {parameter.name: parameter for parameter in parameters}
    values = named_values(field, given, declared, f"a parameter of {owner}")
    return frozendict(
        {
            name: validated(f"{field}.{name}".lstrip("."), values[name], _type_of(parameter))
            for name, parameter in declared.items()
            if name in values
        }
    )


class Model(BaseModel):
    """Immutable and hashable. What depends on several fields is done in `model_post_init`."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    def __eq__(self, other: object) -> bool:
        """By value alone: a resolved scenario equals the same values read from a file."""
        return isinstance(other, Model) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def spelled_out(cls, given: Any) -> dict[str, Any]:
        """The input under the fields' own keys."""
        return named_values("", given, cls.known_keys())

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: Any) -> Any:
        return given if isinstance(given, cls) else cls.spelled_out(given)

    def _fill_in(self, **values: Any) -> None:
        vars(self).update(values)

    @classmethod
    def read(cls, given: Any, field: str = "") -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            cause = translated(error, field)
        raise ScenarioError(cause.field or "scenario", cause.problem, cause.offers)
