"""One run of a race: an optimizer and its settings."""

import re
from collections.abc import Generator, Mapping
from typing import Annotated, Any, Self

from frozendict import frozendict
from pydantic import Field, PlainValidator, SkipValidation, field_validator
from pydantic.color import COLORS_BY_NAME

from descent_lab.optimizers.declaration import Optimizer
from descent_lab.optimizers.engine.schedules import DECAYS, WARMUP
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, shown
from descent_lab.scenario.identity import OwnOptimizer, optimizer_meant
from descent_lab.scenario.validation import LARGEST, Between, Model, Text

LARGEST_ID = 999


def _hex_colour(given: object) -> str:
    text = given.strip().casefold() if isinstance(given, str) else ""
    if text in COLORS_BY_NAME:
        return "#" + bytes(COLORS_BY_NAME[text]).hex()
    if re.fullmatch("#([0-9a-f]{3}){1,2}", text):
        return text if len(text) == 7 else "#" + "".join(2 * digit for digit in text[1:])
    raise ScenarioError("", f'must be a colour, such as "#1f77b4" or "teal", not {shown(given)}.')


class Entry(Model):
    optimizer: Annotated[Optimizer, PlainValidator(optimizer_meant), Field(alias="name")]
    """What the name meant when it was read, whatever it comes to mean later."""
    params: SkipValidation[Mapping[str, Any]] = frozendict()
    label: Text | None = None
    colour: Annotated[str, PlainValidator(_hex_colour)] | None = None
    id: Annotated[int, Between(0, LARGEST_ID)] | None = None
    """Stays with the run, whatever becomes of the others. The scenario fills it in."""
    batch_size: Annotated[int, Between(1, 1e9)] | None = None
    noise: Annotated[float, Between(0, LARGEST)] = 0.0
    clip: Annotated[float, Between(1e-100, LARGEST)] | None = None
    schedule: Mapping[str, Any] | None = None

    @property
    def name(self) -> str:
        return self.optimizer.name

    @property
    def needs_rate(self) -> bool:
        """Newton's has a natural default, and line searches find their own."""
        return any(p.name == "lr" and p.default is None for p in self.optimizer.parameters)

    @property
    def has_open_rate(self) -> bool:
        return self.needs_rate and "lr" not in self.params

    def without_rate(self) -> Self:
        params = {k: v for k, v in self.params.items() if k != "lr" or not self.needs_rate}
        return self.model_copy(update={"params": frozendict(params)})

    @property
    def anonymous(self) -> Self:
        """Without what only tells it from other runs, since nothing is computed from that."""
        return self.model_copy(update={"label": None, "colour": None, "id": None})

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """So that `dict(entry)` reads back as the same entry."""
        return (("name" if key == "optimizer" else key, value) for key, value in vars(self).items())

    def __repr__(self) -> str:
        """Caches are keyed by this, so it tells one definition of a name from another."""
        name = self.optimizer if isinstance(self.optimizer, OwnOptimizer) else self.name
        return f"Entry({dict(self) | {'name': name}})"

    @classmethod
    def spelled_out(cls, given: Any) -> dict[str, Any]:
        given = {"name": given} if isinstance(given, str | Optimizer) else given
        values = check.named_values("", given, [*cls.known_keys(), "color"])
        if "color" in values:
            if "colour" in values:
                raise ScenarioError("colour", "is given twice.")
            values["colour"] = values.pop("color")
        return values

    @field_validator("schedule", mode="plain")
    @classmethod
    def _read_schedule(cls, given: Any) -> Any:
        given = {"name": given} if isinstance(given, str) else given
        keys = ["name", "warmup", *(p.name for decay in DECAYS.values() for p in decay.parameters)]
        given = check.named_values("", given, dict.fromkeys(keys))
        name = given.pop("name", "constant")
        name = check.known_name(
            "name", "inverse_time" if name == "1/t" else name, DECAYS, "a schedule"
        )
        parameters = (*DECAYS[name].parameters, WARMUP)
        defaults = {parameter.name: parameter.default for parameter in parameters}
        settings = check.settings("", defaults | given, parameters, f"the {name} schedule")
        return frozendict({"name": name, **settings})

    def model_post_init(self, _: Any) -> None:
        optimizer = self.optimizer
        self._fill_in(params=check.settings("params", self.params, optimizer.parameters, self.name))
        for key in ("batch_size", "noise", "clip"):
            if getattr(self, key) and optimizer.needs_exact_gradient:
                why = "compares exact losses or gradients from step to step"
                raise ScenarioError(
                    key, f"{optimizer.title} {why}, so it cannot take this. Try gd or adam."
                )
        if self.schedule and not optimizer.takes_schedule:
            why = "finds its own step lengths, so it has no rate to schedule"
            raise ScenarioError("schedule", f"{optimizer.title} {why}.")
