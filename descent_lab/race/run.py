"""One run's results, and what the standings say of it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from descent_lab.optimizers.algebra import norm
from descent_lab.optimizers.arrays import Floats
from descent_lab.optimizers.engine.notes import explain
from descent_lab.optimizers.engine.path import Trajectory, trace
from descent_lab.optimizers.stopping.verdicts import holds_target
from descent_lab.optimizers.task import Task
from descent_lab.scenario.model import Entry, Resolved, Scenario
from descent_lab.scenario.resolve import surface_of, task_of
from descent_lab.surfaces.data.surface import DataSurface

UNREMARKABLE = {"batch all", "noise 0", "constant", "clip off"}


def _traits(entry: Entry) -> list[str]:
    """A run's settings in words, the most telling first."""
    schedule = dict(entry.schedule or {"name": "constant"})
    values = {
        "batch": entry.batch_size or "all",
        "noise": entry.noise,
        "schedule": schedule.pop("name"),
    }
    values |= {**entry.params, "clip": entry.clip or "off"}
    traits = []
    for key, value in values.items():
        if isinstance(value, bool | float):
            value = ("off", "on")[value] if isinstance(value, bool) else f"{value:g}"
        name = {"lr": "rate", "line_search": "", "variant": "", "schedule": ""}.get(key, key)
        traits += [] if key == "candidates" else [f"{name} {value}".strip().replace("_", " ")]
    return traits


def labels_of(scenario: Scenario) -> list[str]:
    """Runs of one method are told apart by what differs between them, or else by number."""
    entries, labels = scenario.optimizers, []
    methods = Counter(entry.optimizer for entry in entries)
    traits = {i: _traits(entry) for i, entry in enumerate(entries) if methods[entry.optimizer] > 1}
    for i, entry in enumerate(entries):
        words = [entry.optimizer.title]
        twins = [
            other
            for k, other in traits.items()
            if k != i and entries[k].optimizer == entry.optimizer
        ]
        for place, trait in enumerate(traits.get(i, ())):
            if any(twin[place] != trait for twin in twins):
                words += [] if trait in UNREMARKABLE else [trait]
                twins = [twin for twin in twins if twin[place] == trait]
        labels.append(entry.label or ", ".join(words))
    counts = Counter(labels)
    return [
        f"{label} ({labels[: i + 1].count(label)})"
        if counts[label] > 1 and not entry.label
        else label
        for i, (label, entry) in enumerate(zip(labels, entries, strict=True))
    ]


@dataclass(frozen=True, eq=False)
class Run:
    """`path`, `x`, `y` and `f` have the start at index 0 and one more value for each step."""

    scenario: Resolved
    entry: Entry
    label: str
    trajectory: Trajectory

    @classmethod
    def of(cls, scenario: Resolved, entry: Entry, label: str = "") -> "Run":
        return cls(scenario, entry, label, trace(task_of(scenario, entry), scenario.start))

    @property
    def task(self) -> Task:
        return task_of(self.scenario, self.entry)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def status(self) -> str:
        return self.trajectory.status.key

    @property
    def steps(self) -> int:
        return self.trajectory.steps

    @property
    def path(self) -> Floats:
        """The points, of shape (steps + 1, n)."""
        return self.trajectory.points

    @property
    def x(self) -> Floats:
        return self.path[:, 0]

    @property
    def y(self) -> Floats:
        return self.path[:, 1]

    @property
    def f(self) -> Floats:
        return self.trajectory.f

    @property
    def evaluations(self) -> dict[str, int]:
        return dict(
            zip(
                ("f", "gradient", "hessian"),
                self.trajectory.evaluations[:, -1].tolist(),
                strict=True,
            )
        )

    @cached_property
    def notes(self) -> dict[str, Any]:
        """Everything that the method says about each step."""
        return explain(self.task, self.trajectory)

    @property
    def parts(self) -> dict[str, Floats]:
        """Each step as a sum of named moves, each of shape (steps, 2)."""
        return {part.name: self.notes[part.name] for part in self.entry.optimizer.parts}

    @cached_property
    def gradient_norm(self) -> Floats:
        with np.errstate(all="ignore"):
            return norm(self.task.problem.gradient(self.path.T))

    @property
    def rates(self) -> Floats | None:
        """The learning rate of each step, for a method that has one."""
        if not self.entry.optimizer.takes_schedule:
            return None
        factors = self.task.factors
        factors = np.ones(self.steps) if factors is None else factors[: self.steps]
        return np.asarray(self.entry.params["lr"] * factors)

    @property
    def samples_seen(self) -> Floats | None:
        """Evaluations on the same samples share a read. A Hessian always takes all samples."""
        surface = surface_of(self.scenario.surface)
        if not isinstance(surface, DataSurface):
            return None
        count = len(surface.points)
        size = min(self.entry.batch_size or count, count)
        epoch = np.diff(np.minimum(np.arange(0, count + size, size), count))
        batches = np.concatenate([[count], np.resize(epoch, self.steps)])
        spent = np.diff(self.trajectory.evaluations, prepend=0)
        samples = spent.max(axis=0) * batches + (size < count) * spent[2] * count
        return np.cumsum(samples, dtype=float)

    @property
    def steps_to_target(self) -> int | None:
        """The first step at or below the target, for a run that also ends there."""
        target = self.scenario.target
        holds = holds_target(self.trajectory.verdict, self.f[-1], target)
        return int(np.argmax(self.f <= target)) if holds else None

    @property
    def verdict(self) -> str:
        return self.trajectory.verdict.words

    @property
    def fit(self) -> dict[str, float] | None:
        """For a loss from data, the last weights in the data's own units."""
        surface = surface_of(self.scenario.surface)
        if not isinstance(surface, DataSurface):
            return None
        return surface.in_own_units(self.x[-1], self.y[-1])

    @property
    def standing(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "optimizer": self.name,
            "status": self.status,
            "verdict": self.verdict,
            "steps": self.steps,
            "final_loss": float(self.f[-1]),
            "steps_to_target": self.steps_to_target,
            **{f"{kind}_evaluations": count for kind, count in self.evaluations.items()},
            **(self.fit or {}),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "label": self.label,
            "status": self.status,
            "verdict": self.verdict,
            "steps": self.steps,
            "steps_to_target": self.steps_to_target,
            "x": self.x.tolist(),
            "y": self.y.tolist(),
            "f": self.f.tolist(),
            "evaluations": self.evaluations,
            "parts": {name: moves.tolist() for name, moves in self.parts.items()},
            **({"fit": fit} if (fit := self.fit) else {}),
        }


def rank(standing: dict[str, Any]) -> tuple[float, float]:
    """First to the target leads; those that never got there follow by their final loss."""
    steps = standing["steps_to_target"]
    return np.inf if steps is None else steps, standing["final_loss"]
