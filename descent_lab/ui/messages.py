"""Checks the shape and size of what the page sends, before anything acts on it."""

from typing import Any

from descent_lab.scenario.errors import ScenarioError

LARGEST = 100_000
"""Characters and items in one edit, besides a file or columns of data, which have own limits."""
LONGEST_PATH = 200

_SHAPES: dict[str, dict[str, Any]] = {
    "zoom": {"view": list | None, "framing": str | None, "camera": str | None},
    "probe": {"point": list},
    "watch": {"mode": str},
    "remove": {"run": int},
    "set": {"path": str},
    "stage": {"stage": int},
    "open": {"figure": int, "trace": int, "point": int | list},
    "restore": {"query": str, "scenario": dict | None},
    "upload": {"name": str, "content": bytes},
    "lesson": {"content": bytes},
}


def check_edit(edit: dict[str, Any]) -> None:
    action = edit.get("action")
    if not isinstance(action, str) or not all(
        isinstance(edit.get(key), kind) for key, kind in _SHAPES.get(action, {}).items()
    ):
        raise not_understood()
    if not _is_small([edit | {"columns": None}]) or len(str(edit.get("path"))) > LONGEST_PATH:
        raise ScenarioError("input", f"is longer than {LARGEST:,} characters.")


def not_understood() -> ScenarioError:
    return ScenarioError("input", "was not understood. Reload the page.")


def _is_small(waiting: list[Any]) -> bool:
    room = LARGEST
    while waiting:
        item = waiting.pop()
        if isinstance(item, str | list | dict) and (room := room - len(item)) < 0:
            return False
        if isinstance(item, list | dict):
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
    return True
