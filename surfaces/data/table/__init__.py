"""Reads two columns of numbers from a table as people and programs save it.

Bytes become `text`, and text a `grid` of cells. `layout` finds the headings and the body, `columns`
reads the values, and `selection` says which rows are samples. The other modules serve those.
"""

from descent_lab.surfaces.data.table.hints import Hints, Question
from descent_lab.surfaces.data.table.table import MOST_MEGABYTES, Table, read_table
from descent_lab.surfaces.data.table.text import decode

__all__ = ["MOST_MEGABYTES", "Hints", "Question", "Table", "decode", "read_table"]
