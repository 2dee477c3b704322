"""Describes how an uploaded file was read, as `form/preview.js` shows it."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from descent_lab.surfaces.data.dates import ORDERS
from descent_lab.surfaces.data.table import Question, Table
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.data.table.hints import SEPARATORS
from descent_lab.surfaces.data.table.selection import Reason, Selection
from descent_lab.surfaces.data.table.text import ENCODINGS
from descent_lab.surfaces.errors import SurfaceError

MOST_COLUMNS = 12
ROWS_AT_EACH_PLACE = 40
LONGEST_CELL = 40
LONGEST_LINE = 160

UNDONE_BY_KEEPING = (Reason.CHOSEN, Reason.MISALIGNED)

SETTINGS = {
    "separator": ("Separator", {name: name.capitalize() for name in SEPARATORS}),
    "decimal": ("Decimals", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "date_order": ("Dates", ORDERS),
    "encoding": ("Characters", ENCODINGS),
}


def settings(choices: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "key": key,
            "label": label,
            "value": choices.get(key) or "",
            "options": [("", "As the file shows"), *titles.items()],
        }
        for key, (label, titles) in SETTINGS.items()
    ]


def describe(
    grid: Grid | None,
    table: Table | None,
    chosen: Sequence[int],
    selection: Selection | None,
    error: SurfaceError | None,
) -> dict[str, Any]:
    """As far as the reading got: the cells, then their headings, then the rows' fates."""
    names = table.names if table else ()
    shown = sorted({*range(min(len(names), MOST_COLUMNS)), *chosen})
    heading = table.layout.heading if table else None
    preview = {
        "columns": [_cut(names[i], LONGEST_CELL) for i in shown],
        "axes": [shown.index(i) for i in chosen],
        "moreColumns": len(names) - len(shown),
        "heading": grid.lines[heading] if grid and heading is not None else 0,
        "rows": _rows(grid, table, shown, selection) if grid else [],
        "used": None,
        "leftOut": [],
        "notes": [],
        "problem": None,
        "answers": [],
    }
    if selection:
        reasons = Counter(map(str, selection.left_out.values()))
        below = sum(row >= selection.first for row in selection.left_out)
        notes = zip("xy", selection.notes, strict=True)
        preview |= {
            "used": len(selection.x) - below,
            "leftOut": reasons.most_common(),
            "notes": [f"{axis}: {note}" for axis, note in notes if note],
        }
    if isinstance(error, Question):
        preview |= {"problem": error.problem, "answers": list(error.answers.items())}
    elif error:
        preview["problem"] = str(error)
    return preview


def _rows(
    grid: Grid, table: Table | None, columns: list[int], selection: Selection | None
) -> list[dict[str, Any]]:
    """The top, the rows around the headings, the end, and some that each reason leaves out."""
    count, first = len(grid.rows), table.layout.first if table else len(grid.rows)
    left_out = selection.left_out if selection else {}
    places = {
        *range(ROWS_AT_EACH_PLACE),
        *range(first - ROWS_AT_EACH_PLACE, first + ROWS_AT_EACH_PLACE),
        *range(count - ROWS_AT_EACH_PLACE // 2, count),
    }
    for reason in set(left_out.values()):
        alike = (row for row, other in left_out.items() if other is reason)
        places.update(islice(alike, ROWS_AT_EACH_PLACE))

    def described(i: int) -> dict[str, Any]:
        cells = grid.rows[i]
        row: dict[str, Any] = {"place": i, "line": grid.lines[i], "reason": left_out.get(i)}
        if table and i == table.layout.heading:
            return row | {"role": "headings"}
        row["text"] = _cut(grid.texts[i].rstrip(f"{grid.separator}\n"), LONGEST_LINE)
        if (
            i >= first
            and len(cells) > 1
            and i not in grid.misaligned
            and row["reason"] is not Reason.NOTE
        ):
            row["cells"] = [_cut(cells[k], LONGEST_CELL) if k < len(cells) else "" for k in columns]
        if i < first:
            return row | {"role": "above"}
        if selection is None:
            return row | {"role": "unread"}
        point = selection.x[i - first], selection.y[i - first]
        return row | {
            "role": "left out" if i in left_out else "used",
            "point": [f"{value:.10g}" for value in point] if np.isfinite(point).all() else None,
            "canBeUsed": bool(np.isfinite(point).all()) or row["reason"] in UNDONE_BY_KEEPING,
        }

    return [described(i) for i in sorted(places) if 0 <= i < count]


def _cut(text: str, length: int) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text[: 4 * length]).strip()
    return shown if len(shown) <= length else f"{shown[: length - 1]}…"
