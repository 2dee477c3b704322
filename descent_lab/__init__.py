"""Descent Lab: race optimizers on a surface, and compare them fairly.

Each function takes a scenario as a dict, a path to a JSON file, or a `Scenario`, and raises
`ScenarioError` for bad input.
"""

from pathlib import Path

# A wheel holds optimizers/ and surfaces/ in this package, so that a user's own `optimizers.py`
# cannot hide them. A checkout has them beside it.
if not Path(__file__).with_name("optimizers").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

from descent_lab.api import basins, leaderboard, link, ravines, run, saddles, sweep, tune, tuning
from descent_lab.export.race import Race
from descent_lab.race.run import Run
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario
from descent_lab.scenario.own_optimizer import optimizer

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
