"""The list of lessons, and a lesson over the live player."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from descent_lab.export.lessons import course_zip, lesson_page
from descent_lab.jobs import offload
from descent_lab.lessons import Lesson, builtin_lessons, parse_lesson
from descent_lab.player.live import Watching
from descent_lab.scenario import links
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.ui import bridge, pages, workbench
from descent_lab.ui.downloads import download
from descent_lab.ui.visit import Visit, current_visit, notice_new_input

OWN = "own"


def _lesson(visit: Visit) -> Lesson | None:
    return (
        visit.own_lesson
        if visit.lesson_name == OWN
        else builtin_lessons().get(visit.lesson_name or "")
    )


def _go(visit: Visit, name: str | None, stage: Any = 0) -> None:
    visit.lesson_name, visit.stage, workspace = name, 0, visit.lesson
    workspace.error = None
    if lesson := _lesson(visit):
        visit.stage = check.number("stage", stage + 1, 1, len(lesson.stages), whole=True) - 1
        show = lesson.stages[visit.stage].show
        workspace.begin(lesson.stages[visit.stage].scenario)
        workspace.watching = Watching(
            inspected=show.run if show.mode == "inspect" else None, is_probing=show.mode == "probe"
        )


def _adopt(visit: Visit, source: bytes) -> None:
    visit.own_lesson, visit.own_token = (
        offload.read(parse_lesson, source, notice_new_input),
        links.packed(source, links.LONGEST - 1000),
    )


def _open_address(visit: Visit, query: dict[str, str]) -> None:
    name, stage = query.get("lesson"), query.get("stage", "1")
    _go(visit, None)
    if name == OWN:
        if not visit.own_lesson and "l" not in query:
            raise ScenarioError("lesson", "was too large for its link. Load its file again.")
        if "l" in query:
            _adopt(visit, links.unpacked(query["l"]))
    if name:
        name = check.known_name("lesson", name, [*builtin_lessons(), OWN], "a lesson")
        _go(visit, name)
        _go(visit, name, int(stage) - 1 if stage.isdecimal() and len(stage) < 9 else -1)
        workbench.open_link(visit.lesson, query)


def _queue_own(visit: Visit) -> None:
    if file := st.session_state.lesson_file:
        visit.inbox.append({"action": "lesson", "content": file.getvalue()})


def _load_own(visit: Visit, edit: dict[str, Any]) -> None:
    _adopt(visit, edit["content"])
    _go(visit, OWN)


def _index(visit: Visit) -> None:
    st.title("Lessons", anchor=False)
    pages.show_error(visit.lesson.error)
    with st.container(horizontal=True, key="lessons"):
        for number, (name, lesson) in enumerate(builtin_lessons().items()):
            with st.container(border=True, height="stretch", gap="xxsmall"):
                st.button(
                    f"**{number}. {lesson.title}**",
                    name,
                    on_click=_go,
                    args=(visit, name),
                    type="tertiary",
                )
                st.markdown(lesson.summary)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.file_uploader(
            "A lesson of your own",
            "toml",
            key="lesson_file",
            on_change=_queue_own,
            args=(visit,),
            width=420,
        )
        download("All lessons as offline pages", "lessons.zip", course_zip, width="content")
    bridge.show("address", None, place={"query": ""})


def lessons_page() -> None:
    visit = current_visit()
    wants_race: list[Any] = []
    workspace = visit.lesson
    workbench.take_input(
        workspace,
        partial(_open_address, visit),
        stage=lambda edit: _go(visit, visit.lesson_name, edit["stage"]),
        race=wants_race.append,
        lesson=partial(_load_own, visit),
    )
    if wants_race:
        pages.open_in_race(workspace.scenario)
    if not (lesson := _lesson(visit)):
        return _index(visit)
    race = workbench.prepared(workspace)
    query: dict[str, Any] = {"lesson": visit.lesson_name, "stage": visit.stage + 1}
    if visit.lesson_name == OWN and visit.own_token:
        query["l"] = visit.own_token
    is_as_written = workspace.scenario == lesson.stages[visit.stage].scenario
    workbench.show_player(
        workspace,
        race,
        lesson.stage_manifest(visit.stage),
        {"query": urlencode(query)} if is_as_written else None,
        **query,
    )
    workbench.show_form(workspace, race)
    with st.container(key="toolbar", horizontal=True):
        st.button(
            "All lessons", on_click=_go, args=(visit, None), type="tertiary", icon=":material/list:"
        )
        download(
            "Offline page",
            "lesson.html",
            partial(lesson_page, lesson),
            type="tertiary",
            width="content",
        )
    return None
