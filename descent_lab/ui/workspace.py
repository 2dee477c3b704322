"""A scenario under edit: its state, what was refused of it, and its history."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from frozendict import frozendict

from descent_lab.player import live
from descent_lab.player.parts import Part
from descent_lab.scenario.automatic import as_query, reopened
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Resolved, Scenario
from descent_lab.ui.openings import FIRST_RACE
from descent_lab.ui.paths import value_at

MOST_UNDOS = 100
MOST_FILES = 2
MOST_DATA_SETS = 10
"""Files and their readings are large, so the history ends where it would hold more than these."""
MOST_REFUSALS = 20
PICKED = {"add", "surface", "rule", "surface/model"}
"""Nothing is typed into these, so there is nothing to keep for mending."""


@dataclass(frozen=True, eq=False)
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
    """None if these choices give none."""


class Refusal(NamedTuple):
    text: str | None
    """What was typed. Its field keeps it for mending."""
    field: str
    problem: str
    offers: tuple[str, ...]


@dataclass(frozen=True)
class State:
    """All that the form shows, and all that Undo brings back. Automatic values are left open."""

    scenario: Scenario = FIRST_RACE
    upload: Upload | None = None
    wants_upload: bool = False
    refusals: Mapping[str, Refusal] = frozendict()
    """By the path of the field, the latest last."""

    def refusing(self, path: str, value: object, error: ScenarioError) -> "State":
        others = [item for item in self.refusals.items() if item[0] != path][-MOST_REFUSALS:]
        text = value if isinstance(value, str) and path not in PICKED else None
        refusal = Refusal(text, error.field, error.problem, error.offers)
        return replace(self, refusals=frozendict([*others, (path, refusal)]))


class Edited(NamedTuple):
    path: str = ""
    value: object = None
    gesture: object = None
    """The edits of one drag or one held key share this, and are undone as one."""

    def continues(self, last: "Edited") -> bool:
        return bool(self.gesture) and (self.gesture, self.path) == (last.gesture, last.path)


@dataclass
class Workspace:
    state: State = field(default_factory=State)
    tick: Callable[[], object] = lambda: None
    """Called while waiting for workers. It may raise to break the work off."""
    past: list[State] = field(default_factory=list)
    future: list[State] = field(default_factory=list)
    edited: Edited = field(default_factory=Edited)
    last_run: State = field(default_factory=State)
    """The last whose paths could be drawn."""
    watching: live.Watching = field(default_factory=live.Watching)
    shown: Resolved | None = None
    held: dict[str, Part] = field(default_factory=dict)
    error: ScenarioError | None = None
    """Of a link, a file or the server, and not of a field. The next edit clears it."""
    notice: str | None = None
    _resolved: tuple[Scenario, Resolved] | None = None

    @property
    def scenario(self) -> Scenario:
        return self.state.scenario

    @property
    def race(self) -> Resolved:
        if not self._resolved or self._resolved[0] is not self.scenario:
            self._resolved = self.scenario, self.resolve(self.scenario)
        return self._resolved[1]

    def resolve(self, scenario: Scenario) -> Resolved:
        return live.resolved(scenario, self.tick)

    def change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def begin(self, scenario: Scenario) -> None:
        """Start afresh, with nothing to undo."""
        self.state, self.past, self.future, self.error = State(scenario), [], [], None

    def open(self, saved: Scenario, automatic: Collection[str] | None = None) -> None:
        """Another race, with the file that it was read from if that is still at hand."""
        scenario = reopened(saved, automatic, self.resolve)
        with self.editing(Edited()):
            # Back returns to the race that is already here, with its defaults spelled out.
            if self.resolve(scenario) != self.race or as_query(scenario) != as_query(self.scenario):
                uploads = (state.upload for state in (self.state, *self.past[::-1], *self.future))
                read = (
                    upload for upload in uploads if upload and upload.surface == scenario.surface
                )
                self.state = State(scenario, next(read, None))

    @contextmanager
    def editing(self, edit: Edited) -> Iterator[None]:
        """One step of the history. An edit that is refused or broken off leaves the race alone."""
        before, race = self.state, self.race
        self.error = self.notice = None
        try:
            yield
            self._drop_mended(edit.path, before, race, self.race)
        except ScenarioError as error:
            self.change(scenario=before.scenario)
            self._resolved = before.scenario, race
            if not edit.path:
                self.state = before
                raise
            self._drop_mended(edit.path, before, race, race)
            self.state = self.state.refusing(edit.path, edit.value, error)
        except BaseException:
            self.state = before
            raise
        if self.state != before:
            if not edit.continues(self.edited):
                self._remember(before)
            self.future, self.edited = [], edit

    def _drop_mended(self, edited: str, before: State, was: Resolved, now: Resolved) -> None:
        """Refused text stays until its field is edited, gets another value or goes."""

        def stands(path: str) -> bool:
            if path.startswith("upload"):
                return self.state.upload is before.upload
            is_typed = self.state.refusals[path].text is not None
            return is_typed and value_at(was, path) == value_at(now, path)

        if refusals := self.state.refusals:
            kept = {path: refusals[path] for path in refusals if path != edited and stands(path)}
            self.change(refusals=frozendict(kept))

    def _remember(self, state: State) -> None:
        self.past = [*self.past, state][-MOST_UNDOS:]
        while _is_too_large([*self.past, self.state]):
            del self.past[0]

    def travel(self, source: list[State], sink: list[State]) -> None:
        """Undo, from the past to the future, or redo, the other way."""
        if source:
            sink.append(self.state)
            self.state, self.edited, self.error, self.notice = source.pop(), Edited(), None, None

    def retreat(self, error: ScenarioError) -> None:
        """The race cannot be run, so the last edit is refused after all."""
        path, value, _ = Edited() if self.state is self.last_run else self.edited
        self.state, self.edited = self.last_run, Edited(path)
        if path:
            self.state = self.state.refusing(path, value, error)
        else:
            self.error = error


def _is_too_large(states: list[State]) -> bool:
    files = {id(state.upload.content) for state in states if state.upload}
    surfaces = (state.scenario.surface for state in states)
    data = {id(spec.points) for spec in surfaces if isinstance(spec, FittedSurface)}
    return len(files) > MOST_FILES or len(data) > MOST_DATA_SETS
