"""The player in one HTML file, with everything that it would have asked the server for."""

import base64
import html
import zlib
from collections.abc import Sequence
from functools import cache
from string import Template
from typing import Any

from descent_lab.export.bundle import bundle
from descent_lab.player import assets
from descent_lab.player.framing import zoom_in
from descent_lab.player.inspector import inspector_part
from descent_lab.player.manifest import most_points, race_manifest, scenery_keys
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part, contour_part, run_part
from descent_lab.race.results import Results
from descent_lab.scenario.resolve import surface_of

STYLES = ("player.css", "playback/standings.css")
MOST_INSPECTED_STEPS = 200_000
"""Over all runs of a race. The shortest runs are served first."""


def _held(name: str, content: bytes) -> str:
    """An element that `offline.js` inflates."""
    text = base64.b64encode(zlib.compress(content, 4, wbits=-15)).decode()
    return f'<script type="text/plain" id="{name}" data-size="{len(content)}">{text}</script>'


@cache
def _scripts() -> dict[str, str]:
    return {
        "plotly": _held("plotly", assets.plotly()),
        "player": bundle(assets.files(), "offline.js"),
    }


def stage(race: Results, shelf: dict[str, bytes], **extras: Any) -> dict[str, Any]:
    """The manifest of one race. Its parts go on `shelf`, which a lesson's stages share."""

    def shelve(part: Part) -> str:
        key = assets.digest(part.content)
        shelf[key] = part.content
        return key

    scenario, runs = race.scenario, race.runs
    thinning = most_points(scenario)
    inspectors: list[str | None] = [None] * len(runs)
    allowance = MOST_INSPECTED_STEPS
    for i in sorted(range(len(runs)), key=lambda i: runs[i].steps):
        if (allowance := allowance - runs[i].steps) >= 0:
            inspectors[i] = shelve(inspector_part(runs[i]))
    parts = [
        run_part(run, run.steps + 1 if inspector else thinning)
        for run, inspector in zip(runs, inspectors, strict=True)
    ]
    lattice = zip(*(axis.ravel().tolist() for axis in scenario.view.cells(9, 7)), strict=True)
    scenery = scenery_keys(
        scenario,
        lambda make, *arguments: shelve(make(*arguments)),
        [scenario.start, *lattice],
    )
    if zoom := zoom_in(extras.get("framing", "")):
        scenery["closeUp"] = shelve(contour_part(scenario.surface, zoom, is_zoomed=False))
    manifest = race_manifest(scenario, [shelve(part) for part in parts], parts)
    return manifest | extras | scenery | {"inspectors": inspectors}


def page(title: str, stages: Sequence[dict[str, Any]], shelf: dict[str, bytes]) -> bytes:
    shell = Template((assets.STATIC / "offline.html").read_text(encoding="utf-8"))
    return shell.substitute(
        title=html.escape(title),
        style="".join(assets.files()[name].decode() for name in STYLES),
        race=_held("race", pack({"stages": stages, "parts": shelf})),
        **_scripts(),
    ).encode()


def race_page(race: Results, framing: str = "") -> bytes:
    shelf: dict[str, bytes] = {}
    return page(
        surface_of(race.scenario.surface).title, [stage(race, shelf, framing=framing)], shelf
    )
