"""Turns what a user did in the form or the player into the next scenario."""

from contextlib import suppress
from typing import Any

from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario, TypedSurface, checked_view
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.data.numbers import decimal_marks
from descent_lab.ui import uploads
from descent_lab.ui.visit import Workspace

FIRST_FORMULA = "x^2 + a y^2 + 2 sin(2x)"
TEXT_KEYS = {"label", "colour", "formula", "name", "model", "line_search", "variant"}
OFF_AT_ZERO = {"clip", "batch_size"}


def apply(bench: Workspace, edit: dict[str, Any]) -> None:
    """Raises ScenarioError and leaves the scenario alone if the edit is bad."""
    watching, action = bench.watching, edit.get("action")
    if action == "zoom":
        watching.framing = edit.get("framing") or ""
        with suppress(ScenarioError):  # Zoomed past the last digit: the last map stays.
            watching.zoom = checked_view(edit["view"]) if edit.get("view") else None
    elif action == "probe":
        x, y = check.validated("probe", edit["point"], check.Point)
        watching.probe, watching.is_probing = (x, y), True
    elif action == "watch":
        watching.is_probing = edit["mode"] == "probe"
        watching.is_listing = edit["mode"] == "points"
        watching.inspected = (
            check.number("run", edit.get("run"), 0, 1000, whole=True)
            if edit["mode"] == "inspect"
            else None
        )
    elif action == "remove":
        bench.replace(
            bench.scenario.but(
                optimizers=[e for i, e in enumerate(bench.scenario.optimizers) if i != edit["run"]]
            )
        )
    elif action == "set":
        bench.error, bench.notice, bench.edited_path = None, None, edit["path"]
        _set(bench, edit["path"].split("/"), edit.get("value"))


def _set(bench: Workspace, path: list[str], value: Any) -> None:
    scenario = bench.scenario
    draft = scenario.draft()
    match path:
        case ["add"]:
            bench.scenario = scenario.but(optimizers=[*scenario.optimizers, value])
        case ["undo"]:
            bench.scenario = bench.earlier.pop() if bench.earlier else scenario
            bench.upload, bench.wants_upload = None, False
        case ["surface"] if isinstance(value, str):
            kind, _, name = value.partition(":")
            bench.wants_upload, bench.upload = kind == "upload", None
            if kind != "upload":
                bench.replace(on_surface(scenario, {kind: name or FIRST_FORMULA}))
        case ["as_formula"] if bench.shown and "name" in draft["surface"]:
            builtin = BUILTINS[draft["surface"]["name"]]
            bench.replace(
                bench.shown.but(
                    surface={
                        "formula": builtin.formula,
                        "variables": ("x", "y"),
                        "params": builtin.letters(draft["surface"]["params"]),
                    }
                )
            )
        case ["surface", "formula"]:
            # The text alone decides the variables. Sliders that it still has keep their values.
            surface = dict(TypedSurface.read({"formula": value}, "surface"))
            earlier = draft["surface"].get("params", {}) if "formula" in draft["surface"] else {}
            surface["params"] = {
                name: earlier.get(name, default) for name, default in surface["params"].items()
            }
            bench.replace(on_surface(scenario, surface))
        case ["surface", "model" | "standardise" as key]:
            bench.replace(on_surface(scenario, draft["surface"] | {key: value}))
        case ["upload", key] if bench.upload:
            bench.replace(on_surface(scenario, uploads.changed(bench, bench.upload, key, value)))
        case ["propose"]:
            bench.replace(on_surface(scenario, draft["surface"]))
        case _:
            bench.scenario = Scenario.from_dict(_with_value(bench, draft, path, value))


def on_surface(scenario: Scenario, surface: dict[str, Any]) -> Scenario:
    """The start, view, target and rates belonged to the old surface: leave them open again."""
    draft = scenario.draft()
    draft.update(surface=surface, start=None, view=None, target=None)
    for entry in draft["optimizers"]:
        entry["params"].pop("lr", None)
        if "data" not in surface:
            entry.pop("batch_size", None)
    return Scenario.from_dict(draft)


def _with_value(
    bench: Workspace, draft: dict[str, Any], path: list[str], value: Any
) -> dict[str, Any]:
    shown = bench.shown.draft() if bench.shown else draft
    if path[0] in ("start", "view", "surface"):
        # A slider reshapes the surface; it must not also move the frame or the start.
        draft |= {
            key: draft.get(key, shown.get(key))
            for key in ("start", "view")
            if path[0] in (key, "surface")
        }
    if path == ["start"]:
        # Moved on the map, which must stay still. A typed start may widen a proposed view.
        draft.setdefault("view", shown.get("view"))
    if path[0] == "surface":
        draft["target"] = None
        draft["surface"].pop("frame", None)
    # A formula's slider may have any name, even that of another setting.
    setting = "" if path[:2] == ["surface", "params"] else path[-1]
    if isinstance(value, str) and setting not in TEXT_KEYS:
        value = (
            [_typed(item) for item in value.replace(";", " ").replace(", ", " ").split()]
            if setting == "candidates"
            else _typed(value)
        )
    if value == "" or (value == 0 and setting in OFF_AT_ZERO):
        value = None
    try:
        holder = draft
        for key in path[:-1]:
            holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
        if path[-2:] == ["schedule", "name"]:
            warmup = holder.get("warmup", 0)
            holder.clear()
            holder["warmup"] = warmup
        holder[int(path[-1]) if isinstance(holder, list) else path[-1]] = value
        for entry in draft["optimizers"]:
            if entry.get("schedule") == {"name": "constant", "warmup": 0}:
                del entry["schedule"]
    except (IndexError, ValueError, AttributeError, TypeError):
        raise ScenarioError("/".join(path)[:80], "is no longer part of this race.") from None
    return draft


def _typed(text: str) -> Any:
    """A number however it was typed, or else the text, for the scenario to refuse by name."""
    text = text.strip().replace("−", "-")
    if text.casefold() in ("", "auto", "off", "all"):
        return None
    # 0,05 can only be a decimal, but 1,000 is left for the user to spell out.
    with suppress(ValueError):
        return float(text.replace(",", ".") if decimal_marks(text) == {","} else text)
    return text
