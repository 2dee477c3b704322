"""Rows that could be fitted or not, about which only the user can know."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from descent_lab.surfaces.arrays import Flags
from descent_lab.surfaces.data.table.cells import Kind, folded, is_comment, is_value, kind_of
from descent_lab.surfaces.data.table.grid import Grid
from descent_lab.surfaces.data.table.hints import Hints, Question, quoted
from descent_lab.surfaces.data.table.layout import Layout

MOST_LISTED_LINES = 20


def ask_about_extra_cells(grid: Grid, layout: Layout, is_open: Flags) -> None:
    width = len(layout.names)
    longer = [
        layout.first + i
        for i, row in enumerate(islice(grid.rows, layout.first, None))
        if len(row) > width and is_open[i] and any(map(is_value, row[width:]))
    ]
    if not longer:
        return
    lines = [grid.lines[row] for row in longer]
    answers: dict[str, dict[str, Sequence[int | str]]]
    if len(lines) <= MOST_LISTED_LINES and len(lines) < is_open.sum() - 1:
        answers = {
            "Leave such rows out": {"leave_out": lines},
            "Ignore the extra cells": {"keep": lines},
        }
    else:
        answers = {"Ignore the extra cells": {"keep": [f"{lines[0]}-{lines[-1]}"]}}
    raise Question(
        f"line {lines[0]:,} has {len(grid.rows[longer[0]])} cells under {width} headings. If its "
        "numbers have commas in them, save the file with semicolons or tabs between the cells.",
        answers,
    )


def ask_about_second_table(
    grid: Grid, layout: Layout, hints: Hints, chosen: Sequence[int], is_readable: Flags
) -> None:
    """Other headings, set apart and with rows below them, may start another table."""
    ours = {folded(cell) for row in grid.rows[layout.heading or 0 : layout.first] for cell in row}
    readable = layout.first + np.flatnonzero(is_readable)
    lines = np.array(grid.lines)
    above, below = readable[:-1], readable[1:]
    is_break = (below - above > 1) & (lines[below] - lines[above] > below - above)
    for start, end in zip(above[is_break].tolist(), below[is_break].tolist(), strict=True):
        for i in range(max(start + 1, end - 2), end):
            row, line = grid.rows[i], grid.lines[i]
            words = {
                folded(row[k]) for k in chosen if k < len(row) and kind_of(row[k]) is Kind.WORD
            }
            if len(words) < 2 or words <= ours or is_comment(row) or hints.settles(line):
                continue
            raise Question(
                f"line {line:,}, {quoted(grid.texts[i])}, may start another table.",
                {
                    "Fit the rows above it": {"leave_out": [f"{line}-{grid.lines[-1]}"]},
                    "Fit the rows below it": {"heading_row": line},
                    "Fit both together": {"leave_out": grid.lines[i:end]},
                },
            )


def ask_about_summaries(grid: Grid, doubtful: Sequence[int]) -> None:
    if not doubtful:
        return
    lines = [grid.lines[row] for row in doubtful]
    others = f" So could {len(lines) - 1} more below it." if lines[1:] else ""
    raise Question(
        f"line {lines[0]:,}, {quoted(grid.texts[doubtful[0]])}, could be a row of data or a "
        f"summary of other rows.{others}",
        {"It is data": {"keep": lines}, "It is a summary": {"leave_out": lines}},
    )
