"""One input of the settings form, as `form/fields.js` reads it."""

from collections.abc import Iterable
from typing import Any

Field = dict[str, Any]


def field(path: str, kind: str, label: str, value: Any, **more: Any) -> Field:
    return {"path": path, "kind": kind, "label": label, "value": value} | more


def choice(
    path: str, label: str, value: Any, titles: Iterable[tuple[str, str]], **more: Any
) -> Field:
    return field(
        path,
        "choice",
        label,
        value or "",
        options=[("", name, title) for name, title in titles],
        **more,
    )
