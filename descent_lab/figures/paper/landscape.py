"""The paths on the surface in 3D."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from descent_lab.figures import terrain
from descent_lab.figures.caption import plain, variable
from descent_lab.figures.levels import even_values, number_text, round_losses
from descent_lab.figures.looks import looks_of
from descent_lab.figures.paper import sheet
from descent_lab.figures.paper.solid import GAP, Solid, within_box
from descent_lab.figures.relief import Relief
from descent_lab.figures.style import Figure, Trace, scale_of
from descent_lab.race.run import Run
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.view import View

LEVELS = 12
CELLS, CELLS_PER_MESH = 96, 6
TALLEST = 400
CAMERAS = [(turn, tilt) for tilt in (42, 55) for turn in (20, -20, 50, -50, 70, -70)]
TICK = 5
"""In pixels."""

Ticks = Sequence[tuple[float, str]]


def _surface(solid: Solid, levels: Floats) -> list[Trace]:
    shades = sample_colorscale(scale_of(sheet.SHADES), np.linspace(0.12, 1, len(levels) + 1))
    outlines, contours = zip(*solid.bands(levels), strict=True)
    fills = [
        sheet.line_trace(solid.projected(outline), shade, 0.4)
        | {"fill": "toself", "fillcolor": shade}
        for outline, shade in zip(outlines, shades, strict=True)
    ]
    lines = (
        (solid.mesh(CELLS_PER_MESH), "rgba(70,90,115,0.22)", 0.4),
        (np.hstack(contours), sheet.CONTOUR, 0.6),
        (solid.mesh(CELLS), sheet.RULE, 0.8),
    )
    return fills + [
        sheet.line_trace(solid.projected(solid.split(line)[0]), colour, width)
        for line, colour, width in lines
    ]


def _edges(solid: Solid) -> Iterator[tuple[Floats, Floats, Floats]]:
    """For x, y and the height: where its axis starts and ends, and which way its ticks point."""
    units, near = np.eye(3), (solid.towards_eye > 0).astype(float)
    for along, across in ((0, 1), (1, 0)):
        start = near[across] * units[across]
        yield start, start + units[along], (2 * near[across] - 1) * units[across]
    floor = np.array([(x, y, 0.0) for x, y in product((0, 1), repeat=2)]).T
    leftmost = floor[:, solid.projected(floor)[0].argmin()]
    left = np.array([np.sin(solid.azimuth), -np.cos(solid.azimuth), 0]) / solid.shape
    yield leftmost, leftmost + units[2], left


def _axes(
    solid: Solid, scale: float, names: Sequence[str], ticks: Sequence[Ticks]
) -> tuple[Trace, list[dict[str, Any]]]:
    strokes: list[Floats] = []
    labels = []

    def label(text: str, at: Floats, outward: Floats, beyond: float, size: int, angle: int) -> None:
        """Its box just clears a line `beyond` pixels out."""
        box = np.array([len(plain(text)) * size * 0.56, size])[:: -1 if angle else 1]
        x, y = (at + outward * (beyond + abs(outward) @ box / 2) / scale).tolist()
        place = {"x": x, "y": y, "xanchor": "center", "yanchor": "middle", "textangle": angle}
        labels.append(place | {"text": text, "font": {"size": size}, "showarrow": False})

    for i, (start, end, out) in enumerate(_edges(solid)):
        first, last, aside = solid.projected(np.array([start, end, start + out]).T).T
        length, tick = float(np.hypot(*(last - first))), aside - first
        if length * scale < 40:
            continue  # It points at the eye.
        outward = np.array([[0, -1], [1, 0]]) @ (last - first) / length
        outward *= 1 if outward @ tick >= 0 else -1
        strokes += [first, last, GAP[:2, 0]]
        widest = max(len(plain(text)) for _, text in ticks[i]) * sheet.LETTER
        spacing = (
            np.diff([share for share, _ in ticks[i]]).min(initial=1) * abs(last - first) * scale
        )
        every = int(np.ceil(1 / max(spacing[0] / (widest + 4), spacing[1] / 13)))
        for share, text in ticks[i][::every]:
            at = first + share * (last - first)
            strokes += [at, at + outward * TICK / scale, GAP[:2, 0]]
            label(text, at, outward, TICK + 3, 12, 0)
        beyond = TICK + 9 + float(abs(outward) @ [widest, 12])
        angle = -90 if abs(outward[0]) > 0.8 and len(plain(names[i])) > 2 else 0
        label(names[i], (first + last) / 2, outward, beyond, 14, angle)
    return sheet.line_trace(np.array(strokes).T, sheet.INK, 0.9), labels


def _clearest(solids: list[Solid], paths: list[Floats]) -> Solid:
    """The first of those that hide about as little of the paths as any."""
    spots = np.hstack([p[:, np.geomspace(1, p.shape[1], 40).astype(int) - 1] for p in paths])
    hidden = np.array([solid.hides(spots).mean() for solid in solids])
    return solids[int(np.argmax(hidden <= hidden.min() + 0.03))]


def _ticks(view: View, relief: Relief) -> list[Ticks]:
    floor: list[Ticks] = [
        [((tick - low) / (high - low), number_text(tick)) for tick in even_values(low, high, 6)]
        for low, high in (view[:2], view[2:])
    ]
    losses = round_losses(relief, 4)
    return [*floor, list(zip(relief.height(losses), map(number_text, losses), strict=True))]


@np.errstate(all="ignore")
def landscape_figure(
    scenario: Resolved,
    runs: Sequence[Run],
    camera: tuple[float, float] | None,
    has_true_heights: bool,
) -> Figure:
    """`camera` is the turn and the tilt in degrees. With no turn, x runs to the right."""
    surface, view = surface_of(scenario.surface), scenario.view
    relief = terrain.landscape_relief(surface, view)
    relief = relief.unwarped if has_true_heights else relief
    sides = terrain.landscape_figure(surface, view)["layout"]["scene"]["aspectratio"]
    heights = np.clip(relief.height(surface.value(*view.grid(CELLS + 1, CELLS + 1))), 0, 1)
    lines = [
        np.vstack([sheet.shares(view, run.path.T), np.clip(relief.height(run.f), 0, 1)])
        for run in runs
    ]
    solids = (
        Solid(
            heights, (sides["x"], sides["y"], sides["z"]), np.radians(turn - 90), np.radians(tilt)
        )
        for turn, tilt in ([camera] if camera else CAMERAS)
    )
    solid = _clearest(list(solids), lines)
    hidden, markers, paths, starts = [], [], [], []
    for i, (run, look, path) in enumerate(zip(runs, looks_of(scenario), lines, strict=True)):
        seen, unseen = map(solid.projected, solid.split(within_box(path)))
        marks = path[:, sheet.marked_steps(path[:2], i, len(runs))]
        marker, line = sheet.run_traces(
            run.label, look, seen, solid.projected(marks[:, ~solid.hides(marks)])
        )
        hidden.append(line | {"x": unseen[0], "y": unseen[1], "opacity": 0.3})
        markers.append(marker)
        paths.append(line)
        starts += [path[:, 0]] if view.contains(*run.path[0]) else []

    ticks = _ticks(view, relief)
    names = [*map(variable, surface.axes), "loss, stretched" if relief.is_warped else "loss"]
    floor = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0], [0.0] * 5])
    extent = solid.projected(
        np.hstack([floor, solid.mesh(1), np.array(list(_edges(solid))[2][:2]).T])
    )
    low, high = np.nanmin(extent, 1), np.nanmax(extent, 1)
    left, right = (
        44 + sheet.LETTER * max(len(plain(text)) for own in some for _, text in own)
        for some in (ticks, ticks[:2])
    )
    scale = min((sheet.WIDTH - left - right) / (high - low)[0], TALLEST / (high - low)[1])
    axes, labels = _axes(solid, scale, names, ticks)
    middle = (low[0] + high[0] + (right - left) / scale) / 2
    across = [middle + side * sheet.WIDTH / 2 / scale for side in (-1, 1)]
    upward = [low[1] - 50 / scale, high[1] + 10 / scale]
    layout = {
        "xaxis": {"visible": False, "range": across},
        "yaxis": {"visible": False, "range": upward},
        "annotations": labels,
        "margin": dict.fromkeys("lrtb", 0),
    }
    data = [
        sheet.line_trace(solid.projected(floor), "#bbbbbb", 0.6),
        *_surface(solid, relief.height(round_losses(relief, LEVELS))),
        axes,
        sheet.start_trace(solid.projected(np.reshape(starts, (-1, 3)).T)),
        *hidden,
        *markers,
        *paths,
    ]
    return sheet.sheet(scenario.surface, data, layout, (upward[1] - upward[0]) * scale)
