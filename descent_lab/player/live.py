"""Prepares races for the page: caches their parts, and keeps long work out of the server."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, TTLCache

from descent_lab import jobs
from descent_lab.jobs import offload
from descent_lab.player import assets
from descent_lab.player.inspector import inspector_part
from descent_lab.player.manifest import most_points, race_manifest, scenery_keys, theme_part
from descent_lab.player.parts import Part, derivatives_part, run_part
from descent_lab.race.run import Run
from descent_lab.scenario.model import (
    FittedSurface,
    NamedSurface,
    Resolved,
    Scenario,
    SurfaceSpec,
    TypedSurface,
)
from descent_lab.scenario.resolve import effort, formula_of, has_minimum, resolve, surface_of
from descent_lab.surfaces.allowance import allowance
from descent_lab.surfaces.view import View

CACHE_BYTES = 48_000_000
SECONDS_IN_SERVER = 0.2
"""Processor time that one change's runs may take from other visitors before workers take over.
Its pictures may take as much again.
"""
SECONDS_FOR_LONG_RACE = 0.02
"""Enough to find out that a run with a long budget needs only a few steps."""
LONG_RACE = 40_000
HEAVY_EFFORT = 45
HEAVY_DEPTH = 10

_parts: LRUCache[str, Part] = LRUCache(CACHE_BYTES, lambda part: len(part.content) + 2000)
_resolved: LRUCache[str, dict[str, Any]] = LRUCache(512)
_slow: TTLCache[str, bool] = TTLCache(512, 600)
"""Surfaces that could not be set up in time. A passing hitch is forgotten."""
_lock = Lock()


@dataclass
class Watching:
    """What one visitor is looking at, beyond the scenario."""

    zoom: View | None = None
    inspected: int | None = None
    probe: tuple[float, float] | None = None
    is_probing: bool = False
    is_listing: bool = False
    framing: str = ""
    """The player's, as the query of an address. Links and offline pages carry it."""
    camera: str = ""
    """The same for the camera in force, which a figure needs even if the player chose it."""


class Prepared(NamedTuple):
    scenario: Resolved
    manifest: dict[str, Any]
    parts: dict[str, Part]
    derivatives: list[str]


def forget_parts() -> None:
    with _lock:
        _parts.clear()


def _is_own_data(spec: SurfaceSpec) -> bool:
    return isinstance(spec, FittedSurface) and not isinstance(spec.data, str)


def is_heavy(spec: SurfaceSpec) -> bool:
    """Not worth a try in the server: it proved slow, or is too large to give up in time."""
    with _lock:
        if repr(spec) in _slow:
            return True
    if isinstance(spec, TypedSurface):
        formula = formula_of(spec)
        return formula.operations > HEAVY_EFFORT or formula.depth > HEAVY_DEPTH
    return _is_own_data(spec) and effort(spec) > HEAVY_EFFORT


def _is_long(scenario: Scenario) -> bool:
    return scenario.steps * len(scenario.optimizers) > LONG_RACE


def is_quick(scenario: Scenario) -> bool:
    """Whether a change is likely to be raced without workers."""
    return not (scenario.rates == "tuned" or _is_long(scenario) or is_heavy(scenario.surface))


def _resolved_here(scenario: Scenario) -> Resolved:
    spec = scenario.surface
    try:
        _ = surface_of(spec).census
    except TimeoutError:
        if not isinstance(spec, NamedSurface):
            with _lock:
                _slow[repr(spec)] = True
        raise
    return resolve(scenario)


def _resolved_by_workers(scenario: Scenario, tick: Callable[[], object]) -> Resolved:
    """The runs are dealt out, since each one's rate is chosen alone."""
    entries = list(scenario.optimizers)
    open_rates = sum(entry.has_open_rate for entry in entries)
    count = min(open_rates, jobs.cores()) or 1
    if count > 1 and isinstance(scenario.surface, TypedSurface):
        jobs.warm_up()  # While they start, one frames and proves the formula for all.
        jobs.results_of([partial(has_minimum, scenario.surface)], tick)
    hands = [scenario.model_copy(update={"optimizers": entries[i::count]}) for i in range(count)]
    races = jobs.results_of([partial(resolve, hand) for hand in hands], tick)
    for i, race in enumerate(races):
        entries[i::count] = race.optimizers
    return races[0].but(optimizers=entries)


