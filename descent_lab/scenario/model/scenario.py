"""A surface, the runs on it, and what they share."""

from collections.abc import Mapping
from itertools import count
from typing import Annotated, Any, Self

from pydantic import PlainValidator, field_validator

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.parameters import RATE
from descent_lab.optimizers.task import DEFAULT_TOLERANCE
from descent_lab.scenario.errors import ScenarioError, shown
from descent_lab.scenario.model import version1
from descent_lab.scenario.model.entry import Entry
from descent_lab.scenario.model.surface import AnySurface, FittedSurface, checked_view
from descent_lab.scenario.validation import Between, Model, Point, items, number
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.view import View

VERSION = 1
MOST_STEPS = 100_000
MOST_RUNS = 32
RATE_RULES = ("chosen", "tuned")

Frame = Annotated[View, PlainValidator(checked_view)]
Loss = Annotated[float, Between(-1e308, 1e308)]


class Scenario(Model):
    """`start`, `view`, `target` and rates may be left out: `resolve` chooses them."""

    version: int = VERSION
    surface: AnySurface
    start: Point | None = None
    view: Frame | None = None
    steps: Annotated[int, Between(1, MOST_STEPS)] = 500
    tolerance: Annotated[float, Between(0, 1)] = DEFAULT_TOLERANCE
    target: Loss | None = None
    seed: Annotated[int, Between(0, 2**32 - 1)] = 0
    rates: float | str | None = None
    """How unset rates are filled: one number for all, "tuned", or else "chosen"."""
    optimizers: Annotated[tuple[Entry, ...], items(1, MOST_RUNS, "runs")]

    @classmethod
    def spelled_out(cls, given: Any) -> dict[str, Any]:
        values = super().spelled_out(given)
        return version1.reopened(values) if version1.is_formula_of_first_release(values) else values

    @field_validator("version", mode="plain")
    @classmethod
    def _read_version(cls, given: Any) -> int:
        if given != VERSION:
            raise ScenarioError("", f"this release reads version {VERSION}, not {shown(given)}.")
        return VERSION

    @field_validator("rates", mode="plain")
    @classmethod
    def _read_rates(cls, given: Any) -> float | str:
        if not isinstance(given, str):
            return float(number("", given, RATE.low, RATE.high))
        if (word := given.strip().casefold()) in RATE_RULES:
            return word
        raise ScenarioError("", f'must be "chosen", "tuned" or a number, not {shown(given)}.')

    @property
    def ids(self) -> list[int]:
        """Each run's own, or else its place, or else the lowest that is free."""
        ids = [entry.id for entry in self.optimizers]
        ids = [None if run in ids[:place] else run for place, run in enumerate(ids)]
        ids = [place if run is None and place not in ids else run for place, run in enumerate(ids)]
        free = (run for run in count() if run not in ids)
        return [next(free) if run is None else run for run in ids]

    def model_post_init(self, _: Any) -> None:
        self._fill_in(
            optimizers=tuple(
                entry if entry.id == run else entry.model_copy(update={"id": run})
                for run, entry in zip(self.ids, self.optimizers, strict=True)
            )
        )
        for i, entry in enumerate(self.optimizers):
            if entry.batch_size and not isinstance(self.surface, FittedSurface):
                problem = "only a loss from data has samples to put in batches."
                raise ScenarioError(
                    f"optimizers[{i}].batch_size", f'{problem} Use "noise" on this surface.'
                )

    @classmethod
    def from_dict(cls, given: Any) -> Self:
        return cls.read(given)

    def to_dict(self) -> dict[str, Any]:
        """The scenario as JSON data. An id goes without saying where it is the run's place."""
        values = dict(_plain(self, expand_points=True))
        for place, entry in enumerate(values["optimizers"]):
            if entry.get("id") == place:
                del entry["id"]
        return values

    def draft(self) -> dict[str, Any]:
        """Like `to_dict`, but cheap for large data, which stays an object. For editing."""
        return dict(_plain(self, expand_points=False))

    def but(self, **changes: Any) -> Self:
        return self.from_dict(dict(self) | changes)


class Resolved(Scenario):
    """A scenario with nothing left open."""

    start: Point
    view: Frame
    target: Loss

    def reseeded(self, offset: int) -> Self:
        return self.but(seed=(self.seed + offset) % 2**32)


def _plain(value: Any, expand_points: bool) -> Any:
    if isinstance(value, Points) and expand_points:
        return {"x": value.x.tolist(), "y": value.y.tolist(), "left_out": value.left_out}
    if isinstance(value, Optimizer):
        return value.name
    if isinstance(value, Model):
        value = {
            key: item for key, item in value if item is not None and (key, item) != ("noise", 0)
        }
    if isinstance(value, Mapping):
        return {key: _plain(item, expand_points) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item, expand_points) for item in value]
    return value
