"""The web server: Streamlit, the player's files, and the routes for transfers."""

import asyncio
import gc
import importlib
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import cloudpickle
import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from descent_lab import jobs
from descent_lab.jobs.memory import use_one_heap
from descent_lab.player import assets
from descent_lab.race.results import Results
from descent_lab.scenario.resolve import resolve
from descent_lab.ui import (
    compare_page,
    layer_route,
    sketch_route,
    toolbar,
    transfers,
    upkeep,
    uploads,
)
from descent_lab.ui.main import main
from descent_lab.ui.openings import FIRST_RACE

FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


class _KeptFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(FOR_GOOD)
        return response


async def _plotly(request: Request) -> Response:
    """Zipped once. Streamlit zips the other files for each visitor, but this has megabytes."""
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers = FOR_GOOD | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(assets.zipped_plotly(), media_type="text/javascript", headers=headers)
    return Response(assets.plotly(), media_type="text/javascript", headers=FOR_GOOD)


def _address() -> str:
    host = st.get_option("server.address") or "0.0.0.0"
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    base_path = st.get_option("server.baseUrlPath").strip("/")
    return f"http://{shown}:{st.get_option('server.port')}/{base_path}"


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    upkeep.send_without_delay(loop)
    # With no allowance, or compiling would use it up and start the workers.
    Results.of(resolve(FIRST_RACE))
    upkeep.start_afresh()
    assets.zipped_plotly()
    # To find these pages' tasks by name, a worker would load Streamlit: 30 MB and half a second.
    for page in (compare_page, toolbar, uploads):
        cloudpickle.register_pickle_by_value(page)
    # The first upload would spend its time in the server on loading CleverCSV.
    importlib.import_module("descent_lab.surfaces.data.table.dialect")
    # What start-up made lives for good, so later collections need not walk through it.
    gc.collect()
    gc.freeze()
    if st.get_option("logger.hideWelcomeMessage"):
        print(f"Descent Lab is at {_address()} (Ctrl+C stops it)", flush=True)
    if not st.get_option("server.headless"):  # Streamlit opens none for an app with routes.
        loop.run_in_executor(None, webbrowser.open, _address())
    sweeper = asyncio.create_task(upkeep.forget_ended_visits())
    try:
        yield
    finally:
        sweeper.cancel()
        # A signal ends the server without the usual exit handlers.
        jobs.stop()


def app_arguments() -> dict[str, Any]:
    use_one_heap()  # Before the server starts any thread.
    base = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "lab"])
    routes = [
        Route(f"{base}/clip", transfers.clip, methods=["POST"]),
        Route(base + "/file/{session}/{name:path}", transfers.download),
        Route(base + "/layer/{session}/{subject}/{kind}", layer_route.layer),
        Route(base + "/sketch/{session}", sketch_route.sketch),
        Route(base + "/{version}/plotly.min.js", _plotly),
        Mount(base + "/{version}", _KeptFiles(directory=assets.STATIC)),
    ]
    middleware = [Middleware(transfers.OwnUploadsOnly)]
    return {"script_path": main, "routes": routes, "middleware": middleware, "lifespan": _lifespan}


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
        "server.headless": not opens_browser,
        # Streamlit's own greeting would ask the internet for this machine's public address.
        "logger.hideWelcomeMessage": True,
    }
    options |= {"server.port": port} if port else {}
    st.config.get_config_options(force_reparse=True, options_from_flags=options)
    st.App(**app_arguments()).run(config=options)