def resolved(scenario: Scenario, tick: Callable[[], object]) -> Resolved:
    key = repr(scenario)
    with _lock:
        values = _resolved.get(key)
    if values is None:
        if not is_heavy(scenario.surface):
            with suppress(TimeoutError), allowance(offload.SECONDS_IN_SERVER):
                return _resolved_here(scenario)
        values = dict(_resolved_by_workers(scenario, tick))
        if isinstance(scenario.surface, FittedSurface):
            del values["surface"]  # The cache must not keep a visitor's data alive.
        with _lock:
            _resolved[key] = values
    return Resolved.from_dict({"surface": scenario.surface} | values)


def one_by_one(race: Resolved) -> list[Resolved]:
    """A race for each run."""
    return [
        race.model_copy(update={"rates": None, "optimizers": (entry.anonymous,)})
        for entry in race.optimizers
    ]


def _path(alone: Resolved, points: int) -> Part:
    return run_part(Run.of(alone, alone.optimizers[0]), points)


def _inspection(alone: Resolved) -> Part:
    return inspector_part(Run.of(alone, alone.optimizers[0]))


def prepare(
    race: Resolved,
    watching: Watching,
    held: dict[str, Part],
    tick: Callable[[], object],
    with_paths: bool = True,
    source: Scenario | None = None,
) -> Prepared:
    """`held` has the parts of this visitor's last race, which the shared cache may have dropped.

    Parts made of a visitor's own data are never shared, so they are freed with the visit.
    `source` is what the race was resolved from.
    """
    spec, wanted = race.surface, {}

    def want(make: Callable[..., Part], *arguments: Any) -> str:
        key = assets.digest(repr((make.__name__, arguments)).encode())
        wanted[key] = partial(make, *arguments)
        return key

    typeset = want(derivatives_part, spec)
    if not with_paths:
        return Prepared(race, {}, {}, _obtain(wanted, held, race, tick)[typeset].facts["mathml"])
    alone = one_by_one(race)
    inspected = (
        watching.inspected
        if watching.inspected is None
        else min(watching.inspected, len(alone) - 1)
    )
    probes = [watching.probe or race.start] if watching.is_probing else []
    keys = scenery_keys(race, want, probes, watching.zoom, watching.is_listing) | {
        "inspectors": [
            want(_inspection, one) if i == inspected else None for i, one in enumerate(alone)
        ],
    }
    runs = [
        want(_path, one, race.steps + 1 if i == inspected else most_points(race))
        for i, one in enumerate(alone)
    ]
    parts = _obtain(wanted, held, race, tick)
    return Prepared(
        race,
        race_manifest(race, runs, [parts[key] for key in runs], source or race) | keys,
        parts,
        parts[typeset].facts["mathml"],
    )


def _obtain(
    wanted: dict[str, partial[Part]],
    held: dict[str, Part],
    race: Resolved,
    tick: Callable[[], object],
) -> dict[str, Part]:
    with _lock:
        parts = {key: part for key in wanted if (part := held.get(key) or _parts.get(key))}
    missing = [key for key in wanted if key not in parts]
    calls = {key: wanted[key] for key in missing}
    if is_heavy(race.surface):
        parts |= {key: call() for key, call in calls.items() if call.func is theme_part}
    elif calls:
        parts |= jobs.on_a_free_core(partial(_made_in_time, calls, race))
    if remaining := [key for key in missing if key not in parts]:
        parts.update(
            zip(remaining, jobs.results_of([wanted[key] for key in remaining], tick), strict=True)
        )
    if not _is_own_data(race.surface):
        with _lock:
            _parts.update(
                (key, parts[key]) for key in missing if len(parts[key].content) < CACHE_BYTES / 100
            )
    return parts


def _made_in_time(calls: dict[str, partial[Part]], race: Resolved) -> dict[str, Part]:
    runs = {key: call for key, call in calls.items() if call.func in (_path, _inspection)}
    parts = {}
    with suppress(TimeoutError), allowance(SECONDS_IN_SERVER):
        for key, call in calls.items():
            if key not in runs:
                parts[key] = call()
    is_long = _is_long(race)
    with suppress(TimeoutError), allowance(SECONDS_FOR_LONG_RACE if is_long else SECONDS_IN_SERVER):
        for key, call in runs.items():
            parts[key] = call()
    return parts
