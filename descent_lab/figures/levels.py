"""Round losses for contours and ticks, and where on a map to write them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from descent_lab.figures.relief import Relief
from descent_lab.figures.style import Trace
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.stationary.census import Point
from descent_lab.surfaces.view import View

LEEWAY = 0.2
"""How far a level may move to be round, as a share of the way to the next."""
MOST_LABELS = 11
LABEL_ROOM = (0.17, 0.1)
"""Between labels, as shares of the view's width and height."""


def number_text(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value + 0.0:,.13g}".replace("-", "−")
    digits, power = f"{value:.12e}".split("e")
    return f"{digits.rstrip('0').rstrip('.')}e{int(power)}".replace("-", "−")


def round_step(span: float, most: int) -> float:
    """The least of 1, 2 and 5 times a power of ten that cuts `span` into at most `most`."""
    power = 10.0 ** np.floor(np.log10(span / most))
    return next(float(k * power) for k in (1, 2, 5, 10) if k * power * most >= span * (1 - 1e-9))


def even_values(low: float, high: float, most: int) -> Floats:
    step = round_step(high - low, most)
    return step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)


def roundest(low: float, high: float) -> float:
    if low <= 0 <= high or not low < high:
        return 0.0 if low <= 0 <= high else low
    power = 10.0 ** np.ceil(np.log10(high - low) + 1)
    steps = power * np.array([1, 0.5, 0.1, 0.05, 0.01])
    values = np.round((low + high) / 2 / steps) * steps
    return float(values[np.argmax((low <= values) & (values <= high))])


def round_losses(relief: Relief, count: int) -> Floats:
    """About `count` rising losses, at about even heights strictly inside the relief."""
    if not relief.is_warped:
        margin = 0.01 * (relief.high - relief.low)
        return even_values(relief.low + margin, relief.high - margin, round(1.5 * count))
    middles = np.arange(count) + 0.5
    lows, highs = (relief.loss((middles + side) / count) for side in (-LEEWAY, LEEWAY))
    return np.unique([roundest(low, high) for low, high in zip(lows, highs, strict=True)])


def ticks(places: Floats, values: Floats) -> dict[str, Any]:
    return {"tickvals": places.tolist(), "ticktext": [number_text(value) for value in values]}


def in_levels(heights: Floats, level_heights: Floats) -> Floats:
    """Heights rescaled so that level k lies at k, since Plotly spaces its contours evenly."""
    count = len(level_heights)
    known = np.concatenate([level_heights[:1] - 1, level_heights, level_heights[-1:] + 1])
    return np.asarray(np.interp(heights, known, [-count, *range(count), 2 * count - 1]))


def label_trace(
    x: Floats, y: Floats, z: Floats, losses: Floats, view: View, marks: Sequence[Point]
) -> Trace:
    """Each label sits where its contour runs level and far from the next. `z` is `in_levels`."""
    below, above = z[:-1], z[1:]
    level = np.floor(np.maximum(below, above))
    crosses = (level > np.minimum(below, above)) & (level >= 0) & (level < len(losses))
    crosses &= view.grown(0.86, 0.74).contains(x[:-1], y[:-1])
    rise = (above - below)[crosses]
    sideways = np.gradient(z, axis=1)[:-1][crosses]
    cell = (x[0, 1] - x[0, 0]) / view.size[0], (y[1, 0] - y[0, 0]) / view.size[1]
    crowding = abs(rise) / cell[1] + 3 * abs(sideways) / cell[0]
    xs, levels = x[:-1][crosses], level[crosses].astype(int)
    ys = y[:-1][crosses] + (level - below)[crosses] / rise * (y[1, 0] - y[0, 0])
    # Paths gather in the middle of a view, so labels keep to its outskirts where they can.
    outward = np.hypot((xs - view.centre[0]) / view.size[0], (ys - view.centre[1]) / view.size[1])
    cost = np.where(crowding < 110, crowding - 60 * outward, np.inf)
    chosen: list[int] = []

    def keep_clear(at_x: float, at_y: float, share: float) -> None:
        width, height = share * np.multiply(LABEL_ROOM, view.size)
        cost[(abs(xs - at_x) < width) & (abs(ys - at_y) < height)] = np.inf

    for mark in marks[:30]:
        keep_clear(mark.x, mark.y, 0.7 if len(marks) < 5 else 0.45)
    for wanted in [*range(1, len(losses), 2), *range(0, len(losses), 2)]:
        own = np.where(levels == wanted, cost, np.inf)
        if len(chosen) < MOST_LABELS and np.isfinite(own).any():
            chosen.append(i := int(np.argmin(own)))
            keep_clear(xs[i], ys[i], 1)
    return {
        "type": "scatter",
        "mode": "text",
        "name": "levels",
        "x": xs[chosen].tolist(),
        "y": ys[chosen].tolist(),
        "text": [number_text(loss) for loss in losses[levels[chosen]]],
        "showlegend": False,
        "hoverinfo": "skip",
    }
