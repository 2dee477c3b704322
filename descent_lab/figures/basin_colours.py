"""From a grid of endpoints to pixels, and the key to their colours."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from descent_lab.compare.endpoints import Endpoints
from descent_lab.compare.ends import AT_MINIMUM, COMMON_ENDS, END_OF_VERDICT, end_codes, end_names
from descent_lab.figures.style import QUICK_TO_SLOW, Pixels
from descent_lab.optimizers.stopping.status import Status, Verdict
from descent_lab.surfaces.stationary.census import Census

MINIMUM_COLOURS = ("#2a7de1", "#12a150", "#e08600", "#a550e6", "#00a3b4", "#e0479e", "#859900")
UNFINISHED = "#c9ced6"
VERDICT_COLOURS = {
    Verdict.MINIMUM: "#5b7a99",
    Verdict.SADDLE: "#f2cf1d",
    Verdict.MAXIMUM: "#9c6b3c",
    Verdict.UNDECIDED: "#cbb98a",
    Verdict.LEVEL_GROUND: "#e8dcc0",
    Verdict.BLEW_UP: "#c1272d",
    Verdict.OVERFLOWED: "#7f1519",
    Verdict.ESCAPED: "#4b3f8f",
    Verdict.HOLE: "#30343b",
    Verdict.NO_STEP_HELPS: "#7d838c",
    Verdict.FROZEN: "#9fc3d6",
    Verdict.LOST: "#5e5247",
    Verdict.CYCLING: "#d98a72",
}


class Swatch(NamedTuple):
    name: str
    colour: str
    is_hatched: bool
    """Near a minimum, without having settled in it."""


def key(minima: Census) -> list[Swatch]:
    """A swatch for every possible end. `end_codes` gives a start's place in it."""
    common = {END_OF_VERDICT[verdict]: colour for verdict, colour in VERDICT_COLOURS.items()}
    swatches = [Swatch(name, common.get(name, UNFINISHED), False) for name in COMMON_ENDS]
    for i, name in enumerate(end_names(minima)[len(COMMON_ENDS) :]):
        minimum, way = divmod(i, len(AT_MINIMUM))
        swatches.append(Swatch(name, MINIMUM_COLOURS[minimum % len(MINIMUM_COLOURS)], way > 0))
    return swatches


def decades(steps: int) -> float:
    """The top of the logarithmic scale of steps."""
    return float(np.log10(max(steps, 10)))


def end_pixels(run: Endpoints, swatches: list[Swatch], steps: int) -> Pixels:
    """The colour of where each start ends: darker if it took longer, hatched if unsettled."""
    pixels = _rgb(swatch.colour for swatch in swatches)[end_codes(run)]
    rows, columns = run.verdict.shape
    diagonals = np.add.outer(np.arange(rows, dtype=np.int16), np.arange(columns, dtype=np.int16))
    stripes = diagonals // max(rows // 100, 1) % 4 == 0
    wash = np.where(run.minimum >= 0, 0.75 * (1 - _slowness(run, steps)), 0)
    wash[(run.status == Status.OUT_OF_STEPS) & (run.minimum >= 0) & stripes] = 0.8
    pixels += (255 - pixels) * wash[..., None]
    return pixels.astype(np.uint8)


def tint_pixels(run: Endpoints, swatches: list[Swatch], steps: int) -> Pixels:
    """RGBA for under the paths, which have the same colours: faint, and stronger if slower."""
    opacity = 0.14 + 0.3 * np.where(run.minimum >= 0, _slowness(run, steps), 0.5)
    colours = _rgb(swatch.colour for swatch in swatches)[end_codes(run)]
    return np.concatenate([colours, 255 * opacity[..., None]], axis=-1).astype(np.uint8)


def arrival_pixels(run: Endpoints, steps: int) -> Pixels:
    """The colour of each start's steps to arrive, or grey if it arrived nowhere."""
    stops, places = _rgb(QUICK_TO_SLOW), np.linspace(0, 1, len(QUICK_TO_SLOW))
    ramp = np.stack([np.interp(np.linspace(0, 1, 256), places, c) for c in stops.T], axis=-1)
    shades = (255 * np.clip(_slowness(run, steps), 0, 1)).astype(np.uint8)
    pixels: Pixels = ramp.astype(np.uint8)[shades]
    has_arrived = (run.minimum >= 0) | np.isin(run.status, (Status.MINIMUM, Status.UNBOUNDED))
    pixels[~has_arrived] = ImageColor.getrgb(UNFINISHED)
    return pixels


def _slowness(run: Endpoints, steps: int) -> NDArray[np.floating]:
    return np.log10(np.maximum(run.arrival, 1).astype(np.float32)) / np.float32(decades(steps))


def _rgb(colours: Iterable[str]) -> NDArray[np.float32]:
    return np.array([ImageColor.getrgb(colour) for colour in colours], dtype=np.float32)
