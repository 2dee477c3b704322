"""Cells that name a statistic, such as "Total", "Class average" or "Std dev"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from descent_lab.surfaces.data.table.cells import VALUES, Kind, kind_of, spread

LONGEST_LABEL = 60
_ROWS_AT_ONCE = 200

_STRONG_WORDS = {
    "sum": "total totals sum sums subtotal subtotals summe gesamt gesamtsumme gesamtergebnis "
    "zwischensumme insgesamt ergebnis somme totaux suma soma totale somma totaal razem ∑ итого "
    "всего сумма 合计 总计 小计 合計 小計 総計 합계",
    "mean": "mean means average averages avg mittelwert durchschnitt moyenne promedio média "
    "gemiddelde średnia среднее 平均 平均值 平均値 평균",
    "median": "median médiane mediana",
    "spread": "std stdev stddev stdevp stderr deviation variance standardabweichung stabw varianz "
    "écart ecart desviación 标准差 標準偏差",
    "extreme": "minimum maximum",
    "count": "count anzahl",
}
# These are also the names of people, places and things, so alone they prove nothing.
_WEAK_WORDS = {
    "sum": "all overall tot",
    "mean": "media ave mittel ø",
    "spread": "sd se sem var error σ",
    "extreme": "min max range lowest highest",
    "count": "n",
}
_STATISTIC_OF = {
    word: statistic
    for words in (_WEAK_WORDS, _STRONG_WORDS)
    for statistic, text in words.items()
    for word in text.split()
}
_STRONG = set(" ".join(_STRONG_WORDS.values()).split())
_QUALIFIERS = {"grand", "sub", "sous", "general", "général", "standard", "st", "dev", "type"}
_COMPARISONS = {"above", "below", "about", "near", "over", "under"}
_DOT_AFTER_INITIAL = re.compile(r"(?<=\b\w)\.")
_WORDS = re.compile(r"[^\W\d_]+|∑")


class Label(NamedTuple):
    text: str
    statistic: str
    is_strong: bool
    is_bare: bool
    """It has no other words: "Grand total", but not "Class total" or "Total Wreck"."""
    is_noun: bool
    """The statistic is what it names: "Class total" and "Total of all", but not "Total Wreck"."""

    @property
    def is_never_a_name(self) -> bool:
        is_subtotal = self.text.startswith(("sub", "sous", "grand", "zwischen"))
        is_spelt_out = self.statistic == "spread" and (" " in self.text or "dev" in self.text[2:])
        return self.is_strong and self.is_bare and (is_subtotal or is_spelt_out)


NAMELESS = Label("", "sum", is_strong=True, is_bare=False, is_noun=False)
"""Where the other rows have names, a row without one may be their total."""


def naming_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The leading column that gives most rows a name or a date of their own."""
    sample = spread(rows, 10)
    cells = {(i, cell) for row in sample for i, cell in enumerate(row[:2])}
    names = Counter(i for i, cell in cells if kind_of(cell) in (Kind.WORD, Kind.DATE))
    return next((i for i in (0, 1) if names[i] > len(sample) / 2), None)


def labels_in(rows: Sequence[Sequence[str]], names: int | None) -> dict[int, Label]:
    """By row, in order."""
    known: dict[str, Label | None] = {}
    labels: dict[int, Label] = {}
    if names is not None:
        labels = {i: NAMELESS for i, row in enumerate(rows) if row[names : names + 1] == [""]}
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        chunk = rows[first : first + _ROWS_AT_ONCE]
        words = _WORDS.findall(" ".join(chain.from_iterable(chunk)).casefold())
        if _STATISTIC_OF.keys().isdisjoint(words):
            continue
        for i, row in enumerate(chunk, first):
            for place, cell in enumerate(filter(_WORDS.search, row)):
                if cell not in known:
                    known[cell] = _label(cell)
                # Past the row's first words come remarks, where only a bare label counts.
                label = known[cell]
                if label and (not place or (label.is_bare and label.is_strong)):
                    labels[i] = label
    return dict(sorted(labels.items()))


def _label(cell: str) -> Label | None:
    text = cell.replace("Σ", "∑").casefold() if len(cell) <= LONGEST_LABEL else ""
    words = _WORDS.findall(_DOT_AFTER_INITIAL.sub("", text))
    named = [word for word in words if word in _STATISTIC_OF]
    if not named or words[0] in _COMPARISONS or kind_of(cell) in VALUES:
        return None
    word = max(named, key=_STRONG.__contains__)
    is_bare = all(other in _STATISTIC_OF or other in _QUALIFIERS for other in words)
    is_strong = word in _STRONG or (is_bare and "standard" in words)
    following = words[words.index(word) + 1 :]
    is_noun = is_bare or not following or following[0] in ("of", "for", "all", "dev")
    if not (is_strong or is_bare):
        return None
    return Label(" ".join(words), _STATISTIC_OF[word], is_strong, is_bare, is_noun)
