"""Scenarios from files. Only `load` reads the disk, and only the command and Python call it."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError, blaming
from descent_lab.scenario.model import FittedSurface, Scenario
from descent_lab.scenario.table_keys import hints_in
from descent_lab.surfaces.data.points import DATASETS
from descent_lab.surfaces.data.table import MOST_MEGABYTES, Hints, Table, read_table

Source = Scenario | Mapping[str, Any] | str | PathLike[str]


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ScenarioError(key[:60], "is given twice.")
        values[key] = value
    return values


def parse_json(content: bytes, field: str) -> Any:
    try:
        given = json.loads(content, object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ScenarioError(field, f"is not valid JSON at {place}: {error.msg.lower()}.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ScenarioError(
            field, f"is not Unicode text at line {line}, as JSON must be. Save it as UTF-8."
        ) from None
    except ScenarioError:
        raise
    except (RecursionError, ValueError):
        raise ScenarioError(field, "nests too deeply, or holds an absurdly long number.") from None
    if _are_standings(given):
        raise ScenarioError(
            field,
            "holds a race's standings, which cannot be run again. Open its scenario file, "
            'or the export "Paths and parts (JSON)".',
        )
    # A saved race or comparison holds its scenario.
    return (
        given["scenario"]
        if isinstance(given, dict) and "scenario" in given and given.keys() & {"runs", "table"}
        else given
    )


def _are_standings(given: object) -> bool:
    return isinstance(given, list) and any(
        isinstance(row, dict) and "final_loss" in row for row in given[:1]
    )


def parse_scenario(content: bytes, field: str = "file") -> Scenario:
    return Scenario.from_dict(parse_json(content, field))


def read_file(path: Path, field: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_MEGABYTES * 1_000_000 + 1)
    except (OSError, ValueError) as error:
        raise ScenarioError(
            field, f"cannot read {path}: {getattr(error, 'strerror', error)}."
        ) from None
    if len(content) > MOST_MEGABYTES * 1_000_000:
        raise ScenarioError(field, f"{path} is larger than {MOST_MEGABYTES} MB.")
    return content


def fitted_to(table: Table, surface: Mapping[str, Any]) -> dict[str, Any]:
    """The surface with its chosen columns read in. Columns beyond doubt choose themselves."""
    named = {axis: str(surface[axis]) for axis in "xy" if axis in surface}
    classes = takes_classes(surface)
    with blaming("surface.data"):
        table = table.headed_by(named.values()) if named else table
        if table.layout.doubt:
            raise table.layout.doubt
    if len(named) < 2:
        likely, is_sure = table.likely_columns(classes)
        with blaming("surface"):
            taken = [table.column(name) for name in named.values()]
            rest = [name for name in likely[:2] if table.column(name) not in taken]
        if not is_sure or len(named) + len(rest) != 2:
            known = ", ".join(name[:40] for name in table.names[:20])
            raise ScenarioError("surface", f'needs "x" and "y", two of the columns {known}.')
        named |= zip([axis for axis in "xy" if axis not in named], rest, strict=True)
    titles = {}
    for axis, name in named.items():
        with blaming(f"surface.{axis}"):
            titles[axis] = table.names[table.column(name)][:200]
    with blaming("surface.data"):
        points = table.select(named["x"], named["y"], classes).points()
    return (
        {key: surface[key] for key in surface if key not in Hints._fields}
        | titles
        | {"data": points}
    )


def takes_classes(surface: Mapping[str, Any]) -> bool:
    return str(surface.get("model")).strip().casefold() == "logistic"


def load(source: Source) -> Scenario:
    """A data file's path is relative to the scenario file, or else to the working folder."""
    if isinstance(source, Scenario):
        return source
    given: Any = source
    folder = Path()
    if isinstance(source, str | PathLike):
        path = Path(source)
        given, folder = parse_json(read_file(path, "file"), path.name), path.parent
    given = (
        check.named_values("", given, Scenario.model_fields)
        if isinstance(given, Mapping)
        else given
    )
    surface = given.get("surface") if isinstance(given, dict) else None
    if isinstance(surface, Mapping):
        data = next(
            (value for key, value in surface.items() if str(key).casefold() == "data"), None
        )
        if isinstance(data, PathLike) or (isinstance(data, str) and data not in DATASETS):
            surface = check.named_values(
                "surface", surface, [*FittedSurface.model_fields, *Hints._fields]
            )
            with blaming("surface.data"):
                table = read_table(read_file(folder / data, "surface.data"), hints_in(surface))
            given["surface"] = fitted_to(table, surface)
    return Scenario.from_dict(given)
