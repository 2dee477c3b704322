"""A field's path, such as `optimizers/3/params/lr`. It names a run by its id, not by its place."""

import re
from typing import Any

from descent_lab.scenario.model import Scenario

GONE = object()


def holder_of(draft: dict[str, Any], path: list[str]) -> tuple[Any, str | int]:
    """The list or mapping that holds a path's value, and its key there. Raises LookupError."""
    holder: Any = draft
    try:
        if path[0] == "optimizers" and len(path) > 2:
            holder = {str(entry["id"]): entry for entry in draft["optimizers"]}[path[1]]
            path = path[2:]
        for key in path[:-1]:
            holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
        if isinstance(holder, list):
            return holder, range(len(holder))[int(path[-1])]
    except (ValueError, AttributeError):
        raise LookupError from None
    if not isinstance(holder, dict):
        raise LookupError
    return holder, path[-1]


def value_at(scenario: Scenario, path: str) -> object:
    try:
        holder, key = holder_of(scenario.draft(), path.split("/"))
    except LookupError:
        return GONE
    return holder.get(key) if isinstance(holder, dict) else holder[key]


def path_of(scenario: Scenario, field: str) -> str:
    """For the place that an error names, such as `optimizers[0].params.lr`."""
    keys = re.findall(r"[^.\[\]]+", field)
    places = {str(place): str(run) for place, run in enumerate(scenario.ids)}
    if len(keys) > 1 and keys[0] == "optimizers":
        keys[1] = places.get(keys[1], "")
    return "/".join(keys)
