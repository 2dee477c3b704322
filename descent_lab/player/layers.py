"""What a run's method does from every start in the view: its basins, and a swarm that flows down.

The page asks for these apart from the race, so that the race never waits for them.
"""

import gzip
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypedDict

import numpy as np

from descent_lab.compare.basins import minima_in
from descent_lab.compare.cost import KERNEL_SPEED, is_fused, step_cost
from descent_lab.compare.endpoints import Endpoints, endpoints
from descent_lab.compare.ends import AT_MINIMUM, COMMON_ENDS, end_codes
from descent_lab.figures import basin_colours
from descent_lab.figures.basin_colours import Swatch
from descent_lab.optimizers.engine.batches import paths
from descent_lab.optimizers.stopping.status import Status, Verdict
from descent_lab.player import assets, live
from descent_lab.player.packing import pack
from descent_lab.scenario.model import FittedSurface, Resolved
from descent_lab.scenario.resolve import task_of
from descent_lab.surfaces.allowance import allowance
from descent_lab.surfaces.arrays import Floats, Integers
from descent_lab.surfaces.stationary.census import Census
from descent_lab.surfaces.view import View

FEWEST_STARTS = 16**2
WORK_IN_SERVER = 5e6
"""In steps of a first-order method on a small formula."""
WORK_AT_FIRST = 2e7
"""For a first answer. Its time then tells how many starts the second can afford."""
SECONDS_IN_SERVER = 0.15
SECONDS_TO_REFINE = 5

MOST_MINIMA_NAMED = 4

REACH = 1.5
"""Dots are followed to this many views from the centre, in `PLACES` parts of about a pixel."""
PLACES = 1023
GONE = 0


class KeyEntry(TypedDict):
    label: str
    title: str
    colours: list[str]


class Request(NamedTuple):
    kind: str
    race: Resolved
    """Of one run."""
    view: View
    shape: float
    """The view's width over its height, on screen."""
    starts: int | None = None
    """None for a first answer."""

    @property
    def work_per_start(self) -> float:
        (entry,) = self.race.optimizers
        cost = step_cost(self.race, entry) / (KERNEL_SPEED if is_fused(self.race, entry) else 1)
        return self.race.steps * max(cost, (entry.batch_size or 0) / 4)

    @property
    def may_be_quick(self) -> bool:
        spec, (entry,) = self.race.surface, self.race.optimizers
        return (
            self.starts is None
            and KINDS[self.kind].first * self.work_per_start <= WORK_IN_SERVER
            and not entry.optimizer.is_judged_every_step
            and not isinstance(spec, FittedSurface)
            and not live.is_heavy(spec)
        )


def subjects(race: Resolved) -> list[tuple[str, Resolved]]:
    """Each run alone, under a name that changes only with what its layers depend on."""
    runs = live.one_by_one(race.model_copy(update={"start": (0.0, 0.0), "target": 0.0}))
    return [(assets.digest(repr(run).encode()), run) for run in runs]


