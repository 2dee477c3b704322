"""Descent Lab: race optimizers on a surface, and compare them fairly.

Each function takes a scenario as a dict, a path to a JSON file, or a `Scenario`, and raises
`ScenarioError` for bad input.
"""

from descent_lab.api import basins, leaderboard, link, ravines, run, saddles, sweep, tune, tuning
from descent_lab.errors import ScenarioError
from descent_lab.own_optimizer import optimizer
from descent_lab.race import Race
from descent_lab.runs import Run
from descent_lab.scenario import Scenario

__all__ = [
    "Race",
    "Run",
    "Scenario",
    "ScenarioError",
    "basins",
    "leaderboard",
    "link",
    "optimizer",
    "ravines",
    "run",
    "saddles",
    "sweep",
    "tune",
    "tuning",
]
