"""The whole state of a race, validated and immutable. Nothing here touches the disk."""

from descent_lab.scenario.model.entry import Entry
from descent_lab.scenario.model.scenario import MOST_RUNS, MOST_STEPS, Resolved, Scenario
from descent_lab.scenario.model.surface import (
    FittedSurface,
    NamedSurface,
    SurfaceSpec,
    TypedSurface,
    checked_view,
    letter_sliders,
)

__all__ = [
    "MOST_RUNS",
    "MOST_STEPS",
    "Entry",
    "FittedSurface",
    "NamedSurface",
    "Resolved",
    "Scenario",
    "SurfaceSpec",
    "TypedSurface",
    "checked_view",
    "letter_sliders",
]
