"""Comparisons of the current scenario."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from descent_lab import jobs
from descent_lab.api.comparisons import COMPARISONS
from descent_lab.api.reports import BasinsReport, Report, SweepReport, TuningReport
from descent_lab.compare.result import Record
from descent_lab.compare.runner import Progress, Runner
from descent_lab.compare.sweep import sweepable
from descent_lab.jobs import offload
from descent_lab.player import assets, live
from descent_lab.player.manifest import theme_part
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.scenario import validation as check
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Resolved
from descent_lab.ui import bridge, pages, workbench
from descent_lab.ui.downloads import download
from descent_lab.ui.visit import Visit, current_visit, notice_new_input

SCORE_NAMES = {"steps": "Steps to the target", "loss": "Final loss"}
MOST_CELLS_IN_DOWNLOAD = 2_000_000
MOST_TABLE_ROWS = 500


def _ask(option: str, race: Resolved, chosen: dict[str, object]) -> object:
    """Show the control for one option, given those before it."""
    match option:
        case "x":
            return st.selectbox("Parameter", sweepable(race) or ["lr"], width=140)
        case "y":
            others = [None, *(name for name in sweepable(race) if name != chosen["x"])]
            return st.selectbox("Against", others, 0, lambda name: name or "nothing", width=140)
        case "score":
            return st.selectbox("Score", list(SCORE_NAMES), 0, SCORE_NAMES.__getitem__, width=190)
        case "size":
            sizes = (32, 64, 128, 256, 512, 1024)
            return st.selectbox("Starts", sizes, 2, lambda n: f"{n} × {n}", width=150)
        case "starts":
            return st.selectbox("Starts", (100, 400, 2000, 10_000), 1, width=120)
        case "seeds":
            return st.selectbox("Seeds", (1, 5, 20), 1, width=100)
    raise KeyError(option)


def _panels(result: Report) -> Part:
    return Part(pack(result.panels()), {})


def _first_rows(result: Report) -> list[Record]:
    return result.table()[:MOST_TABLE_ROWS]


def _drawn(progress: Progress[Report]) -> Iterator[float | tuple[Report, Part]]:
    for event in progress:
        if isinstance(event, float):
            yield event
        else:
            yield event, (yield from jobs.gather([partial(_panels, event)]))[0]


@dataclass
class Job:
    """It advances only while this page reads it, so leaving or changing anything stops it."""

    request: object
    pending: Iterator[float | tuple[Report, Part]] | None
    result: Report | None = None
    panels: Part | None = None
    rows: list[Record] | None = None
    error: ScenarioError | None = None

    def advance(self, report: Callable[[float], None]) -> None:
        """Work until there is something new to show."""
        try:
            for event in self.pending or ():
                if isinstance(event, float):
                    report(event)
                    continue
                self.result, self.panels = event
                return
        except ScenarioError as error:
            self.error = error
        self.pending = None


def _open_address(visit: Visit, query: dict[str, str]) -> None:
    workbench.open_link(visit.race, query)
    if "study" in query:
        st.session_state.study = check.known_name(
            "study", query["study"], COMPARISONS, "a comparison"
        )


def _clicked(result: Report, click: dict[str, Any]) -> Resolved | None:
    find = partial(result.race_at, click["figure"], click["trace"], click["point"])
    # A sweep's lines from theory need the surface.
    is_quick = not (isinstance(result, SweepReport) and live.is_heavy(result.scenario.surface))
    # The click may have been on a picture that has since been replaced.
    with suppress(IndexError, TypeError, ValueError):
        return offload.promptly(find, notice_new_input, is_quick)
    return None


def _show_table(job: Job, result: Report) -> None:
    table = st.expander("Table", key="table", on_change="rerun")
    if table.open:
        try:
            if job.rows is None:
                job.rows = jobs.results_of([partial(_first_rows, result)], notice_new_input)[0]
            table.dataframe(job.rows, hide_index=True)
        except ScenarioError as error:
            with table:
                pages.show_error(error)
    with st.container(horizontal=True):
        download("Table (CSV)", "comparison.csv", result.to_csv, width="content")
        download("Table (JSON)", "comparison.json", result.to_json, width="content")
        if (
            isinstance(result, BasinsReport)
            and len(result.maps) * result.x.size <= MOST_CELLS_IN_DOWNLOAD
        ):
            download("Every start (CSV)", "basins.csv", result.cells_csv, width="content")


def compare_page() -> None:
    jobs.warm_up()
    visit = current_visit()
    clicks: list[dict[str, Any]] = []
    workspace = visit.race
    workbench.take_input(workspace, partial(_open_address, visit), open=clicks.append)
    result = visit.job and visit.job.result
    if clicks and result and (chosen := _clicked(result, clicks[-1])):
        pages.open_in_race(chosen)
    race = workbench.prepared(workspace, with_paths=False)
    workbench.show_form(workspace, race)

    st.session_state.setdefault("study", "basins")
    st.segmented_control(
        "Comparison",
        list(COMPARISONS),
        required=True,
        format_func=str.capitalize,
        key="study",
        label_visibility="collapsed",
    )
    name: str = st.session_state.study
    comparison, options = COMPARISONS[name], dict[str, object]()
    with st.container(horizontal=True, vertical_alignment="bottom", key="question"):
        st.title(comparison.question, anchor=False)
        for option in comparison.page_options:
            options[option] = _ask(option, race.scenario, options)
        action = st.empty() if name == "tune" else None
    if not visit.job or visit.job.request != (name, race.scenario, options):
        progress = comparison.report.computing(
            race.scenario, Runner(for_page=True), **comparison.defaults | options
        )
        visit.job = Job((name, race.scenario, options), _drawn(progress))
    job: Job = visit.job
    if (
        action
        and isinstance(job.result, TuningReport)
        and action.button("Race with the best settings", type="primary")
    ):
        pages.open_in_race(job.result.tuned)

    status = st.container(key="status", gap="xxsmall").empty()
    if workspace.error or job.error:
        with status.container():
            pages.show_error(workspace.error or job.error)
            if job.error and st.button("Try again"):
                visit.job = None
                st.rerun()
    elif job.result and not job.pending:
        status.text(
            " ".join([*job.result.notes, "Click a point or cell to open that run in the race."])
        )
    panels = job.panels or Part(pack([]), {})
    parts = {"theme": theme_part(), assets.digest(panels.content): panels}
    content = dict(zip(("theme", "panels"), parts, strict=True))
    bridge.show("gallery", content, parts, workbench.place_of(workspace, parts, study=name))
    if job.pending:
        job.advance(_progress_bar(status))
        st.rerun()
    if job.result:
        _show_table(job, job.result)


def _progress_bar(slot: DeltaGenerator) -> Callable[[float], None]:
    last = 0.0

    def report(share: float) -> None:
        nonlocal last
        notice_new_input()
        if time.monotonic() - last > 0.15:
            slot.progress(share, "Working…")
            last = time.monotonic()

    return report
