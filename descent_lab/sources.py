"""Scenarios from files. Only `load` reads the disk, and only the command and Python call it."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from descent_lab import validation as check
from descent_lab.errors import ScenarioError, blaming
from descent_lab.scenario import FittedSurface, Scenario
from surfaces.data.points import DATASETS
from surfaces.data.table import MOST_MEGABYTES, Table, decode, read_table

Source = Scenario | Mapping[str, Any] | str | PathLike[str]


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ScenarioError(key[:60], "is given twice.")
        values[key] = value
    return values


def parse_json(content: bytes, field: str) -> Any:
    with blaming(field):
        text = decode(content)
    try:
        given = json.loads(text, object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ScenarioError(field, f"is not valid JSON at {place}: {error.msg.lower()}.") from None
    except ScenarioError:
        raise
    except (RecursionError, ValueError):
        raise ScenarioError(field, "nests too deeply, or holds an absurdly long number.") from None
    # A saved race holds its scenario.
    return (
        given["scenario"]
        if isinstance(given, dict) and given.keys() == {"scenario", "runs"}
        else given
    )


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
    """The surface with its chosen columns read in. Two columns of numbers choose themselves."""
    surface = dict(surface)
    decimal = surface.pop("decimal", None)
    if decimal not in (None, ".", ","):
        raise ScenarioError("surface.decimal", f'must be "." or ",", not {check.shown(decimal)}.')
    if not {"x", "y"} <= surface.keys():
        names = list(table.names) if len(table.names) == 2 else table.numeric_names()
        if len(names) != 2 or {"x", "y"} & surface.keys():
            raise ScenarioError(
                "surface", f'needs "x" and "y", two of the columns {", ".join(table.names[:20])}.'
            )
        surface["x"], surface["y"] = names
    for axis in "xy":
        with blaming(f"surface.{axis}"):
            surface[axis] = table.names[table.column(str(surface[axis]))]
    with blaming("surface.data"):
        classes = str(surface.get("model")).casefold() == "logistic"
        points = table.points(surface["x"], surface["y"], decimal, classes)
    return surface | {"data": points, "x": surface["x"][:200], "y": surface["y"][:200]}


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
        check.named_values("", given, Scenario.model_fields, "a known key")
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
                "surface", surface, [*FittedSurface.model_fields, "decimal"], "a known key"
            )
            with blaming("surface.data"):
                table = read_table(read_file(folder / data, "surface.data"))
            given["surface"] = fitted_to(table, surface)
    return Scenario.from_dict(given)
