"""Turns what a user did in the form or the player into the next scenario."""

import re
from contextlib import suppress
from typing import Any

from descent_lab.scenario import validation as check
from descent_lab.scenario.automatic import opened
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario, TypedSurface, checked_view
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.ui import uploads
from descent_lab.ui.openings import opening_rate
from descent_lab.ui.paths import holder_of
from descent_lab.ui.typed import read_typed
from descent_lab.ui.workspace import Edited, Workspace

FIRST_FORMULA = "x^2 + a y^2 + 2 sin(2x)"


def apply(workspace: Workspace, edit: dict[str, Any]) -> None:
    """A bad value leaves the race alone, and stays with its field as a refusal."""
    watching, action = workspace.watching, edit.get("action")
    if action == "zoom":
        watching.framing, watching.camera = edit.get("framing") or "", edit.get("camera") or ""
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
    elif action == "undo":
        workspace.travel(workspace.past, workspace.future)
    elif action == "redo":
        workspace.travel(workspace.future, workspace.past)
    elif action == "remove":
        with workspace.editing(Edited()):
            kept = [entry for entry in workspace.scenario.optimizers if entry.id != edit["run"]]
            workspace.change(scenario=workspace.scenario.but(optimizers=kept))
    elif action == "upload":
        with workspace.editing(Edited("upload")):
            surface = uploads.opened(workspace, edit["name"], edit["content"])
            workspace.change(scenario=on_surface(workspace.scenario, surface))
    elif action == "set":
        path, value = edit["path"], edit.get("value")
        with workspace.editing(Edited(path, value, edit.get("gesture"))):
            workspace.change(scenario=_set(workspace, path.split("/"), value))


def _set(workspace: Workspace, path: list[str], value: Any) -> Scenario:
    scenario = workspace.scenario
    surface = scenario.draft()["surface"]
    match path:
        case ["add"]:
            return scenario.but(optimizers=[*scenario.optimizers, value])
        case ["rule"]:
            return _at_rates(scenario, _one_rate(workspace) if value == "one" else value)
        case ["rates"]:
            return _at_rates(scenario, read_typed("lr", value) or _one_rate(workspace))
        case ["surface"] if isinstance(value, str):
            kind, _, name = value.partition(":")
            workspace.change(wants_upload=kind == "upload", upload=None)
            return (
                scenario
                if kind == "upload"
                else on_surface(scenario, {kind: name or FIRST_FORMULA})
            )
        case ["as_formula"] if "name" in surface:
            builtin, race = BUILTINS[surface["name"]], workspace.race
            letters = builtin.letters(surface["params"])
            # A typed surface has another start of its own, for which other rates would be chosen.
            runs = (scenario if isinstance(scenario.rates, float) else race).optimizers
            return Scenario.from_dict(
                dict(race)
                | {
                    "surface": {
                        "formula": builtin.formula,
                        "variables": ("x", "y"),
                        "params": letters,
                    },
                    "optimizers": runs,
                }
            )
        case ["surface", "formula"]:
            return _on_formula(workspace, value)
        case ["surface", "model" | "standardise" as key]:
            return on_surface(scenario, surface | {key: value})
        case ["upload", key] if upload := workspace.state.upload:
            return on_surface(scenario, uploads.changed(workspace, upload, key, value))
        case ["propose"]:
            return on_surface(scenario, surface)
    return _with_value(workspace, path, value)


def _at_rates(scenario: Scenario, rates: object) -> Scenario:
    """For all runs, also those that had a rate of their own."""
    return scenario.but(rates=rates, optimizers=[e.without_rate() for e in scenario.optimizers])


def _one_rate(workspace: Workspace) -> float | None:
    """The gentlest of the rates on show, with which no run is likely to blow up."""
    if isinstance(workspace.scenario.rates, float):
        return workspace.scenario.rates
    rates = (entry.params["lr"] for entry in workspace.race.optimizers if entry.needs_rate)
    return opening_rate(workspace.scenario.surface) or min(rates, default=None)


def on_surface(scenario: Scenario, surface: dict[str, Any]) -> Scenario:
    """The start, view, target and rates belonged to the old surface. A rule for rates stays."""
    draft = scenario.draft()
    draft.update(surface=surface, start=None, view=None, target=None)
    for entry in draft["optimizers"]:
        entry["params"].pop("lr", None)
        if "data" not in surface:
            entry.pop("batch_size", None)
    moved = Scenario.from_dict(draft)
    return moved if isinstance(moved.rates, str) else moved.but(rates=opening_rate(moved.surface))


def _on_formula(workspace: Workspace, text: object) -> Scenario:
    """The text alone decides the variables. While they stay, so does what the user has set."""
    scenario, typed = workspace.scenario, TypedSurface.read({"formula": text}, "surface")
    earlier = scenario.surface
    if not isinstance(earlier, TypedSurface):
        return on_surface(scenario, dict(typed))
    sliders = {name: earlier.params.get(name, default) for name, default in typed.params.items()}
    surface = dict(typed) | {"params": sliders}
    if typed.variables != earlier.variables:
        return on_surface(scenario, surface)
    keeps_view = _without_numbers(typed.formula) == _without_numbers(earlier.formula)
    kept = opened(scenario.but(surface=surface), ["target"] if keeps_view else ["target", "view"])
    try:
        workspace.resolve(kept)
    except ScenarioError as error:
        if error.field != "start":
            raise
        return opened(kept, ["start", "view"])
    return kept


def _without_numbers(formula: str) -> str:
    return re.sub(r"[\d.\s*]+", "", formula)


def _with_value(workspace: Workspace, path: list[str], value: Any) -> Scenario:
    draft, shown = workspace.scenario.draft(), workspace.race.draft()
    if path[0] in ("start", "view", "surface"):
        # A slider reshapes the surface; it must not also move the frame or the start.
        draft |= {key: shown[key] for key in ("start", "view") if path[0] in (key, "surface")}
    if path == ["start"]:
        # Moved on the map, which must stay still. A typed start may widen a proposed view.
        draft["view"] = shown["view"]
    if path[0] == "surface":
        draft["target"] = None
        draft["surface"].pop("frame", None)
    try:
        holder, key = holder_of(draft, path)
    except LookupError:
        raise ScenarioError("input", "is for something that is no longer in this race.") from None
    if path[-2:] == ["schedule", "name"]:
        for setting in holder.keys() - {"warmup"}:
            del holder[setting]
    # A formula's slider may have any name, even that of another setting.
    holder[key] = read_typed("" if path[:2] == ["surface", "params"] else path[-1], value)
    scenario = Scenario.from_dict(draft)
    plain = {"name": "constant", "warmup": 0}
    return (
        scenario.but(
            optimizers=[
                entry.model_copy(update={"schedule": None}) if entry.schedule == plain else entry
                for entry in scenario.optimizers
            ]
        )
        if "schedule" in path
        else scenario
    )
