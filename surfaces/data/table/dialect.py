"""Which mark separates the cells."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from descent_lab.surfaces.data.table.cells import is_comment, is_value

# Among equals the first wins: those that are never part of a number.
MARKS = "\t;|，, "
_CELL = re.compile(f"[^{MARKS}]+")
_CELL_WITH_DIGIT = re.compile(rf"\d[^{MARKS}]*")


class _ValueDetector(ConsistencyDetector):
    """CleverCSV takes "5 10" for a good cell. Here only numbers and dates count."""

    def compute_type_score(self, data: str, dialect: SimpleDialect, eps: float = 1e-10) -> float:
        lines = data.split("\n")
        rows = csv.reader(lines, delimiter=str(dialect.delimiter), skipinitialspace=True)
        cells = [cell.strip() for row in rows for cell in row]
        others = [cell for cell in cells if cell.endswith(",") or not is_value(cell)]
        # A wrong mark leaves values stuck together.
        stuck = sum(sum(map(is_value, _CELL.findall(cell))) > 1 for cell in others)
        return float(max(1 - len(others) / len(cells), eps) * 0.1 ** (stuck / len(lines)))


def separator_of(lines: Sequence[str]) -> str:
    dialects = [SimpleDialect(mark, '"', "") for mark in MARKS]
    scores = _ValueDetector(skip=False).compute_consistency_scores(_sample(lines), dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _sample(lines: Sequence[str]) -> str:
    """A few lines that are punctuated alike, and the one above them. Prose is seldom that."""
    step = max(len(lines) // 300, 1)
    tried = sorted({*range(0, len(lines), step), *range(len(lines))[-20:]})
    alike = defaultdict(list)
    weights: dict[str, float] = defaultdict(float)
    for i in tried:
        line = _squeezed(lines[i])
        if (numbers := len(_CELL_WITH_DIGIT.findall(line))) and not is_comment([line]):
            marks = _CELL.sub("", line)
            alike[marks].append(i)
            weights[marks] += sum(map(str.isdigit, line)) / len(line) * (20 if numbers > 1 else 1)
    if not alike:
        return "?"
    group = alike[max(alike, key=weights.__getitem__)][:5]
    return "\n".join(_squeezed(lines[i]) for i in [group[0] - 1, *group] if i >= 0)


def _squeezed(line: str) -> str:
    return " ".join(filter(None, line[:500].rstrip("\n").split(" ")))
