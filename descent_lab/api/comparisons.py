"""The list of comparisons, from which the command and the page are made."""

from collections.abc import Callable
from inspect import signature
from typing import NamedTuple

from descent_lab import api
from descent_lab.api.reports import Report


class Comparison(NamedTuple):
    function: Callable[..., Report]
    """The public one. Its signature gives the options, their defaults and the kind of report."""
    question: str
    page_options: tuple[str, ...] = ()

    @property
    def report(self) -> type[Report]:
        kind: type[Report] = signature(self.function).return_annotation
        return kind

    @property
    def defaults(self) -> dict[str, object]:
        _, *options = signature(self.function).parameters.values()
        return {option.name: option.default for option in options}


COMPARISONS = {
    "basins": Comparison(
        api.basins,
        "From every start on a grid, where does each optimizer end, and how soon?",
        ("size",),
    ),
    "tune": Comparison(
        api.tuning,
        "How good is each optimizer at its best, given the same search budget?",
        ("score",),
    ),
    "sensitivity": Comparison(
        api.sweep,
        "How much does the result depend on getting a setting right?",
        ("x", "y", "score"),
    ),
    "ravines": Comparison(
        api.ravines, "How does the work grow as a ravine narrows, with every method tuned?"
    ),
    "saddles": Comparison(
        api.saddles, "How long does escaping a saddle take, and does noise help?"
    ),
    "leaderboard": Comparison(
        api.leaderboard,
        "Over many starts and seeds, who succeeds most often and most cheaply?",
        ("starts", "seeds"),
    ),
}
"""By their names on the page and in its address."""
