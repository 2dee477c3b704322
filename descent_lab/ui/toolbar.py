"""Open, Share and Export. A menu is built only while it is open, and a file only when asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from descent_lab.export.race import Race, figure_json, scenario_json, scenario_python
from descent_lab.scenario import automatic, links
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import FittedSurface, Resolved
from descent_lab.ui.copy_box import copy_box
from descent_lab.ui.downloads import download
from descent_lab.ui.uploads import scenario_in
from descent_lab.ui.workspace import Workspace

MOST_ROWS_IN_CODE_BOX = 2000
MOST_EXPORTED_STEPS = 1_000_000
FIGURES = {"contour": "Map", "surface3d": "3D", "loss": "Loss"}
EXPORTS: dict[str, tuple[str, Callable[[Race], bytes]]] = {
    "Offline page (HTML)": ("race.html", Race.to_html),
    "Paths (CSV)": ("paths.csv", Race.paths_csv),
    "Standings (CSV)": ("standings.csv", Race.standings_csv),
    "Paths and parts (JSON)": ("race.json", Race.to_json),
    "Standings (JSON)": ("standings.json", Race.standings_json),
}


def menu(label: str, icon: str) -> Any:
    return st.popover(
        label, icon=f":material/{icon}:", type="tertiary", key=f"menu_{label}", on_change="rerun"
    )


def _export(scenario: Resolved, write: Callable[[Race], bytes]) -> bytes:
    return write(Race.of(scenario))


def _figures(scenario: Resolved, framing: str, too_long: bool) -> None:
    view = st.segmented_control(
        "Figure for a paper",
        FIGURES,
        default="contour",
        format_func=FIGURES.__getitem__,
        required=True,
        key="figure_view",
        width="stretch",
    )
    make = partial(_export, scenario, partial(figure_json, view=view, framing=framing))
    for label, kind in (("Figure (SVG)", "svg"), ("Figure (print to PDF)", "pdf")):
        download(label, f"{view}.{kind}", make, disabled=too_long, is_figure=True)


def _open_file(workspace: Workspace) -> None:
    if file := st.session_state.scenario_file:
        try:
            workspace.open(scenario_in(file.getvalue()))
        except ScenarioError as error:
            workspace.error = error
        st.session_state.menu_Open = False


def _share(workspace: Workspace) -> None:
    scenario = workspace.race
    try:
        link = links.address(scenario, st.context.url or "")
        rest = urlencode(automatic.as_query(workspace.scenario)), workspace.watching.framing
        copy_box("Link", "&".join(filter(None, (link, *rest))))
        st.caption("This link opens the race. The address bar holds it too.")
    except ScenarioError:
        st.warning("This race is too large for a link. Share the scenario file: it holds the data.")
    download("Save the scenario file", "scenario.json", partial(scenario_json, scenario))
    if (
        isinstance(scenario.surface, FittedSurface)
        and len(scenario.surface.points) > MOST_ROWS_IN_CODE_BOX
    ):
        download("Save the Python program", "race.py", lambda: scenario_python(scenario).encode())
    else:
        copy_box("Python", scenario_python(scenario), rows=9)


def race_toolbar(workspace: Workspace, scenario: Resolved, steps: int) -> None:
    with st.container(key="toolbar", horizontal=True):
        opening, sharing, exporting = (
            menu("Open", "folder_open"),
            menu("Share", "link"),
            menu("Export", "download"),
        )
    if opening.open:
        opening.file_uploader(
            "A scenario file", "json", key="scenario_file", on_change=_open_file, args=(workspace,)
        )
    if sharing.open:
        with sharing.container(width=440):
            _share(workspace)
    if exporting.open:
        with exporting:
            for label, (name, write) in EXPORTS.items():
                if write is Race.to_html:
                    write = partial(write, framing=workspace.watching.framing)
                too_long = steps > MOST_EXPORTED_STEPS and name in ("paths.csv", "race.json")
                download(label, name, partial(_export, scenario, write), disabled=too_long)
            framing = f"{workspace.watching.framing}&{workspace.watching.camera}"
            _figures(scenario, framing, steps > MOST_EXPORTED_STEPS)
            if steps > MOST_EXPORTED_STEPS:
                st.caption(
                    f"Paths and figures of over {MOST_EXPORTED_STEPS:,} steps in all are saved "
                    "with `descent-lab export`."
                )
            st.caption("For a video, GIF or picture, press **Record**.")
