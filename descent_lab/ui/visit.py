"""All that the server remembers about one open page."""

import asyncio
import secrets
from collections import ChainMap, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from descent_lab.lessons import Lesson
from descent_lab.scenario.model import Resolved
from descent_lab.ui.workspace import Workspace


def notice_new_input() -> None:
    """Reading session state lets Streamlit break off this run if the user has moved on."""
    st.session_state.get("visit")


@dataclass(eq=False)
class Visit:
    session: str = field(default_factory=lambda: secrets.token_hex(16))
    streamlit_session: str = ""
    race: Workspace = field(default_factory=lambda: Workspace(tick=notice_new_input))
    lesson: Workspace = field(default_factory=lambda: Workspace(tick=notice_new_input))
    lesson_name: str | None = None
    stage: int = 0
    own_lesson: Lesson | None = None
    own_token: str | None = None
    has_read_address: bool = False
    inbox: deque[dict[str, Any]] = field(default_factory=deque)
    answered: dict[str, str] = field(default_factory=dict)
    sent: dict[str, set[str]] = field(default_factory=dict)
    job: Any = None
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    """What its download buttons make, by file name."""
    layer_subjects: ChainMap[str, Resolved] = field(default_factory=ChainMap)
    """The runs that its page may ask basins and swarms of: this race's, and the last one's."""
    on_show: Workspace | None = None
    """The one that the player last showed, which sketches start from."""
    sketch_turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    layer_turn: asyncio.Lock = field(default_factory=asyncio.Lock)


VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state.visit = Visit(streamlit_session=context.session_id if context else "")
    visit: Visit = st.session_state.visit
    VISITS[visit.session] = visit
    return visit
