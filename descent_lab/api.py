"""The public functions."""

from descent_lab.compare import basin_maps, escapes, ranking, scaling, sensitivity, tuner
from descent_lab.compare.study import Crew, finished
from descent_lab.race.race import Race
from descent_lab.scenario import links
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import resolve
from descent_lab.scenario.sources import Source, load

DEFAULT_ADDRESS = "http://127.0.0.1:8501"


def _resolved(scenario: Source) -> Resolved:
    return resolve(load(scenario))


def run(scenario: Source) -> Race:
    """Run every optimizer of the scenario from its start."""
    return Race.of(_resolved(scenario))


def link(scenario: Source, base_url: str = DEFAULT_ADDRESS) -> str:
    """An address that opens this race in the app that runs at `base_url`."""
    return links.address(_resolved(scenario), base_url)


def tuning(scenario: Source, score: str = "loss") -> tuner.Tuning:
    """Search each optimizer's settings for the lowest final "loss" or the fewest "steps"."""
    return finished(tuner.tuning(_resolved(scenario), Crew(), score))


def tune(scenario: Source, score: str = "loss") -> Resolved:
    """The scenario with each optimizer's best settings. `tuning` gives the report too."""
    return tuning(scenario, score).tuned


def sweep(
    scenario: Source, x: str = "lr", y: str | None = None, size: int = 64, score: str = "loss"
) -> sensitivity.Sweep:
    """The result against one parameter, or a map of it over two."""
    return finished(sensitivity.sweep(_resolved(scenario), Crew(), x, y, size, score))


def basins(scenario: Source, size: int = 256) -> basin_maps.Basins:
    """Where each optimizer ends from each of size × size starts across the view."""
    return finished(basin_maps.basins(_resolved(scenario), Crew(), size))


def ravines(scenario: Source) -> scaling.Ravines:
    """Steps against condition number for the scenario's optimizers, tuned at each point."""
    return finished(scaling.ravines(_resolved(scenario), Crew()))


def saddles(scenario: Source) -> escapes.Saddles:
    """Steps to escape a saddle against the distance from its ridge, with and without noise."""
    return finished(escapes.saddles(_resolved(scenario), Crew()))


def leaderboard(scenario: Source, starts: int = 400, seeds: int = 5) -> ranking.Leaderboard:
    """Success rates and evaluations over random starts, and over seeds for runs with noise."""
    return finished(ranking.leaderboard(_resolved(scenario), Crew(), starts, seeds))
