"""The three ways to give a surface: by name, by formula and by data."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from frozendict import frozendict
from pydantic import (
    BeforeValidator,
    Discriminator,
    FailFast,
    SkipValidation,
    StrictBool,
    StrictStr,
    Tag,
    field_validator,
)

from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, blaming, shown
from descent_lab.scenario.validation import LARGEST, Between, Coordinate, Model, Text, items, one_of
from descent_lab.surfaces.builtin import BUILTINS, Slider
from descent_lab.surfaces.data.models import MODELS
from descent_lab.surfaces.data.points import (
    DATASETS,
    LARGEST_VALUE,
    MOST_ROWS,
    Points,
    builtin_points,
)
from descent_lab.surfaces.errors import suggestion
from descent_lab.surfaces.formula.limits import MOST_LETTERS
from descent_lab.surfaces.formula.names import canonical
from descent_lab.surfaces.formula.parser import Formula, parse
from descent_lab.surfaces.view import View

_Edges = Annotated[tuple[Coordinate, ...], items(4, 4)]


def checked_view(given: Any, field: str = "") -> View:
    view = View(*check.validated(field, given, _Edges))
    if not all(
        size > 1e-13 * abs(centre) + 1e-100
        for size, centre in zip(view.size, view.centre, strict=True)
    ):
        raise ScenarioError(field, "must be [left, right, bottom, top], each pair rising.")
    return view


def _slider_values(given: Any, sliders: tuple[Slider, ...], owner: str) -> Any:
    values = check.named_values(
        "params", given, [s.name for s in sliders], f"a parameter of {owner}"
    )
    return frozendict(
        {
            s.name: check.number(f"params.{s.name}", values.get(s.name, s.default), s.low, s.high)
            for s in sliders
        }
    )


class NamedSurface(Model):
    name: Annotated[str, one_of(BUILTINS, "a built-in surface")]
    params: SkipValidation[Mapping[str, float]] = frozendict()

    def model_post_init(self, _: Any) -> None:
        self._fill_in(params=_slider_values(self.params, BUILTINS[self.name].sliders, self.name))


def letter_sliders(formula: Formula) -> tuple[Slider, ...]:
    return tuple(Slider(a, a, 1, -LARGEST, LARGEST, "", useful=(-5, 5)) for a in formula.letters)


def listed_parameters(given: Any, field: str = "") -> dict[str, Any]:
    """Under the names that the formula has for them: θ1 for theta_1."""
    if not isinstance(given, Mapping) or len(given) > MOST_LETTERS:
        problem = f"must be an object of up to {MOST_LETTERS} names and values"
        raise ScenarioError(field, f"{problem}, not {shown(given)}.")
    params = {}
    for key, value in given.items():
        if (name := canonical(str(key)) or str(key)[:60]) in params:
            raise ScenarioError(f"{field}.{name}".lstrip("."), "is given twice.")
        if value is not None:
            params[name] = value
    return params


class TypedSurface(Model):
    formula: StrictStr
    variables: tuple[str, ...] = ()
    params: Annotated[Mapping[str, Any], BeforeValidator(listed_parameters)] = frozendict()
    frame: View | Literal["version 1"] | None = None
    """In place of the proposed view. `resolve` replaces "version 1" by what that proposed."""

    @property
    def parsed(self) -> Formula:
        return parse(self.formula, self.variables, tuple(self.params))

    @field_validator("variables", mode="plain")
    @classmethod
    def _read_variables(cls, given: Any) -> tuple[str, ...]:
        if isinstance(given, list | tuple) and len(given) in (1, 2):
            names = tuple((isinstance(name, str) and canonical(name)) or "" for name in given)
            if all(names) and len({*names}) == len(names):
                return names
        problem = f'must be one or two different names, such as ["u", "v"], not {shown(given)}.'
        raise ScenarioError("", problem)

    @field_validator("frame", mode="plain")
    @classmethod
    def _read_frame(cls, given: Any) -> View | str:
        return given if isinstance(given, str) and given == "version 1" else checked_view(given)

    def model_post_init(self, _: Any) -> None:
        with blaming("formula"):
            formula = self.parsed
        self._fill_in(
            variables=self.variables or formula.own_variables,
            params=_slider_values(self.params, letter_sliders(formula), "this formula"),
        )


Column = Annotated[
    tuple[Annotated[float, Between(-LARGEST_VALUE, LARGEST_VALUE)], ...],
    FailFast(),
    items(1, MOST_ROWS, "rows of one number"),
]


class _Columns(Model):
    x: Column
    y: Column
    left_out: Annotated[int, Between(0, 1e9)] = 0


class FittedSurface(Model):
    data: str | Points
    model: Annotated[str, one_of(MODELS, "a model")] = "line"
    x: Text = "x"
    y: Text = "y"
    standardise: StrictBool = False

    @property
    def points(self) -> Points:
        return builtin_points(self.data) if isinstance(self.data, str) else self.data

    @field_validator("data", mode="plain")
    @classmethod
    def _read_data(cls, given: Any) -> str | Points:
        if not isinstance(given, str | Points):
            with blaming(""):
                return Points(**dict(_Columns.model_validate(given)))
        if isinstance(given, str) and given not in DATASETS:
            advice = suggestion(given, DATASETS) or (
                " A path is honoured only from the command line or Python; "
                "in the page, upload the file."
            )
            known = ", ".join(DATASETS)
            raise ScenarioError("", f"{shown(given)} is not a built-in data set ({known}).{advice}")
        return given

    def model_post_init(self, _: Any) -> None:
        if isinstance(self.data, str):
            dataset, given = DATASETS[self.data], self.model_dump(exclude_unset=True)
            for axis, column in (("x", dataset.x), ("y", dataset.y)):
                what = f"the {axis} column of {self.data}"
                check.known_name(axis, given.get(axis, column), [column], what)
            self._fill_in(model=given.get("model", dataset.model), x=dataset.x, y=dataset.y)


SurfaceSpec = NamedSurface | TypedSurface | FittedSurface
_KINDS = {"name", "formula", "data"}
_KEYS = sorted(
    {*NamedSurface.model_fields, *TypedSurface.model_fields, *FittedSurface.model_fields}
)


def _spelled_out(given: Any) -> Any:
    if isinstance(given, SurfaceSpec):
        return given
    values = check.named_values("", {"name": given} if isinstance(given, str) else given, _KEYS)
    if len(_KINDS.intersection(values)) != 1:
        raise ScenarioError("", 'needs exactly one of "name", "formula" and "data".')
    return values


AnySurface = Annotated[
    Annotated[NamedSurface, Tag("<name>")]
    | Annotated[TypedSurface, Tag("<formula>")]
    | Annotated[FittedSurface, Tag("<data>")],
    Discriminator(lambda given: f"<{_KINDS.intersection(dict(given)).pop()}>"),
    BeforeValidator(_spelled_out),
]