def layer(request: Request) -> bytes:
    """Packed and zipped."""
    kind = KINDS[request.kind]
    affordable = int(np.clip(WORK_AT_FIRST / request.work_per_start, FEWEST_STARTS, kind.first))
    starts = request.starts or affordable
    rows = max(round(np.sqrt(starts / request.shape)), 2)
    x, y = request.view.cells(max(starts // rows, 2), rows)
    minima = _minima(request.race, request.view)
    began = time.thread_time()  # Setting up the surface costs the same for any number of starts.
    ends = _ends(request.race, minima, x, y)
    content = kind.make(request, x, y, ends, basin_colours.key(minima))
    in_time = int(starts * SECONDS_TO_REFINE / (time.thread_time() - began + 1e-3))
    # A quick answer's time may be all compiling, which says nothing of a larger one.
    finer = kind.most if request.may_be_quick else min(in_time, kind.most)
    is_worth_it = request.starts is None and finer > 1.5 * starts
    content |= {"finer": finer if is_worth_it else None}
    return gzip.compress(pack(content), 4, mtime=0)


def layer_in_time(request: Request) -> bytes | None:
    with suppress(TimeoutError), allowance(SECONDS_IN_SERVER):
        return layer(request)
    return None


def _minima(race: Resolved, view: View) -> Census:
    """Those of the race's own view come first, so that a zoom leaves their colours alone."""
    home, shown = minima_in(race, race.view), minima_in(race, view)
    with_border = race.view.grown(1 + 1e-9, 1 + 1e-9)
    more = [point for point in shown.points if not with_border.contains(point.x, point.y)]
    # A line is known only as far as the view that it was traced in.
    is_within = with_border.contains(*view[::2]) and with_border.contains(*view[1::2])
    lines = home.lines if is_within else shown.lines or home.lines
    return replace(home, points=(*home.points, *more), lines=lines)


def _ends(race: Resolved, minima: Census, x: Floats, y: Floats) -> Endpoints:
    """A run that is closing in on a minimum, or hovering near it, counts as that minimum's."""
    ends = endpoints(race, race.optimizers[0], minima, x.ravel(), y.ravel())
    return ends._replace(verdict=np.where(ends.minimum < 0, ends.verdict, Verdict.MINIMUM))


def _key(ends: Endpoints, swatches: list[Swatch]) -> list[KeyEntry]:
    """The ends that occur: the minima, in one entry if they are many, and then the others."""
    shares = np.bincount(end_codes(ends)) / ends.verdict.size

    def entry(label: str, codes: list[int]) -> KeyEntry:
        colours = list(dict.fromkeys(swatches[code].colour for code in codes))
        title = f"{shares[codes].sum():.1%} of the starts"
        return KeyEntry(label=label.replace(AT_MINIMUM[0], "☆"), title=title, colours=colours)

    occurring = np.flatnonzero(shares).tolist()
    minima = [code for code in occurring if code >= len(COMMON_ENDS)]
    others = sorted(set(occurring) - set(minima), key=lambda code: -shares[code])
    key = [entry(swatches[code].name, [code]) for code in minima + others]
    if len(minima) > MOST_MINIMA_NAMED:
        key[: len(minima)] = [entry(f"{len(minima):,} minima", minima)]
    return key


def _basins(
    request: Request, x: Floats, y: Floats, ends: Endpoints, swatches: list[Swatch]
) -> dict[str, object]:
    pixels = basin_colours.tint_pixels(ends, swatches, request.race.steps)
    title = "A minimum's colour is stronger where the run takes more steps to arrive"
    shading = KeyEntry(label="stronger is slower", title=title, colours=[])
    return {
        "view": request.view,
        "pixels": pixels.reshape(*x.shape, 4)[::-1],
        "key": _key(ends, swatches) + [shading] * bool((ends.minimum >= 0).any()),
    }


def frames(steps: int) -> Integers:
    """The steps that the clock lingers on, and then several a second at either of its paces."""
    slow_start, even_pace = np.geomspace(32, max(steps, 32), 56), np.linspace(0, steps, 25)
    wanted = np.concatenate([np.arange(32), slow_start, even_pace]).round()
    return np.unique(np.minimum(wanted, steps)).astype(np.intp)


@np.errstate(all="ignore")
def _swarm(
    request: Request, x: Floats, y: Floats, ends: Endpoints, swatches: list[Swatch]
) -> dict[str, object]:
    race, kept = request.race, frames(int(ends.steps.max()))
    positions = paths(task_of(race, race.optimizers[0]), np.array([x.ravel(), y.ravel()]), kept)
    centre, reach = np.array(request.view.centre), REACH * np.array(request.view.size)
    offsets = (positions - centre[:, None]) / reach[:, None]
    # Drawn in along its own direction, a far dot still leaves the view where it should.
    offsets /= np.maximum(abs(offsets).max(axis=1, keepdims=True), 1)
    is_lost = np.isin(ends.status, (Status.DIVERGED, Status.UNDEFINED))
    is_gone = np.isnan(offsets).any(axis=1) | is_lost & (kept[:, None] > ends.steps)
    places = np.where(is_gone[:, None], GONE, np.rint(PLACES * offsets) + PLACES + 1)
    palette = np.array([swatch.colour for swatch in swatches])
    colours, colour = np.unique(palette[end_codes(ends)], return_inverse=True)
    return {
        "step": kept.astype(np.uint32),
        # Most moves are small or nil, so they zip far better than places do.
        "moves": np.diff(places, axis=0, prepend=0).astype(np.int16),
        "origin": (centre - reach * (PLACES + 1) / PLACES).tolist(),
        "spacing": (reach / PLACES).tolist(),
        "colour": colour.astype(np.uint8),
        "colours": colours.tolist(),
        "key": _key(ends, swatches),
    }


class LayerKind(NamedTuple):
    make: Callable[[Request, Floats, Floats, Endpoints, list[Swatch]], dict[str, object]]
    first: int
    most: int
    """Starts in the first answer, and in the refined one."""


KINDS = {
    "basins": LayerKind(_basins, 48**2, 256**2),
    "swarm": LayerKind(_swarm, 3000, 3000),
}
