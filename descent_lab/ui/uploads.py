"""A visitor's own CSV file. It stays in their session and is never written to disk."""

from functools import partial
from typing import Any

from descent_lab import workers
from descent_lab.errors import ScenarioError, blaming
from descent_lab.sources import fitted_to
from descent_lab.ui.visit import Upload, notice_new_input
from surfaces.data.table import read_table

LARGEST_READ_IN_SERVER = 100_000


def _read(content: bytes, choices: dict[str, Any]) -> tuple[list[str], dict[str, Any], Any]:
    """The columns come back even if the choice among them fails, so that another can be made."""
    with blaming("file"):
        table = read_table(content)
    likely = [*dict.fromkeys([*table.numeric_names(), *table.names, ""])]
    choices = {"x": likely[0], "y": likely[1], "model": "line"} | choices
    try:
        return list(table.names), choices, fitted_to(table, choices)
    except ScenarioError as error:
        return list(table.names), choices, error


def surface_from(upload: Upload) -> dict[str, Any]:
    read = partial(_read, upload.content, upload.choices)
    is_small = len(upload.content) <= LARGEST_READ_IN_SERVER
    upload.columns, upload.choices, surface = (
        read() if is_small else workers.results_of([read], notice_new_input)[0]
    )
    if isinstance(surface, ScenarioError):
        raise surface
    return dict(surface)
