"""Opens the typed formulas that the first release saved, which it read by another grammar."""

from collections.abc import Mapping
from typing import Any

from descent_lab.scenario.errors import blaming
from descent_lab.scenario.model.surface import TypedSurface, listed_parameters
from descent_lab.scenario.validation import Point, validated
from descent_lab.surfaces.formula.version1 import has_value, reopen


def is_formula_of_first_release(values: dict[str, Any]) -> bool:
    """It saved every resolved value, as later ones do, but no variables."""
    surface = values.get("surface")
    return (
        {"version", "start", "view", "target"} <= values.keys()
        and isinstance(surface, Mapping)
        and isinstance(surface.get("formula"), str)
        and isinstance(surface.get("params"), Mapping)
        and surface.get("variables") is None
    )


def reopened(values: dict[str, Any]) -> dict[str, Any]:
    saved = values["surface"]
    params = listed_parameters(saved["params"], "surface.params")
    with blaming("surface.formula"):
        text, formula, stale, may_differ = reopen(saved["formula"], params)
    mended = {
        "formula": text,
        "variables": formula.own_variables,
        "params": {name: value for name, value in params.items() if name not in stale},
    }
    surface = TypedSurface.read({"frame": "version 1", **saved, **mended}, "surface")
    start = validated("start", values["start"], Point)
    if may_differ and not has_value(formula, surface.params, start):
        # They were chosen for the misreading, and would keep the file from opening.
        values = {key: values[key] for key in values.keys() - {"start", "view", "target"}}
    return values | {"surface": surface}
