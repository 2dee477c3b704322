"""Labelled sums and means anywhere in a table, of the group just above or of all rows so far."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats
from descent_lab.surfaces.data.numbers import last_place
from descent_lab.surfaces.data.table.cells import split_unit
from descent_lab.surfaces.data.table.labels import Label

MOST_VOTES = 25
"""The first rows with a label speak for the rest."""
SLACK_OF_SUMS = 0.005
"""A labelled total may have been taken before its parts were rounded."""


class Series(NamedTuple):
    """A column of plain numbers."""

    numbers: Floats
    cells: Sequence[str]
    decimal: str

    def matches(self, row: int, results: Sequence[float], slack: float = 0) -> bool:
        """Whether the row has one of the results, to the digits that it shows."""
        if np.isnan(value := self.numbers[row]):
            return False
        rounding = self._last_place(row) / 2
        return any(
            abs(value - result) <= max(rounding, slack * abs(result)) + 1e-12 * abs(result)
            for result in results
        )

    def is_finer(self, row: int, than: int) -> bool:
        return self._last_place(row) < self._last_place(than)

    def _last_place(self, row: int) -> float:
        return last_place(split_unit(self.cells[row])[0], self.decimal)


def find_subtotals(
    labels: dict[int, Label], series: Sequence[Series], is_readable: Flags, is_apart: Flags
) -> list[int]:
    if not labels:
        return []
    numbers = np.reshape([one.numbers for one in series], (-1, len(is_apart))).T
    # For each row and column, a value and a count of 1, or zeros where it has no value.
    tallies = np.stack([np.nan_to_num(numbers), np.isfinite(numbers)], axis=-1)
    before = np.cumsum(tallies, axis=0) - tallies
    blocks = np.maximum.accumulate(np.where(is_apart, np.arange(len(is_apart)), 0))
    uses = Counter(label.text for label in labels.values())
    votes: dict[str, list[bool]] = defaultdict(list)
    after_same: dict[str, int] = {}
    group, of_summaries = 0, np.zeros_like(tallies[0])
    for row, label in labels.items():
        cast = votes[label.text]
        if len(cast) < MOST_VOTES:
            start = max(group, after_same.get(label.text, 0))
            others = [before[start], before[max(start, blocks[max(row - 1, 0)])]]
            others += [of_summaries] * (label.statistic == "sum" or uses[label.text] == 1)
            cast.append(
                label.is_never_a_name
                or (
                    label.is_strong
                    and label.is_bare
                    and after_same.get(label.text, 0) < row == group
                )
                or (label.is_strong and label.is_noun and not is_readable[row])
                or any(_adds_up(series, row, label, before[row] - other) for other in others)
            )
        after_same[label.text] = row + 1
        if cast[-1] if len(cast) < MOST_VOTES else _is_carried(cast):
            group, of_summaries = row + 1, of_summaries + tallies[row]
    # Rows with one label are all of a kind. If few of them add up, those few do so by chance.
    return [row for row, label in labels.items() if _is_carried(votes[label.text])]


def _is_carried(votes: list[bool]) -> bool:
    return 2 * sum(votes) > len(votes)


def _adds_up(series: Sequence[Series], row: int, label: Label, tallies: Floats) -> bool:
    if not (label.is_strong and label.statistic in ("sum", "mean") and series):
        return False
    # One row is its own sum, and so is any row that repeats it.
    if tallies[:, 1].min() < (1 if label.is_noun and label.statistic == "sum" else 2):
        return False
    columns = list(zip(series, tallies, strict=True))
    means = [one.matches(row, [total / count]) for one, (total, count) in columns]
    if label.statistic == "mean":
        return label.is_noun and all(means)
    sums = [one.matches(row, [total], SLACK_OF_SUMS) for one, (total, _) in columns]
    # A row of totals often averages the columns that make no sense added, such as prices.
    return all(sums) or (label.is_noun and any(sums) and all(np.logical_or(sums, means)))
