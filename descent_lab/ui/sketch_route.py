"""The race as an edit would make it, without Streamlit's rerun of the page. No edit is kept."""

import asyncio
import json
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NoReturn

from starlette.requests import Request
from starlette.responses import Response

from descent_lab.player import live
from descent_lab.player.packing import pack
from descent_lab.scenario.errors import ScenarioError
from descent_lab.ui import edits, messages, workbench
from descent_lab.ui.visit import VISITS, Visit
from descent_lab.ui.workspace import Workspace

# Zipping would take longer than sending.
HEADERS = {"Content-Encoding": "identity", "Cache-Control": "no-store"}


def _give_up() -> NoReturn:
    raise TimeoutError


def _sketched(visit: Visit, workspace: Workspace, edit: str, known: list[str]) -> bytes | None:
    """None if the edit is bad or slow. The page then makes it in the ordinary way."""
    trial = replace(workspace, tick=_give_up, past=[], future=[], watching=copy(workspace.watching))
    with suppress(ScenarioError, TimeoutError, ValueError, TypeError, RecursionError):
        path, value = json.loads(edit)
        change = {"action": "set", "path": path, "value": value}
        messages.check_edit(change)
        if not (path == "start" or isinstance(value, int | float)) or path.startswith("upload"):
            return None
        edits.apply(trial, change)
        if path in trial.state.refusals or not live.is_quick(trial.scenario):
            return None
        race = workbench.prepared(trial)
        content = race.manifest | {"layers": workbench.offer_layers(visit, race.scenario)}
        parts = {key: part.content for key, part in race.parts.items() if key not in known}
        return pack({"content": content, "needs": list(race.parts), "parts": parts})
    return None


async def sketch(request: Request) -> Response:
    visit, query, content = VISITS.get(request.path_params["session"]), request.query_params, None
    workspace = visit.on_show if visit else None
    if visit and workspace and live.is_quick(workspace.scenario) and not visit.sketch_turn.locked():
        async with visit.sketch_turn:
            edit, known = query.get("edit", ""), query.get("known", "").split(".")
            content = await asyncio.to_thread(_sketched, visit, workspace, edit, known)
    if content is None:
        return Response(status_code=204)
    return Response(content, headers=HEADERS, media_type="application/octet-stream")
