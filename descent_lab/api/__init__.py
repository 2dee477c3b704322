"""The public functions."""

from descent_lab.api.reports import (
    BasinsReport,
    LeaderboardReport,
    RavinesReport,
    SaddlesReport,
    SweepReport,
    TuningReport,
)
from descent_lab.export.race import Race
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


def tuning(scenario: Source, score: str = "loss") -> TuningReport:
    """Search each optimizer's settings for the lowest final "loss" or the fewest "steps"."""
    return TuningReport.computed(_resolved(scenario), score=score)


def tune(scenario: Source, score: str = "loss") -> Resolved:
    """The scenario with each optimizer's best settings. `tuning` gives the report too."""
    return tuning(scenario, score).tuned


def sweep(
    scenario: Source, x: str = "lr", y: str | None = None, size: int = 64, score: str = "loss"
) -> SweepReport:
    """The result against one parameter, or a map of it over two."""
    return SweepReport.computed(_resolved(scenario), x=x, y=y, size=size, score=score)


def basins(scenario: Source, size: int = 256) -> BasinsReport:
    """Where each optimizer ends from each of size × size starts across the view."""
    return BasinsReport.computed(_resolved(scenario), size=size)


def ravines(scenario: Source) -> RavinesReport:
    """Steps against condition number for the scenario's optimizers, tuned at each point."""
    return RavinesReport.computed(_resolved(scenario))


def saddles(scenario: Source) -> SaddlesReport:
    """Steps to escape a saddle against the distance from its ridge, with and without noise."""
    return SaddlesReport.computed(_resolved(scenario))


def leaderboard(scenario: Source, starts: int = 400, seeds: int = 5) -> LeaderboardReport:
    """Success rates and evaluations over random starts, and over seeds for runs with noise."""
    return LeaderboardReport.computed(_resolved(scenario), starts=starts, seeds=seeds)
