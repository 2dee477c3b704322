"""The routes by which files leave and reach the server: downloads, clips and uploads."""

import asyncio
import mimetypes
import re
import tempfile
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

from descent_lab import jobs
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.ui.visit import VISITS

WAIT_SECONDS = 240
STALL_SECONDS = 15
UPLOAD_SECONDS = 300
MOST_SPOOLED_BYTES = 2_000_000_000
"""The frames of all clips on their way, together."""

# Turns go by arrival. Together they leave a worker for the races, on any number of cores.
_download_turns = asyncio.Semaphore(jobs.cores())
_clip_turns = asyncio.Semaphore(1)
_spooled: dict[Path, int] = {}


async def _made(make: Callable[[], bytes], turns: asyncio.Semaphore, request: Request) -> bytes:
    async def in_turn() -> bytes:
        async with turns:
            return await jobs.result_of(make)

    return await while_awaited(in_turn(), request)


async def while_awaited(making: Coroutine[None, None, bytes], request: Request) -> bytes:
    """The work ends if its visitor leaves."""

    async def departure() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    work, left = asyncio.create_task(making), asyncio.create_task(departure())
    await asyncio.wait([work, left], timeout=WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    left.cancel()
    if work.cancel():
        raise ScenarioError("worker", "the server is too busy. Try again in a minute.")
    return work.result()


async def download(request: Request) -> Response:
    visit, name = VISITS.get(request.path_params["session"]), request.path_params["name"]
    if not (make := visit and visit.files.get(name)):
        return PlainTextResponse("Not found", 404)
    try:
        content = await _made(make, _download_turns, request)
    except ScenarioError as error:
        return PlainTextResponse(str(error), 400)
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0])


@asynccontextmanager
async def _spooled_body(request: Request, most_bytes: int) -> AsyncIterator[Path]:
    """An upload holds only the disk that it has filled, so one that stalls keeps nobody waiting."""
    with tempfile.TemporaryDirectory() as folder:
        path, chunks = Path(folder) / "frames", request.stream()
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                with path.open("wb") as file:
                    while chunk := await asyncio.wait_for(anext(chunks, b""), STALL_SECONDS):
                        _spooled[path] = file.tell() + len(chunk)
                        if _spooled[path] > most_bytes:
                            raise ScenarioError(
                                "clip", f"its frames exceed {most_bytes // 10**6} MB."
                            )
                        if sum(_spooled.values()) > MOST_SPOOLED_BYTES:
                            raise ScenarioError(
                                "clip", "too many are on their way. Try again soon."
                            )
                        file.write(chunk)
            yield path
        except (TimeoutError, ClientDisconnect):
            raise ScenarioError("clip", "its frames stopped arriving. Try again.") from None
        finally:
            _spooled.pop(path, None)


async def clip(request: Request) -> Response:
    from descent_lab.export import clips

    try:
        # Another site's page cannot send this type without a preflight, which is never granted.
        content_type, query = request.headers.get("content-type", ""), request.query_params
        check.known_name("clip", content_type, ["application/x-frames"], "a known type")
        kind = check.known_name(
            "format", query.get("format", ""), clips.MEDIA_TYPES, "a clip format"
        )
        counts = list(map(str, range(1, 61)))
        rate, pause = (
            int(check.known_name(key, query.get(key, ""), counts, "from 1 to 60"))
            for key in ("rate", "pause")
        )
        async with _spooled_body(request, clips.MOST_BYTES) as path:
            content = await _made(
                partial(clips.encode, path, kind, rate, pause), _clip_turns, request
            )
    except ScenarioError as error:
        return PlainTextResponse(str(error), 400)
    return Response(content, media_type=clips.MEDIA_TYPES[kind])


class OwnUploadsOnly:
    """Answers 404 for an upload to another replica's page, so that a proxy tries the next one."""

    _UPLOAD = re.compile(r"/_stcore/upload_file/([^/]+)/")

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = scope.get("method") == "PUT" and self._UPLOAD.search(scope["path"])
        is_foreign = upload and not runtime.get_instance().is_active_session(upload[1])
        await (PlainTextResponse("Not found", 404) if is_foreign else self.app)(
            scope, receive, send
        )
