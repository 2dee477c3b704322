"""The route by which a page gets its basins and swarm. One that it stops waiting for is dropped."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from descent_lab import jobs
from descent_lab.player import layers
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Resolved, checked_view
from descent_lab.ui import messages
from descent_lab.ui.transfers import while_awaited
from descent_lab.ui.visit import VISITS, Visit

_in_server = ThreadPoolExecutor(1)
# A visitor holds one turn at most, so another always has one.
_worker_turns = asyncio.Semaphore(max(jobs.cores(), 2))


def _read(request: Request, race: Resolved) -> layers.Request:
    query = request.query_params
    kind = check.known_name("layer", request.path_params["kind"], layers.KINDS, "a layer")
    try:
        view = [float(edge) for edge in query["view"].split(",")]
        shape = float(query["shape"])
        starts = int(query["starts"]) if "starts" in query else None
    except (KeyError, ValueError):
        raise messages.not_understood() from None
    if starts is not None:
        check.number("starts", starts, layers.FEWEST_STARTS, layers.KINDS[kind].most, whole=True)
    shape = check.number("shape", shape, 0.02, 50)
    return layers.Request(kind, race, checked_view(view, "view"), shape, starts)


async def _made(visit: Visit, wanted: layers.Request) -> bytes:
    async with visit.layer_turn:
        if wanted.may_be_quick:
            loop = asyncio.get_running_loop()
            if content := await loop.run_in_executor(_in_server, layers.layer_in_time, wanted):
                return content
        async with _worker_turns:
            return await jobs.result_of(partial(layers.layer, wanted))


async def layer(request: Request) -> Response:
    visit = VISITS.get(request.path_params["session"])
    if not (visit and (race := visit.layer_subjects.get(request.path_params["subject"]))):
        return PlainTextResponse("Not found", 404)
    try:
        content = await while_awaited(_made(visit, _read(request, race)), request)
    except ScenarioError as error:
        return PlainTextResponse(str(error), 400)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type="application/octet-stream")
