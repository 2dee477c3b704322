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
from descent_lab.player.live import Watching
from descent_lab.player.parts import Part
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Resolved, Scenario

FIRST_RACE = Scenario.from_dict(
    {"surface": "beale", "optimizers": ["gd", "momentum", "rmsprop", "adam", "bfgs"]}
)
MOST_UNDOS = 10


@dataclass(frozen=True)
class Upload:
    """A file under one set of choices."""

    name: str
    content: bytes
    choices: dict[str, Any] = field(default_factory=dict)
    """Only those that the user made."""
    settled: dict[str, Any] = field(default_factory=dict)
    """The columns, model and scaling in force, whoever chose them."""
    columns: list[str] = field(default_factory=list)
    preview: dict[str, Any] = field(default_factory=dict)
    surface: FittedSurface | None = None


@dataclass
class Workspace:
    """A scenario under edit. Its rates may still be open, so that they follow the surface."""

    scenario: Scenario = FIRST_RACE
    last_good: Scenario = FIRST_RACE
    shown: Resolved | None = None
    earlier: deque[Scenario] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS))
    watching: Watching = field(default_factory=Watching)
    held: dict[str, Part] = field(default_factory=dict)
    error: ScenarioError | None = None
    edited_path: str = ""
    notice: str | None = None
    upload: Upload | None = None
    earlier_uploads: deque[Upload] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS + 1))
    wants_upload: bool = False

    def remember_upload(self, upload: Upload) -> None:
        """Files are large, so only the readings of this one and the one before are kept."""
        others = [old.content for old in self.earlier_uploads if old.content is not upload.content]
        for _ in [content for content in others if content is not others[-1]]:
            self.earlier_uploads.popleft()
        self.earlier_uploads.append(upload)

    def recall_upload(self) -> None:
        """Undo and Back bring a surface back, and with it the file that it was read from."""
        if not (self.upload or self.wants_upload):
            surface = self.scenario.surface
            self.upload = next(
                (old for old in reversed(self.earlier_uploads) if old.surface == surface), None
            )

    def replace(self, scenario: Scenario) -> None:
        """For changes that drop something the user may want back."""
        self.earlier.append(self.last_good)
        self.scenario, self.error, self.notice = scenario, None, None


@dataclass(eq=False)
class Visit:
    session: str = field(default_factory=lambda: secrets.token_hex(16))
    streamlit_session: str = ""
    race: Workspace = field(default_factory=Workspace)
    lesson: Workspace = field(default_factory=Workspace)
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
    layer_turn: asyncio.Lock = field(default_factory=asyncio.Lock)


VISITS: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state.visit = Visit(streamlit_session=context.session_id if context else "")
    visit: Visit = st.session_state.visit
    VISITS[visit.session] = visit
    return visit


def notice_new_input() -> None:
    """Reading session state lets Streamlit break off this run if the user has moved on."""
    st.session_state.get("visit")
