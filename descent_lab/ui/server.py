"""The web server: Streamlit, the player's files, and the clip encoder."""

import asyncio
import gc
import tempfile
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from descent_lab import validation as check
from descent_lab import workers
from descent_lab.errors import ScenarioError
from descent_lab.player import assets, live
from descent_lab.resolve import resolve
from descent_lab.ui.main import main
from descent_lab.ui.visit import FIRST_RACE

FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}
MOST_CLIPS_AT_ONCE = 4
_clips = asyncio.Semaphore(MOST_CLIPS_AT_ONCE)


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "plotly.min.js":
        if "gzip" in request.headers.get("accept-encoding", ""):
            headers = FOR_GOOD | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
            return Response(assets.zipped_plotly(), media_type="text/javascript", headers=headers)
        return Response(assets.plotly(), media_type="text/javascript", headers=FOR_GOOD)
    if name not in assets.files():
        return PlainTextResponse("Not found", 404)
    return Response(
        assets.files()[name],
        media_type="text/css" if name.endswith(".css") else "text/javascript",
        headers=FOR_GOOD,
    )


async def _clip(request: Request) -> Response:
    from descent_lab import clips

    try:
        # Another site's page cannot send this type without a preflight, which is never granted.
        check.known_name(
            "clip",
            request.headers.get("content-type", ""),
            ["application/x-frames"],
            "a known type",
        )
        query = request.query_params
        kind = check.known_name(
            "format", query.get("format", ""), clips.MEDIA_TYPES, "a clip format"
        )
        rate, pause = (
            int(
                check.known_name(
                    key, query.get(key, ""), list(map(str, range(1, 61))), "from 1 to 60"
                )
            )
            for key in ("rate", "pause")
        )
        async with _clips:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "frames"
                with path.open("wb") as file:
                    async for chunk in request.stream():
                        if file.write(chunk) and file.tell() > clips.MOST_BYTES:
                            raise ScenarioError(
                                "clip", f"its frames exceed {clips.MOST_BYTES // 10**6} MB."
                            )
                encode = partial(clips.encode, path, kind, rate, pause)
                (content,) = await asyncio.to_thread(workers.results_of, [encode], lambda: None)
    except ScenarioError as error:
        return PlainTextResponse(str(error), 400)
    return Response(content, media_type=clips.MEDIA_TYPES[kind])


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    live.prepare(resolve(FIRST_RACE), live.Watching(), {}, lambda: None)
    assets.zipped_plotly()
    # What start-up made lives for good, so later collections need not walk through it.
    gc.collect()
    gc.freeze()
    yield
    # A signal ends the server without the usual exit handlers, which would orphan the workers.
    workers.pool().shut_down()


def app_arguments(lifespan: Any = _lifespan) -> dict[str, Any]:
    base = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "lab"])
    routes = [
        Route(f"{base}/clip", _clip, methods=["POST"]),
        Route(base + "/{version}/{name}", _asset),
    ]
    return {"script_path": main, "routes": routes, "lifespan": lifespan}


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from (
            _flattened(value, f"{prefix}{key}.")
            if isinstance(value, dict)
            else [(prefix + key, value)]
        )


def settings() -> dict[str, Any]:
    """The file is inside the package once installed, and beside it in a clone."""
    paths = (folder / ".streamlit" / "config.toml" for folder in Path(__file__).parents[1:3])
    return dict(
        _flattened(tomllib.loads(next(filter(Path.is_file, paths)).read_text(encoding="utf-8")))
    )


def serve(host: str, port: int | None, base_path: str, opens_browser: bool) -> None:
    options = settings() | {
        "server.address": host,
        "server.baseUrlPath": base_path.strip("/"),
        # Streamlit's own greeting would ask the internet for this machine's public address.
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
    }
    options |= {"server.port": port} if port else {}
    st.config.get_config_options(force_reparse=True, options_from_flags=options)

    @asynccontextmanager
    async def announcing(app: Any) -> AsyncIterator[None]:
        async with _lifespan(app):
            shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
                host, f"[{host}]" if ":" in host else host
            )
            address = f"http://{shown}:{st.get_option('server.port')}/{base_path.strip('/')}"
            print(f"Descent Lab is at {address} (Ctrl+C stops it)", flush=True)
            if opens_browser:
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
            yield

    st.App(**app_arguments(announcing)).run(config=options)
