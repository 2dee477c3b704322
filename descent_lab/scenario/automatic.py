"""Files and links pin every value. This opens again those that were filled in automatically."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Resolved, Scenario
from descent_lab.scenario.resolve import resolve

PARAMETER = "auto"
SHARED = ("start", "view", "target")


def as_query(scenario: Scenario) -> dict[str, str]:
    """Names what is left open: the shared values by their keys, and rates by their runs' ids."""
    names = [
        *(key for key in SHARED if getattr(scenario, key) is None),
        *(str(entry.id) for entry in scenario.optimizers if entry.has_open_rate),
    ]
    return {PARAMETER: ".".join(names) or "none"} if names or scenario.rates else {}


def names_in(query: Mapping[str, str]) -> list[str] | None:
    return query[PARAMETER].split(".") if PARAMETER in query else None


def opened(scenario: Scenario, names: Collection[str]) -> Scenario:
    entries = [e.without_rate() if str(e.id) in names else e for e in scenario.optimizers]
    shared = {key: None for key in SHARED if key in names}
    return Scenario.from_dict(dict(scenario) | shared | {"optimizers": entries})


def reopened(
    saved: Scenario,
    names: Collection[str] | None = None,
    resolve: Callable[[Scenario], Resolved] = resolve,
) -> Scenario:
    """The same race: a value that would now be filled in otherwise stays pinned.

    Without `names`, the rates are tried if the scenario says how they were filled.
    """
    if names is None:
        names = [str(run) for run in saved.ids if saved.rates is not None]
    if names:
        with suppress(ScenarioError):
            race, trial = resolve(saved), opened(saved, names)
            if resolve(trial) == race:
                return trial
            refilled = resolve(opened(saved, set(names).difference(SHARED))).optimizers
            alike = {str(entry.id) for entry in set(refilled).intersection(race.optimizers)}
            return opened(saved, alike.intersection(names))
    return saved
