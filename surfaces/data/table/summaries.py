"""Rows of totals, means and the like. The label, the place and the arithmetic all have a say."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto

import numpy as np

from descent_lab.surfaces.arrays import Flags, Floats
from descent_lab.surfaces.data.table.labels import NAMELESS, labels_in, naming_column
from descent_lab.surfaces.data.table.subtotals import SLACK_OF_SUMS, Series, find_subtotals

MOST_CLOSING_ROWS = 12

_STATISTICS: dict[str, Callable[[Floats], Sequence[float]]] = {
    "sum": lambda values: [values.sum()],
    "mean": lambda values: [values.mean()],
    "median": lambda values: [float(np.median(values))],
    "spread": lambda values: [
        scatter
        for variance in (values.var(), values.var(ddof=1))
        for scatter in (variance, np.sqrt(variance), np.sqrt(variance / len(values)))
    ],
    "extreme": lambda values: [values.min(), values.max(), np.ptp(values)],
    "count": lambda values: [len(values)],
}


class Verdict(Enum):
    SUMMARY = auto()
    DOUBTFUL = auto()


class SummarySearch:
    """`verdicts` has the rows that are, or may be, summaries of others."""

    def __init__(
        self,
        rows: Sequence[Sequence[str]],
        lines: Sequence[int],
        is_readable: Flags,
        series: Sequence[Series],
    ) -> None:
        self._rows, self._series, self._names = rows, series, naming_column(rows)
        gaps = np.diff(lines, prepend=lines[0] - 1)
        self._is_apart = gaps > np.sort(gaps)[(len(gaps) - 1) // 2]
        labels = labels_in(rows, self._names)
        self._uses = Counter(label.text for label in labels.values())
        # A word that many rows share is a category, such as a rating of "Average".
        most = max(len(rows) / 3, 2)
        labels = {i: label for i, label in labels.items() if self._uses[label.text] <= most}
        subtotals = find_subtotals(labels, series, is_readable, self._is_apart)
        self.verdicts = dict.fromkeys(subtotals, Verdict.SUMMARY)
        self._labels = {i: label for i, label in labels.items() if label is not NAMELESS}
        # Below a subtotal, the data goes on.
        self._group_ends = {
            i
            for i in subtotals
            if self._uses[labels[i].text] > 1 or not labels[i].is_bare or "sub" in labels[i].text
        }
        self._readable = np.flatnonzero(is_readable).tolist()
        if len(self._readable) > 2:
            self._judge_closing_rows()
            self._judge_first_row()

    def _values(self, one: Series, among: slice) -> Floats:
        numbers = one.numbers.copy()
        numbers[[row for row, kind in self.verdicts.items() if kind is Verdict.SUMMARY]] = np.nan
        return numbers[among][np.isfinite(numbers[among])]

    def _holds(self, row: int, statistic: str, among: slice | None = None) -> Flags:
        """For each column, whether the row has that statistic of the rows above it."""
        slack = SLACK_OF_SUMS if row in self._labels and statistic == "sum" else 0
        columns = ((one, self._values(one, among or slice(row))) for one in self._series)
        return np.array(
            [
                len(values) > 1 and one.matches(row, _STATISTICS[statistic](values), slack)
                for one, values in columns
            ]
            or [False]
        )

    def _is_rare(self, sums: Flags) -> bool:
        """Any row may equal the mean, but seldom the sums of three rows in both columns."""
        return len(sums) > 1 and len(self._readable) > 3 and bool(sums.all())

    def _judge_first_row(self) -> None:
        """Statistical offices put the total first."""
        row = self._readable[0]
        label, below = self._labels.get(row), slice(row + 1, None)
        if label and (label.statistic == "sum" or (label.is_strong and label.is_noun)):
            if self._uses[label.text] == 1 and self._holds(row, label.statistic, below).all():
                self.verdicts[row] = Verdict.SUMMARY
        elif self._names is not None and self._is_rare(self._holds(row, "sum", below)):
            self.verdicts[row] = Verdict.DOUBTFUL

    def _judge_closing_rows(self) -> None:
        """Summaries of any kind gather at the end, often without a label."""
        for place in range(max(len(self._readable) - MOST_CLOSING_ROWS, 2), len(self._readable)):
            before, row, *later = self._readable[place - 1 :]
            if row in self.verdicts:
                continue
            # By a blank row, or by a label on a row of its own.
            is_apart = bool(self._is_apart[before + 1 : row + 1].any())
            is_apart |= before < row - 1 and row - 1 in self.verdicts
            if before in self.verdicts and not (before in self._group_ends and later):
                verdict: Verdict | None = self._after_a_summary(row)
            elif row in self._labels:
                verdict = self._labelled(row, later, is_apart)
            else:
                verdict = self._unlabelled(row, later, is_apart)
            if verdict:
                self.verdicts[row] = verdict

    def _after_a_summary(self, row: int) -> Verdict:
        if label := self._labels.get(row):
            holds = bool(self._holds(row, label.statistic).all())
            is_proof = holds or (label.is_strong and label.is_noun)
        else:
            is_proof = self._is_statistic(row) and not self._name(row)
        return Verdict.SUMMARY if is_proof else Verdict.DOUBTFUL

    def _labelled(self, row: int, later: list[int], is_apart: bool) -> Verdict | None:
        label = self._labels[row]
        is_plain = label.is_strong and label.is_bare
        if self._uses[label.text] > 1:
            return Verdict.DOUBTFUL if is_plain and label.statistic == "sum" and not later else None
        holds = self._holds(row, label.statistic)
        if not all(other in self._labels for other in later):
            return Verdict.SUMMARY if is_plain and holds.all() else None
        if label.is_strong and label.is_noun and (is_apart or later):
            return Verdict.SUMMARY
        if holds.all():
            # Max may well be the tallest and the heaviest, and Average Joe just that.
            is_proof = label.statistic == "sum" or (label.is_strong and label.is_noun)
            return Verdict.SUMMARY if is_proof or is_apart or later else Verdict.DOUBTFUL
        if is_plain and self._is_plausible(row, label.statistic):
            return Verdict.SUMMARY
        if label.is_strong:
            is_telling = label.is_noun or (holds.any() and len(self._readable) > 3)
        else:
            is_telling = label.statistic == "sum" and bool(self._holds(row, "mean").all())
        return Verdict.DOUBTFUL if is_telling or is_apart else None

    def _is_plausible(self, row: int, statistic: str) -> bool:
        """A total exceeds its parts, in some column at least."""
        parts = ((one.numbers[row], self._values(one, slice(row))) for one in self._series)
        exceeds = [(values < total).all() or (values < 0).any() for total, values in parts]
        return statistic != "sum" or any(exceeds) or not exceeds

    def _unlabelled(self, row: int, later: list[int], is_apart: bool) -> Verdict | None:
        if len(later) >= len(_STATISTICS):
            return None
        sums, name = self._holds(row, "sum"), self._name(row)
        if not (is_apart or name == ""):
            return Verdict.DOUBTFUL if not later and self._is_rare(sums) else None
        if not (sums | self._holds(row, "mean")).all():
            return None
        if later and not self._is_statistic(later[0], slice(row)):
            return Verdict.DOUBTFUL if self._is_rare(sums) and row > self._readable[2] else None
        # A mean proves itself only by digits that the samples do not have.
        is_finer = any(one.is_finer(row, than=self._readable[0]) for one in self._series)
        return Verdict.SUMMARY if not name and (sums.any() or is_finer) else Verdict.DOUBTFUL

    def _is_statistic(self, row: int, among: slice | None = None) -> bool:
        return row in self._labels or any(self._holds(row, s, among).all() for s in _STATISTICS)

    def _name(self, row: int) -> str | None:
        """None in a table whose rows have no names."""
        return None if self._names is None else "".join(self._rows[row][self._names :][:1]).strip()
