"""A visitor's own files. They stay in their session and are never written to disk."""

from dataclasses import replace
from functools import partial
from typing import Any

from descent_lab.jobs import offload
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Scenario
from descent_lab.scenario.sources import parse_scenario, takes_classes
from descent_lab.scenario.table_keys import hints_in
from descent_lab.surfaces.data.points import Points
from descent_lab.surfaces.data.table import Hints, Question, Table
from descent_lab.surfaces.data.table.table import split_into_cells
from descent_lab.surfaces.errors import SurfaceError
from descent_lab.ui.preview import describe
from descent_lab.ui.visit import notice_new_input
from descent_lab.ui.workspace import Upload, Workspace

NARROW_RAVINE = 5
"""The condition number above which some runs of the first race no longer settle on the line."""

_LISTS = ("keep", "leave_out")

Choices = dict[str, Any]


def scenario_in(content: bytes, field: str = "file") -> Scenario:
    return offload.read(partial(parse_scenario, field=field), content, notice_new_input)


def opened(workspace: Workspace, name: str, content: bytes) -> dict[str, Any]:
    """The surface that a new file gives."""
    return _surface(workspace, Upload(name, content))


def changed(workspace: Workspace, upload: Upload, key: str, value: Any) -> dict[str, Any]:
    """The surface after one choice in the form or the preview."""
    choices, shown = dict(upload.choices), upload.settled
    if key == "answer" and isinstance(value, dict):
        for name, answer in value.items():
            is_more = name in _LISTS and isinstance(answer, list)
            choices[name] = [*choices.get(name, ()), *answer] if is_more else answer
    elif key.startswith("line ") and (line := key.removeprefix("line ")).isdecimal():
        choices |= _with_line(choices, int(line), is_used=bool(value))
    elif key in ("x", "y"):
        other = "y" if key == "x" else "x"
        # Choosing the other axis's column swaps the two.
        choices |= {other: shown.get(key if value == shown.get(other) else other), key: value}
    elif key == "heading_row":
        choices[key] = _typed_row(value)
    else:
        choices[key] = None if value == "" else value
    if key in ("x", "y", "model"):
        choices.pop("standardise", None)
    return _surface(workspace, replace(upload, choices=choices))


def _with_line(choices: Choices, line: int, is_used: bool) -> Choices:
    lists = {key: [item for item in choices.get(key, ()) if item != line] for key in _LISTS}
    lists["keep" if is_used else "leave_out"].append(line)
    return lists


def _typed_row(value: Any) -> Any:
    text = str(value).strip().casefold()
    if text.isdecimal() and len(text) < 10:
        return int(text)
    return {"": None, "auto": None, "none": 0}.get(text, value)


def _surface(workspace: Workspace, upload: Upload) -> dict[str, Any]:
    reader = partial(_read, choices=upload.choices, hints=hints_in(upload.choices))
    facts, result = offload.read(reader, upload.content, workspace.tick)
    upload = replace(upload, **facts, surface=None)
    workspace.change(upload=upload, wants_upload=False)
    if isinstance(result, SurfaceError):
        if isinstance(result, Question):
            raise ScenarioError("file", f"{result.problem} Choose in the file's preview.")
        raise ScenarioError("file", str(result))
    titles = {axis: facts["settled"][axis][:200] for axis in "xy"}
    surface = {"data": result, **facts["settled"], **titles}
    workspace.change(upload=replace(upload, surface=FittedSurface.read(surface, "surface")))
    return surface


def _read(
    content: bytes, choices: Choices, hints: Hints
) -> tuple[dict[str, Any], Points | SurfaceError]:
    """What was learnt comes back even if a later step fails, so that the user can mend it."""
    grid = table = selection = None
    columns: list[str] = []
    settled: Choices = {}
    result: Points | SurfaceError
    try:
        grid = split_into_cells(content, hints)
        table = Table.of(grid, hints)
        columns, settled = table.unique_names, _columns_and_model(table, choices)
        selection = table.select(settled["x"], settled["y"], takes_classes(settled))
        result = selection.points()
        # Shifting x leaves a line or a logistic curve the same, but changes what the network fits.
        is_narrow = settled["model"] != "network" and result.line_condition() > NARROW_RAVINE
        settled["standardise"] = bool(choices.get("standardise", is_narrow))
    except SurfaceError as error:
        result = error.with_traceback(None)
    chosen = [columns.index(settled[axis]) for axis in "xy" if axis in settled]
    error_shown = result if isinstance(result, SurfaceError) else None
    preview = describe(grid, table, chosen, selection, error_shown)
    return {"columns": columns, "settled": settled, "preview": preview}, result


def _columns_and_model(table: Table, choices: Choices) -> Choices:
    """Those chosen, while the table still has them, and otherwise the likeliest."""
    likely, _ = table.likely_columns(takes_classes(choices))
    if len(likely) < 2:
        raise SurfaceError("a fit needs two columns, and there is only one.")
    kept = {axis: choices[axis] for axis in "xy" if choices.get(axis) in table.unique_names}
    free = (name for name in likely if name not in kept.values())
    columns = {axis: kept.get(axis) or next(free) for axis in "xy"}
    model = choices.get("model") or ("logistic" if table.has_two_words(columns["y"]) else "line")
    return columns | {"model": model}
