"""The race."""

from functools import partial

from descent_lab.ui import workbench
from descent_lab.ui.toolbar import race_toolbar
from descent_lab.ui.visit import current_visit


def race_page() -> None:
    workspace = current_visit().race
    workbench.take_input(workspace, partial(workbench.open_link, workspace))
    race = workbench.prepared(workspace)
    workbench.show_player(workspace, race)
    workbench.show_form(workspace, race)
    race_toolbar(workspace, race.scenario, sum(run["steps"] for run in race.manifest["runs"]))
