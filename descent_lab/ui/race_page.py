"""The race."""

from functools import partial

from descent_lab.ui import workbench
from descent_lab.ui.toolbar import race_toolbar
from descent_lab.ui.visit import current_visit


def race_page() -> None:
    bench = current_visit().race
    workbench.take_input(bench, partial(workbench.open_link, bench))
    race = workbench.prepared(bench)
    workbench.show_player(bench, race)
    workbench.show_form(bench, race)
    race_toolbar(bench, race.scenario, sum(run["steps"] for run in race.manifest["runs"]))
