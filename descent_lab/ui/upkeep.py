"""What the server does for itself while it runs."""

import asyncio
import gc
import socket
from itertools import filterfalse
from typing import Any

from streamlit import runtime

from descent_lab.jobs.memory import return_free_memory
from descent_lab.player import live
from descent_lab.scenario.resolve import resolve
from descent_lab.ui.openings import FIRST_RACE
from descent_lab.ui.visit import VISITS

SWEEP_SECONDS = 15


def start_afresh() -> None:
    """With nobody here, only the first race is worth keeping."""
    live.forget_parts()
    live.prepare(resolve(FIRST_RACE), live.Watching(), {}, lambda: None)


async def forget_ended_visits() -> None:
    """A page that is gone at two sweeps has ended. If it comes back, its address restores it.

    Streamlit alone would keep its state and files until some later visitor displaced them.
    """
    absent: set[str] = set()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        sessions = {visit.streamlit_session for visit in list(VISITS.values())}
        before, absent = (
            absent,
            set(filterfalse(runtime.get_instance().is_active_session, sessions)),
        )
        for session in before & absent:
            _end(session)
        if before & absent:
            gc.collect()
            if not VISITS:
                await asyncio.to_thread(start_afresh)
        return_free_memory()


def _end(session: str) -> None:
    server = runtime.get_instance()
    if info := server._session_mgr.get_session_info(session):
        server.close_session(session)
        info.session.session_state.clear()
    server.uploaded_file_mgr.remove_session_files(session)


def send_without_delay(loop: Any) -> None:
    """asyncio leaves Nagle's algorithm on for a socket made as Streamlit makes it, which costs
    40 ms on every answer. Connections inherit the option from the listening socket.
    """
    create_server = loop.create_server

    def create_prompt_server(*arguments: Any, sock: Any = None, **options: Any) -> Any:
        if sock and sock.family in (socket.AF_INET, socket.AF_INET6):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return create_server(*arguments, sock=sock, **options)

    loop.create_server = create_prompt_server
