"""What the race, lesson and compare pages share: address, edits, form and player."""

from collections import ChainMap
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from descent_lab.player import layers, live
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.scenario import automatic, links
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Resolved, Scenario
from descent_lab.ui import bridge, edits, form, messages, preview, uploads
from descent_lab.ui.visit import Visit, current_visit
from descent_lab.ui.workspace import Workspace

TOO_LARGE = "This race is too large for a link, so a reload would lose it. Share has it as a file."
WAS_TOO_LARGE = (
    "That race was too large for its link. Open its scenario file, or upload its data again."
)
Handler = Callable[[dict[str, Any]], None]


def open_link(workspace: Workspace, query: dict[str, str]) -> None:
    if links.PARAMETER in query:
        saved = uploads.scenario_in(links.unpacked(query[links.PARAMETER]), "link")
        workspace.open(saved, automatic.names_in(query))
    elif "unlinked" in query and links.encode(workspace.race):
        workspace.notice = WAS_TOO_LARGE


def take_input(
    workspace: Workspace, open_address: Callable[[dict[str, str]], None], **handlers: Handler
) -> None:
    """Apply a new address and any waiting edits."""
    visit = current_visit()
    if not visit.has_read_address:
        # Later, the page itself writes the address, and says when the user goes back to another.
        visit.has_read_address = True
        query = urlencode(st.query_params.to_dict())
        visit.inbox.appendleft({"action": "restore", "query": query})

    def restore(edit: dict[str, Any]) -> None:
        open_address(dict(parse_qsl(edit["query"])))
        if saved := edit.get("scenario"):
            if not isinstance(saved.get("surface"), dict):
                raise messages.not_understood()
            surface = saved["surface"] | {"data": edit.get("columns")}
            workspace.open(Scenario.from_dict(saved | {"surface": surface}), ())
        if edit.get("is_first") or not workspace.shown:
            workspace.past.clear()  # The race before it was never this visitor's.

    handlers["restore"] = restore
    while visit.inbox:
        edit = visit.inbox[0]
        try:
            messages.check_edit(edit)
            handlers.get(edit["action"], lambda edit: edits.apply(workspace, edit))(edit)
        except ScenarioError as error:
            workspace.error = error
        except Exception:
            visit.inbox.popleft()  # Or it would fail every later run too.
            raise
        # Only now: a run that is broken off in the middle of an edit takes it up again.
        visit.inbox.popleft()


def prepared(workspace: Workspace, with_paths: bool = True) -> live.Prepared:
    """The race as edited or, if that cannot be run, the last that could."""

    def attempt() -> live.Prepared:
        race = workspace.race
        if workspace.shown and race.view != workspace.shown.view:
            workspace.watching.zoom = workspace.watching.probe = None
        return live.prepare(
            race,
            workspace.watching,
            workspace.held,
            workspace.tick,
            with_paths,
            workspace.scenario,
        )

    try:
        result = attempt()
    except ScenarioError as error:
        workspace.retreat(error)
        if error.field in ("steps", "worker"):  # It may be the inspection that cannot be made.
            workspace.watching = live.Watching(workspace.watching.zoom)
        result = attempt()
    workspace.last_run, workspace.shown, workspace.held = (
        workspace.state,
        result.scenario,
        result.parts,
    )
    return result


def place_of(workspace: Workspace, parts: dict[str, Part], **query: Any) -> dict[str, Any]:
    """The address. Where it cannot hold the race, the page keeps a copy to survive a restart."""
    race = workspace.race
    if token := links.encode(race):
        return {
            "query": urlencode(
                query | {links.PARAMETER: token} | automatic.as_query(workspace.scenario)
            )
        }
    place: dict[str, Any] = {"query": urlencode(query | {"unlinked": 1})}
    if isinstance(race.surface, FittedSurface):
        points, draft = race.surface.points, workspace.scenario.draft()
        parts[points.digest] = Part(
            pack({"x": points.x, "y": points.y, "left_out": points.left_out}), {}
        )
        place |= {
            "scenario": draft | {"surface": draft["surface"] | {"data": None}},
            "data": points.digest,
        }
    return place


def show_player(
    workspace: Workspace,
    race: live.Prepared,
    lesson: dict[str, Any] | None = None,
    place: dict[str, Any] | None = None,
    /,
    **query: Any,
) -> None:
    parts = dict(race.parts)
    place = place or place_of(workspace, parts, **query)
    notice = workspace.notice or (TOO_LARGE if place["query"].endswith("unlinked=1") else None)
    extras = {"error": form.complaint(workspace), "notice": notice} | (
        {"lesson": lesson} if lesson else {}
    )
    visit = current_visit()
    visit.on_show = workspace
    manifest = race.manifest | extras | {"layers": offer_layers(visit, race.scenario)}
    manifest["framing"] = workspace.watching.framing
    bridge.show("player", manifest, parts, place)


def offer_layers(visit: Visit, race: Resolved) -> list[str]:
    """Where to ask for each run's layers. The page may still be asking about the last race."""
    subjects = layers.subjects(race)
    visit.layer_subjects = ChainMap(dict(subjects), visit.layer_subjects.maps[0])
    return [f"{visit.session}/{key}" for key, _ in subjects]


def _queue_upload() -> None:
    if file := st.session_state.csv:
        edit = {"action": "upload", "name": file.name[:80], "content": file.getvalue()}
        current_visit().inbox.append(edit)


def show_form(workspace: Workspace, race: live.Prepared) -> None:
    spec, state = race.scenario.surface, workspace.state
    with st.sidebar:
        # Slots that are always there, so that the form below them is never remounted.
        slot, preview_slot = st.empty(), st.empty()
        if (
            state.wants_upload
            or state.upload
            or (isinstance(spec, FittedSurface) and not isinstance(spec.data, str))
        ):
            slot.file_uploader(
                "A CSV file with two columns of numbers",
                ["csv", "tsv", "txt", "dat", "md"],
                key="csv",
                on_change=_queue_upload,
            )
        if upload := state.upload:
            settings = preview.settings(upload.choices)
            with preview_slot:
                bridge.show("preview", upload.preview | {"name": upload.name, "settings": settings})
        bridge.show("form", form.describe(workspace, race.derivatives))
