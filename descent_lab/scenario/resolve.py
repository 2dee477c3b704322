"""From a scenario to the surface and tasks that it names, and to the values that it leaves open."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from frozendict import frozendict

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.default_rate import Bottom, bottom_below, default_rate, default_target
from descent_lab.optimizers.engine.schedules import Schedule
from descent_lab.optimizers.task import Conditions, Task
from descent_lab.scenario.errors import ScenarioError, blaming
from descent_lab.scenario.model import (
    Entry,
    FittedSurface,
    NamedSurface,
    Resolved,
    Scenario,
    SurfaceSpec,
    TypedSurface,
)
from descent_lab.scenario.problem import DataProblem, SurfaceProblem
from descent_lab.scenario.tuned_rate import tuned_rate
from descent_lab.scenario.validation import Model
from descent_lab.scenario.version1 import proposed_by_first_release
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.data.models import MODELS
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.data.surface import DataSurface
from descent_lab.surfaces.formula.parser import Formula, parse
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.typed import formula_surface
from descent_lab.surfaces.view import View

T = TypeVar("T")
_ANSWERS: LRUCache[tuple[object, ...], Any] = LRUCache(4096)
_DATA_SURFACES: WeakKeyDictionary[Points, dict[tuple[str, bool], Surface]] = WeakKeyDictionary()
_LOCK = Lock()


def surface_of(spec: SurfaceSpec) -> Surface:
    return (
        _data_surface(spec) if isinstance(spec, FittedSurface) else _formula_problem(spec).surface
    )


@lru_cache(maxsize=256)
def _formula_problem(spec: NamedSurface | TypedSurface) -> SurfaceProblem:
    """Its machine code lives as long as it does."""
    if isinstance(spec, NamedSurface):
        return SurfaceProblem(BUILTINS[spec.name].surface(spec.params))
    with blaming("surface.formula"):
        frame = spec.frame if isinstance(spec.frame, View) else None
        return SurfaceProblem(formula_surface(spec.parsed, spec.params, view=frame))


def _data_surface(spec: FittedSurface) -> Surface:
    """Kept only for as long as somebody holds the data, so that it ends with their visit."""
    points, key = spec.points, (spec.model, spec.standardise)
    with _LOCK:
        # Equal data may come again as another object, which then takes over the entry.
        surfaces = _DATA_SURFACES[points] = _DATA_SURFACES.pop(points, {})
    if key not in surfaces:
        with blaming("surface.data"):
            surfaces[key] = DataSurface(spec.model, copy(points), spec.standardise)
    return surfaces[key]


def problem_of(spec: SurfaceSpec) -> SurfaceProblem:
    if isinstance(spec, FittedSurface):
        return DataProblem(_data_surface(spec))
    return _formula_problem(spec)


def effort(spec: SurfaceSpec) -> int:
    """About the array operations in one evaluation, known without building the surface."""
    if isinstance(spec, FittedSurface):
        return MODELS[spec.model].cost(len(spec.points))
    return formula_of(spec).operations


def formula_of(spec: NamedSurface | TypedSurface) -> Formula:
    return parse(BUILTINS[spec.name].formula) if isinstance(spec, NamedSurface) else spec.parsed


def _remembered(compute: Callable[..., T]) -> Callable[..., T]:
    """Caches by a model's text, so that an entry does not keep a visitor's data alive."""

    def key(*arguments: object) -> tuple[object, ...]:
        return compute, *(repr(one) if isinstance(one, Model) else one for one in arguments)

    return cached(_ANSWERS, key=key, lock=_LOCK)(compute)


@_remembered
def _bottom(spec: SurfaceSpec) -> Bottom:
    surface = surface_of(spec)
    if isinstance(surface, DataSurface) and surface.is_bottomless:
        return Bottom(surface.scale.lowest, None)
    return bottom_below(problem_of(spec), surface.start)


@_remembered
def chosen_rate(optimizer: Optimizer, spec: SurfaceSpec, batch_size: int | None) -> float:
    start, conditions = surface_of(spec).start, Conditions(batch_size=batch_size)
    return default_rate(optimizer, problem_of(spec), start, _bottom(spec), conditions)


def has_minimum(spec: SurfaceSpec) -> bool:
    """Whether descent from the surface's own start comes to rest."""
    return _bottom(spec).point is not None


def _migrated(scenario: Scenario) -> SurfaceSpec:
    spec = scenario.surface
    if not (isinstance(spec, TypedSurface) and isinstance(spec.frame, str)):
        return spec
    surface = surface_of(today := spec.model_copy(update={"frame": None}))
    frame = proposed_by_first_release(surface, scenario)
    return today if frame == surface.view else spec.model_copy(update={"frame": frame})


@np.errstate(all="ignore")
def resolve(scenario: Scenario) -> Resolved:
    """The same race with nothing left open, so that no later default can change it."""
    spec, entries = _migrated(scenario), []
    surface = surface_of(spec)
    start = scenario.start or surface.start
    if not np.isfinite(surface.value(*np.array(start, dtype=float))):
        raise ScenarioError("start", f"the surface has no value at ({start[0]:g}, {start[1]:g}).")
    for entry in scenario.optimizers:
        params = entry.optimizer.defaults | dict(entry.params)
        if entry.has_open_rate:
            params["lr"] = (
                scenario.rates
                if isinstance(scenario.rates, float)
                else chosen_rate(entry.optimizer, spec, entry.batch_size)
            )
        entries.append(entry.model_copy(update={"params": frozendict(params)}))
    target = scenario.target
    if target is None:
        target = default_target(
            problem_of(spec), surface.start, _bottom(spec), isinstance(spec, FittedSurface)
        )
    view = scenario.view or surface.view.holding(*start)
    race = Resolved.from_dict(
        dict(scenario)
        | {"surface": spec, "start": start, "view": view, "target": target, "optimizers": entries}
    )
    if scenario.rates != "tuned":
        return race
    return race.but(
        optimizers=[
            _tuned(race, entry) if given.has_open_rate else entry
            for given, entry in zip(scenario.optimizers, race.optimizers, strict=True)
        ]
    )


def _tuned(race: Resolved, entry: Entry) -> Entry:
    alone = race.model_copy(update={"view": None, "optimizers": (entry.anonymous,)})
    return entry.model_copy(
        update={"params": frozendict({**entry.params, "lr": _tuned_rate(alone)})}
    )


@_remembered
def _tuned_rate(alone: Resolved) -> float:
    task = task_of(alone, alone.optimizers[0])
    return tuned_rate(task, alone.start, alone.target, has_minimum(alone.surface))


def task_of(resolved: Resolved, entry: Entry) -> Task:
    schedule = None
    if entry.schedule:
        settings = dict(entry.schedule)
        schedule = Schedule(settings.pop("name"), settings)
    conditions = Conditions(resolved.seed, entry.batch_size, entry.noise, entry.clip, schedule)
    problem = problem_of(resolved.surface)
    return Task(
        entry.optimizer, problem, entry.params, resolved.steps, resolved.tolerance, conditions
    )
