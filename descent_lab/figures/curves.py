"""Axes for the curves of loss, gradient and rate. The player draws the curves themselves."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from descent_lab.figures.style import Figure, Trace, as_text
from descent_lab.surfaces.arrays import Floats
from descent_lab.surfaces.data.models import MODELS
from descent_lab.surfaces.data.surface import DataSurface
from descent_lab.surfaces.stationary.census import Kind
from descent_lab.surfaces.surface import Surface

MARGIN = {"l": 70, "r": 14, "t": 8, "b": 40}
MOST_DECADES = 18
MEASURES = {"gradient": "gradient norm", "distance": "distance", "rate": "learning rate"}
COUNTS = {"evaluations": "evaluations", "samples": "samples seen"}


class LossScale(NamedTuple):
    """A log axis needs a floor to measure from."""

    floor: float | None
    title: str

    @classmethod
    def of(cls, surface: Surface) -> "LossScale":
        floors = [place.f for place in surface.census.of_kind(Kind.MINIMUM).places]
        scale = surface.scale
        if not floors or min(floors) > scale.lowest + 1e-9 * scale.relief:
            return cls(
                0.0 if scale.lowest > 0 and isinstance(surface, DataSurface) else None, "loss"
            )
        if abs(min(floors)) <= 1e-14 * scale.relief:
            return cls(0.0, "loss")
        return cls(min(floors), "loss − minimum")

    def plotted(self, f: Floats) -> Floats:
        return f if self.floor is None else f - self.floor


def extent(values: Floats) -> tuple[float, float, float]:
    """The least positive value, the first and the largest: all that an axis needs to know."""
    usable = values[np.isfinite(values) & (values > 0)]
    return (
        (float(usable.min()), float(usable[0]), float(usable.max()))
        if usable.size
        else (np.nan,) * 3
    )


def log_axis(title: str, extents: Iterable[tuple[float, float, float]]) -> dict[str, Any]:
    """Whole decades, so that most changes leave it as it is. A blow-up runs off the top."""
    known = [ends for ends in extents if not np.isnan(ends[0])] or [(1, 1, 1)]
    least, first, most = np.log10(np.array(known)).T
    top = np.ceil(min(most.max(), first.max() + 3) + 0.01)
    bottom = np.floor(max(least.min(), first.min() - MOST_DECADES + 3) - 0.01)
    step = int(np.ceil((top - bottom) / 5))
    return {
        "type": "log",
        "range": [float(step * np.floor(bottom / step)), float(top)],
        "dtick": step,
        "exponentformat": "power",
        "minexponent": 2,
        "title": {"text": title, "standoff": 4},
    }


def loss_axis(
    surface: Surface, extents: Iterable[tuple[float, float, float]], start_loss: float
) -> dict[str, Any]:
    scale = LossScale.of(surface)
    if scale.floor is not None:
        return log_axis(scale.title, extents)
    lowest, relief = min(surface.scale.lowest, start_loss), surface.scale.relief
    ends = [lowest - 0.6 * relief, max(start_loss, lowest + 0.3 * relief) + 0.15 * relief]
    return {"type": "linear", "range": ends, "title": {"text": scale.title, "standoff": 4}}


def even_axis(title: str, low: float, high: float) -> dict[str, Any]:
    pad = 0.04 * (high - low) or 1
    ends = [low - pad, high + pad]
    return {"type": "linear", "range": ends, "title": {"text": title, "standoff": 4}}


def measure_axes(title: str, extents: Sequence[tuple[float, float, float]]) -> dict[str, Any]:
    """Both ways to show what is never negative. On the even axis, too, a blow-up runs off."""
    _, first, most = np.array([e for e in extents if not np.isnan(e[0])] or [(1, 1, 1)]).T
    top = most.max() if title == MEASURES["rate"] else min(most.max(), 2 * first.max())
    return {"log": log_axis(title, extents), "even": even_axis(title, 0, float(top))}


def race_axes(facts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Every axis that the curves can have, from what `run_part` says of each run."""

    def extents(name: str) -> list[tuple[float, float, float]]:
        return [fact["extents"][name] for fact in facts if name in fact["extents"]]

    loss = facts[0]["loss_axis"]
    titles = {"loss": loss["title"]["text"]} | MEASURES
    measures = {name: measure_axes(titles[name], extents(name)) for name in titles if extents(name)}
    if loss["type"] != "log":
        measures["loss"] = {"even": loss}
    progress = {"step": progress_axes("step", max(fact["standing"]["steps"] for fact in facts))}
    for name, title in COUNTS.items():
        if ends := extents(name):
            progress[name] = progress_axes(title, max((e[2] for e in ends if e[2] > 0), default=1))
    return {"measures": measures, "progress": progress, "margin": MARGIN}


def progress_axes(title: str, most: float) -> dict[str, Any]:
    """An even axis, and one in log10(1 + n) that gives the first steps room and keeps step 0."""
    unit = 10 ** np.floor(np.log10(max(most, 1))) / 2
    most = float(max(np.ceil(most / unit) * unit, 2))
    decades = range(int(np.log10(most)) + 1)
    ticks = [
        0,
        *(
            d * 10**k
            for k in decades
            for d in ((1, 3) if most < 2000 else (1,))
            if d * 10**k <= most
        ),
    ]
    name = {"title": {"text": title, "standoff": 4}, "type": "linear"}
    stretched = {
        "tickvals": np.log10(1 + np.array(ticks)).tolist(),
        "ticktext": [f"{n:,}" if n < 1e6 else f"{n:.0e}" for n in ticks],
    }
    return {
        "even": name | {"range": [0, 1.01 * most], "tickformat": ",.9~g" if most < 1e6 else "~s"},
        "log": name | stretched | {"range": [0, 1.01 * float(np.log10(1 + most))]},
    }


def fit_inputs(surface: DataSurface) -> Floats:
    """Where a fitted curve is drawn."""
    low, high = surface.points.x.min(), surface.points.x.max()
    pad = 0.05 * (high - low)
    return np.linspace(low - pad, high + pad, 2 if surface.model is MODELS["line"] else 41)


def _best_fit_traces(surface: DataSurface) -> list[Trace]:
    if not (best := surface.best):
        return []
    inputs = fit_inputs(surface)
    trace = {
        "type": "scatter",
        "mode": "lines",
        "name": surface.model.best_title,
        "x": inputs,
        "y": surface.predict(np.array([best.x]), np.array([best.y]), inputs)[0],
        "line": {"width": 9},
        "opacity": 0.2,
        "hoverinfo": "skip",
    }
    return [trace]


def samples_figure(surface: DataSurface, x_name: str, y_name: str) -> Figure:
    x, y = surface.points.x, surface.targets
    shown = np.unique(np.linspace(0, len(x) - 1, 1500).astype(int))
    few = len(shown) < 200
    marker = {"size": 6 if few else 3, "opacity": 0.5 if few else 0.25}
    axes = {
        axis: {
            "range": [values.min() - pad, values.max() + pad],
            "title": {"text": as_text(name), "standoff": 4},
        }
        for axis, values, name, pad in (
            ("xaxis", x, x_name, 0.05 * np.ptp(x)),
            ("yaxis", y, y_name, 0.2 * np.ptp(y) or 1),
        )
    }
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": x[shown],
        "y": y[shown],
        "marker": marker,
        "hoverinfo": "skip",
    }
    return {
        "data": [*_best_fit_traces(surface), trace],
        "layout": axes | {"margin": MARGIN, "showlegend": False},
    }
