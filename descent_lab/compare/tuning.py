"""Every optimizer's best settings for this race."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from descent_lab.compare.cost import work_of
from descent_lab.compare.result import Record, Result, with_params
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.scores import sensible_score
from descent_lab.compare.search import BUDGET, SPREADS, Search, Trial, best_settings
from descent_lab.race.run import labels_of
from descent_lab.scenario.model import Resolved


def described(settings: Trial) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Result):
    score: str
    searches: list[Search]

    @cached_property
    def tuned(self) -> Resolved:
        """The scenario with the best settings."""
        tuned = self.scenario
        for run, search in enumerate(self.searches):
            tuned = with_params(tuned, run, search.trials[search.best])
        return tuned

    def table(self) -> list[Record]:
        return [
            {
                "label": label,
                "best": described(search.trials[search.best]),
                **search.scores.record(search.best),
                "trials": len(search.trials),
                "at_edge": " ".join(search.edges),
            }
            for label, search in zip(self.labels, self.searches, strict=True)
        ]


def tuning(scenario: Resolved, runner: Runner, score: str) -> Progress[Tuning]:
    runner.admit(scenario, (1 + len(SPREADS)) * 2 * work_of(scenario, 1), "steps")
    score, notes = yield from runner.call(partial(sensible_score, scenario, score))
    searches = yield from runner.gather(
        [partial(best_settings, scenario, entry, score) for entry in scenario.optimizers]
    )
    notes.append(
        f"Each method had {BUDGET} trials, or every line search if that is all it has to set."
    )
    for label, search in zip(labels_of(scenario), searches, strict=True):
        scores = search.scores.to_target if score == "steps" else search.scores.loss
        if np.isinf(scores[search.best]):
            failure = "reached the target" if score == "steps" else "survived"
            notes.append(f"{label}: no trial {failure} within {scenario.steps:,} steps.")
        elif search.edges:
            edges = " and ".join(search.edges)
            notes.append(f"{label}: the best {edges} lies at the edge of the range searched.")
    yield Tuning(scenario, notes, score, searches)
