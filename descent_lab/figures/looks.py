"""How each run of a race is drawn, in every picture of it."""

from typing import NamedTuple

from descent_lab.figures.style import run_colour, run_shape
from descent_lab.scenario.model import Scenario

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


class Look(NamedTuple):
    """Shapes and dashes go by Plotly's names."""

    colour: str
    shape: str
    dash: str


def looks_of(scenario: Scenario) -> list[Look]:
    """By each run's id, so that removing one run changes no other's look."""
    return [
        Look(entry.colour or run_colour(run), run_shape(run), DASHES[run % len(DASHES)])
        for run, entry in zip(scenario.ids, scenario.optimizers, strict=True)
    ]
