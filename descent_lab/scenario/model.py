"""The whole state of a race, validated and immutable. Nothing here touches the disk."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from frozendict import frozendict
from pydantic import SkipValidation, StrictBool, StringConstraints

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.schedules import DECAYS, WARMUP
from descent_lab.optimizers.stopping.judge import DEFAULT_TOLERANCE
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, blaming
from descent_lab.scenario.validation import Checked
from descent_lab.surfaces.builtin import BUILTINS, Slider
from descent_lab.surfaces.data.models import MODELS
from descent_lab.surfaces.data.points import DATASETS, MOST_ROWS, Points, builtin_points
from descent_lab.surfaces.errors import suggestion
from descent_lab.surfaces.formula.limits import MOST_LETTERS
from descent_lab.surfaces.formula.names import canonical
from descent_lab.surfaces.formula.parser import Formula, parse
from descent_lab.surfaces.formula.version1 import has_value, reopen
from descent_lab.surfaces.view import View

VERSION = 1
MOST_STEPS = 100_000
MOST_RUNS = 32
LARGEST = 1e100

Values = SkipValidation[Mapping[str, Any]]
Text = Annotated[str, StringConstraints(strict=True, max_length=200)]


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


class NamedSurface(Checked):
    name: str
    params: Values = frozendict()

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        builtin = BUILTINS[check.known_name("name", values["name"], BUILTINS, "a built-in surface")]
        params = _slider_values(values.get("params", {}), builtin.sliders, builtin.name)
        return {"name": builtin.name, "params": params}


def letter_sliders(formula: Formula) -> tuple[Slider, ...]:
    return tuple(Slider(a, a, 1, -LARGEST, LARGEST, "", useful=(-5, 5)) for a in formula.letters)


class TypedSurface(Checked):
    formula: str
    variables: tuple[str, ...] = ()
    params: Values = frozendict()
    frame: SkipValidation[View | Literal["version 1"] | None] = None
    """In place of the proposed view. `resolve` replaces "version 1" by what that proposed."""

    @property
    def parsed(self) -> Formula:
        return parse(self.formula, self.variables, tuple(self.params))

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        text = values["formula"]
        if not isinstance(text, str):
            raise ScenarioError("formula", f"must be text, not {check.shown(text)}.")
        variables = _variables(values["variables"]) if "variables" in values else ()
        params = _listed_parameters(values.get("params", {}))
        with blaming("formula"):
            formula = parse(text, variables, tuple(params))
        frame = values.get("frame")
        if frame is not None and not (isinstance(frame, str) and frame == "version 1"):
            frame = checked_view(frame, "frame")
        return {
            "formula": text,
            "variables": variables or formula.own_variables,
            "params": _slider_values(params, letter_sliders(formula), "this formula"),
            "frame": frame,
        }


def _variables(given: Any) -> tuple[str, ...]:
    if isinstance(given, list | tuple) and len(given) in (1, 2):
        names = tuple((isinstance(name, str) and canonical(name)) or "" for name in given)
        if all(names) and len({*names}) == len(names):
            return names
    problem = f'must be one or two different names, such as ["u", "v"], not {check.shown(given)}.'
    raise ScenarioError("variables", problem)


def _listed_parameters(given: Any, field: str = "params") -> dict[str, Any]:
    """Under the names that the formula has for them: θ1 for theta_1."""
    if not isinstance(given, Mapping) or len(given) > MOST_LETTERS:
        problem = f"must be an object of up to {MOST_LETTERS} names and values"
        raise ScenarioError(field, f"{problem}, not {check.shown(given)}.")
    params = {}
    for key, value in given.items():
        if (name := canonical(str(key)) or str(key)[:60]) in params:
            raise ScenarioError(f"{field}.{name}", "is given twice.")
        if value is not None:
            params[name] = value
    return params


class FittedSurface(Checked):
    data: SkipValidation[str | Points]
    model: str = "line"
    x: Text = "x"
    y: Text = "y"
    standardise: StrictBool = False

    @property
    def points(self) -> Points:
        return builtin_points(self.data) if isinstance(self.data, str) else self.data

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        data = values["data"]
        if isinstance(data, str):
            if data not in DATASETS:
                raise ScenarioError(
                    "data",
                    f"{check.shown(data)} is not a built-in data set ({', '.join(DATASETS)})."
                    + (
                        suggestion(data, DATASETS)
                        or " A path is honoured only from the command line or Python; "
                        "in the page, upload the file."
                    ),
                )
            dataset = DATASETS[data]
            values = {"model": dataset.model, "x": dataset.x, "y": dataset.y} | values
            for axis, column in (("x", dataset.x), ("y", dataset.y)):
                values[axis] = check.known_name(
                    axis, values[axis], [column], f"the {axis} column of {data}"
                )
        elif not isinstance(data, Points):
            values["data"] = _inline_points(data)
        return values | {
            "model": check.known_name("model", values.get("model", "line"), MODELS, "a model")
        }


def _inline_points(data: Any) -> Points:
    columns = check.named_values("data", data, ("x", "y", "left_out"), "a known key")
    for axis in "xy":
        values = columns.get(axis)
        values = columns[axis] = values.tolist() if hasattr(values, "tolist") else values  # type: ignore[union-attr]
        if not isinstance(values, list | tuple):
            raise ScenarioError(
                f"data.{axis}", f"must be a list of numbers, not {check.shown(values)}."
            )
        if len(values) > MOST_ROWS:
            raise ScenarioError(
                "data", f"a fit takes 2 to {MOST_ROWS:,} rows, and there are {len(values):,}."
            )
        for i, value in enumerate(values):
            if type(value) not in (float, int) or not -1e30 <= value <= 1e30:
                check.number(f"data.{axis}[{i}]", value, -1e30, 1e30)
    left_out = check.number("data.left_out", columns.get("left_out", 0), 0, 1e9, whole=True)
    with blaming("data"):
        return Points(columns["x"], columns["y"], left_out)


SurfaceSpec = NamedSurface | TypedSurface | FittedSurface


def _surface(given: Any) -> SurfaceSpec:
    if isinstance(given, SurfaceSpec):
        return given
    given = {"name": given} if isinstance(given, str) else given
    keys = {*NamedSurface.model_fields, *TypedSurface.model_fields, *FittedSurface.model_fields}
    given = check.named_values("surface", given, sorted(keys), "a known key")
    kinds: dict[str, type[SurfaceSpec]] = {
        "name": NamedSurface,
        "formula": TypedSurface,
        "data": FittedSurface,
    }
    if len(chosen := kinds.keys() & given) != 1:
        raise ScenarioError("surface", 'needs exactly one of "name", "formula" and "data".')
    return kinds[chosen.pop()].read(given, "surface")


def _is_formula_of_first_release(values: dict[str, Any]) -> bool:
    """It saved every resolved value, as later ones do, but no variables."""
    surface = values["surface"]
    return (
        {"version", "start", "view", "target"} <= values.keys()
        and isinstance(surface, Mapping)
        and isinstance(surface.get("formula"), str)
        and isinstance(surface.get("params"), Mapping)
        and surface.get("variables") is None
    )


def _reopened(values: dict[str, Any]) -> dict[str, Any]:
    saved = values["surface"]
    params = _listed_parameters(saved["params"], "surface.params")
    with blaming("surface.formula"):
        text, formula, stale, may_differ = reopen(saved["formula"], params)
    mended = {
        "formula": text,
        "variables": formula.own_variables,
        "params": {name: value for name, value in params.items() if name not in stale},
    }
    surface = TypedSurface.read({"frame": "version 1", **saved, **mended}, "surface")
    if may_differ and not has_value(formula, surface.params, _start(values["start"])):
        # They were chosen for the misreading, and would keep the file from opening.
        values = {key: values[key] for key in values.keys() - {"start", "view", "target"}}
    return values | {"surface": surface}


def _start(given: Any) -> tuple[float, float]:
    x, y = check.several_numbers("start", given, range(2, 3), -LARGEST, LARGEST)
    return x, y


class Entry(Checked):
    """One run: an optimizer and its settings."""

    name: str
    params: Values = frozendict()
    label: Text | None = None
    batch_size: int | None = None
    noise: float = 0.0
    clip: float | None = None
    schedule: SkipValidation[Mapping[str, Any] | None] = None

    @property
    def optimizer(self) -> Optimizer:
        return OPTIMIZERS[self.name]

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        by_title = {optimizer.title: optimizer for optimizer in OPTIMIZERS.values()}
        name = by_title[values["name"]].name if values["name"] in list(by_title) else values["name"]
        optimizer = OPTIMIZERS[check.known_name("name", name, OPTIMIZERS, "an optimizer")]
        params = check.settings(
            "params", values.get("params", {}), optimizer.parameters, optimizer.name
        )
        values |= {"name": optimizer.name, "params": params}
        for key, low, high in (
            ("batch_size", 1, 1e9),
            ("noise", 0, LARGEST),
            ("clip", 1e-100, LARGEST),
        ):
            if key in values:
                values[key] = check.number(key, values[key], low, high, whole=key == "batch_size")
                if values[key] and optimizer.needs_exact_gradient:
                    why = "compares exact losses or gradients from step to step"
                    raise ScenarioError(
                        key, f"{optimizer.title} {why}, so it cannot take this. Try gd or adam."
                    )
        if "schedule" in values:
            if not optimizer.takes_schedule:
                raise ScenarioError(
                    "schedule",
                    f"{optimizer.title} finds its own step lengths, so it has no rate to schedule.",
                )
            values["schedule"] = _schedule(values["schedule"])
        return values


def _schedule(given: Any) -> Any:
    given = {"name": given} if isinstance(given, str) else given
    keys = ["name", "warmup", *(p.name for decay in DECAYS.values() for p in decay.parameters)]
    given = check.named_values("schedule", given, dict.fromkeys(keys), "a known key")
    name = given.pop("name", "constant")
    name = check.known_name(
        "schedule.name", "inverse_time" if name == "1/t" else name, DECAYS, "a schedule"
    )
    parameters = (*DECAYS[name].parameters, WARMUP)
    defaults = {parameter.name: parameter.default for parameter in parameters}
    return frozendict(
        {
            "name": name,
            **check.settings("schedule", defaults | given, parameters, f"the {name} schedule"),
        }
    )


class Scenario(Checked):
    """`start`, `view`, `target` and rates may be left out: `resolve` chooses them."""

    version: int = VERSION
    surface: SurfaceSpec
    start: tuple[float, float] | None = None
    view: SkipValidation[View | None] = None
    steps: int = 500
    tolerance: float = DEFAULT_TOLERANCE
    target: float | None = None
    seed: int = 0
    optimizers: tuple[Entry, ...]

    @classmethod
    def check(cls, values: dict[str, Any]) -> dict[str, Any]:
        if values.get("version", VERSION) != VERSION:
            raise ScenarioError(
                "version",
                f"this release reads version {VERSION}, not {check.shown(values['version'])}.",
            )
        if _is_formula_of_first_release(values):
            values = _reopened(values)
        values["surface"] = _surface(values["surface"])
        values["optimizers"] = _entries(values["optimizers"], values["surface"])
        limits = {
            "steps": (1, MOST_STEPS),
            "seed": (0, 2**32 - 1),
            "tolerance": (0, 1),
            "target": (-1e308, 1e308),
        }
        for key in limits.keys() & values:
            values[key] = check.number(
                key, values[key], *limits[key], whole=key in ("steps", "seed")
            )
        if "start" in values:
            values["start"] = _start(values["start"])
        if "view" in values:
            values["view"] = checked_view(values["view"])
        return values

    @classmethod
    def from_dict(cls, given: Any) -> Self:
        return cls.read(given)

    def to_dict(self) -> dict[str, Any]:
        """The scenario as JSON data."""
        return dict(_plain(self, expand_points=True))

    def draft(self) -> dict[str, Any]:
        """Like `to_dict`, but cheap for large data, which stays an object. For editing."""
        return dict(_plain(self, expand_points=False))

    def but(self, **changes: Any) -> Self:
        return self.from_dict(dict(self) | changes)


class Resolved(Scenario):
    """A scenario with nothing left open."""

    start: tuple[float, float]
    view: SkipValidation[View]
    target: float

    def reseeded(self, offset: int) -> Self:
        return self.but(seed=(self.seed + offset) % 2**32)


def checked_view(given: Any, field: str = "view") -> View:
    view = View(*check.several_numbers(field, given, range(4, 5), -LARGEST, LARGEST))
    if not all(
        size > 1e-13 * abs(centre) + 1e-100
        for size, centre in zip(view.size, view.centre, strict=True)
    ):
        raise ScenarioError(field, "must be [left, right, bottom, top], each pair rising.")
    return view


def _entries(given: Any, surface: SurfaceSpec) -> tuple[Entry, ...]:
    if not isinstance(given, list | tuple):
        raise ScenarioError("optimizers", f"must be a list, not {check.shown(given)}.")
    if not 1 <= len(given) <= MOST_RUNS:
        raise ScenarioError("optimizers", f"a race has 1 to {MOST_RUNS} runs, not {len(given):,}.")
    entries = []
    for i, item in enumerate(given):
        entry = Entry.read({"name": item} if isinstance(item, str) else item, f"optimizers[{i}]")
        if entry.batch_size and not isinstance(surface, FittedSurface):
            problem = (
                'only a loss from data has samples to put in batches. Use "noise" on this surface.'
            )
            raise ScenarioError(f"optimizers[{i}].batch_size", problem)
        entries.append(entry)
    return tuple(entries)


def _plain(value: Any, expand_points: bool) -> Any:
    if isinstance(value, Points) and expand_points:
        return {"x": value.x.tolist(), "y": value.y.tolist(), "left_out": value.left_out}
    if isinstance(value, Checked):
        value = {
            key: item for key, item in value if item is not None and (key, item) != ("noise", 0)
        }
    if isinstance(value, Mapping):
        return {key: _plain(item, expand_points) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item, expand_points) for item in value]
    return value
