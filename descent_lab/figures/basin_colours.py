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
UNSETTLED = "#70757d"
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
    is_unsettled: bool
    """Near a minimum, without having settled in it."""


def key(minima: Census) -> list[Swatch]:
    """A swatch for every possible end. `end_codes` gives a start's place in it."""
    common = {END_OF_VERDICT[verdict]: colour for verdict, colour in VERDICT_COLOURS.items()}
    swatches = [Swatch(name, common.get(name, UNFINISHED), False) for name in COMMON_ENDS]
    for i, name in enumerate(end_names(minima)[len(COMMON_ENDS) :]):
        minimum, way = divmod(i, len(AT_MINIMUM))
        swatches.append(Swatch(name, minimum_colour(minimum), way > 0))
    return swatches


def minimum_colour(index: int) -> str:
    """Beyond the chosen few, hues go round by the golden angle, so that no two are the same."""
    if index < len(MINIMUM_COLOURS):
        return MINIMUM_COLOURS[index]
    hue, lightness = 40 + index * 137.508 % 280, (28, 66, 45)[index % 3]
    return _hex(_rgb([f"hsl({hue:.1f}, 65%, {lightness}%)"])[0])


def greyed_if_unsettled(swatch: Swatch) -> Swatch:
    own, grey = _rgb([swatch.colour, UNSETTLED])
    return swatch._replace(colour=_hex(0.45 * own + 0.55 * grey)) if swatch.is_unsettled else swatch


def _hex(rgb: NDArray[np.floating]) -> str:
    return "#" + bytes(rgb.round().astype(np.uint8)).hex()


def decades(steps: int) -> float:
    """The top of the logarithmic scale of steps."""
    return float(np.log10(max(steps, 10)))


def end_pixels(run: Endpoints, swatches: list[Swatch], steps: int) -> Pixels:
    """The colour of where each start ends: darker if it took longer, greyer if unsettled."""
    pixels = _rgb(swatch.colour for swatch in swatches)[end_codes(run)]
    wash = np.where(run.minimum >= 0, 0.6 * (1 - _slowness(run, steps)), 0)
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
