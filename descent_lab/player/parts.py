"""The pieces of a race as the player needs them. Each depends on little, so each is sent once."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from descent_lab.figures import curves, marks, terrain
from descent_lab.figures.caption import caption
from descent_lab.player.mathml import mathml
from descent_lab.player.packing import pack
from descent_lab.race.convergence import distances
from descent_lab.race.run import Run
from descent_lab.scenario.model import FittedSurface, NamedSurface, SurfaceSpec
from descent_lab.scenario.resolve import formula_of, surface_of
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.data.surface import DataSurface
from descent_lab.surfaces.formula.typeset import derivatives_latex
from descent_lab.surfaces.view import View

MOST_FIT_FRAMES = 1001
MOST_BATCH_SHOWN = 64


class Part(NamedTuple):
    content: bytes
    facts: dict[str, Any]
    """What the page itself needs to know of the content."""


def scene_part(spec: SurfaceSpec, view: View) -> Part:
    surface = surface_of(spec)
    landscape = terrain.landscape_figure(surface, view)
    scene = {
        "title": surface.title,
        "formula": mathml(surface.latex),
        "caption": caption(spec)._asdict(),
        "teaches": BUILTINS[spec.name].teaches if isinstance(spec, NamedSurface) else "",
        "view": view,
        "landscape": landscape,
        "isWarped": terrain.landscape_relief(surface, view).is_warped,
        "trueHeights": terrain.true_heights(surface, view, landscape),
        "variables": surface.axes,
    }
    if isinstance(spec, FittedSurface) and isinstance(surface, DataSurface):
        count, left_out = len(spec.points), spec.points.left_out
        scene["teaches"] = surface.model.teaches
        scene["samples"] = {
            "figure": curves.samples_figure(surface, spec.x, spec.y),
            "inputs": curves.fit_inputs(surface),
            "note": f"{count:,} rows" + (f", {left_out:,} left out" if left_out else ""),
            "columns": [spec.x, spec.y],
            "best": _best_fit(surface),
        }
    return Part(pack(scene), {})


def _best_fit(surface: DataSurface) -> dict[str, Any] | None:
    if not (best := surface.best):
        return None
    equation = surface.equation(surface.in_own_units(best.x, best.y))
    return {"title": surface.model.best_title, "equation": equation, "loss": best.f}


def derivatives_part(spec: SurfaceSpec) -> Part:
    written = []
    if not isinstance(spec, FittedSurface):
        for name, latex in zip(
            (r"\nabla f", "H"), derivatives_latex(formula_of(spec)), strict=True
        ):
            written.append(
                mathml(
                    f"{name} = {latex}"
                    if latex
                    else rf"{name} \text{{ is exact, but too long to show.}}"
                )
            )
    return Part(pack(None), {"mathml": written})


def contour_part(spec: SurfaceSpec, view: View, is_zoomed: bool) -> Part:
    """A zoomed view already has its pane's shape. The home view must fill any likely pane."""
    surface, (width, height) = surface_of(spec), view.size
    sampled = view.grown(1.2, 1.2)
    if surface.view.has_equal_units and not is_zoomed:
        sampled = view.grown(max(1.85 * height / width, 1.05), max(1.05 * width / height, 1.05))
    figure = terrain.contour_figure(surface, view, sampled)
    return Part(
        pack(
            {
                "figure": figure,
                "sampled": sampled,
                "key": marks.key(figure["data"]),
                "readings": terrain.readings(surface, sampled),
                "field": terrain.gradient_field(surface, sampled),
            }
        ),
        {},
    )


def thinned(steps: int, most: int) -> Any:
    """Every step while there is room; then the first half in full and the rest at an odd stride."""
    if steps < most:
        return np.arange(steps + 1)
    stride = (steps - most // 2) // (most // 2) + 1 | 1
    return np.concatenate([np.arange(most // 2), np.arange(most // 2, steps, stride), [steps]])


@np.errstate(all="ignore")
def run_part(run: Run, most_points: int) -> Part:
    scenario = run.scenario
    surface, kept = surface_of(scenario.surface), thinned(run.steps, most_points)
    rates, samples = run.rates, run.samples_seen
    relief = terrain.landscape_relief(surface, scenario.view)
    distance, order = distances(run) or (None, None)
    measures = {
        "loss": curves.LossScale.of(surface).plotted(run.f),
        "gradient": run.gradient_norm,
        "distance": distance,
        "rate": None if rates is None or not run.steps else np.concatenate([rates[:1], rates]),
        "evaluations": run.trajectory.evaluations.sum(axis=0),
        "samples": samples,
    }
    known = {name: values for name, values in measures.items() if values is not None}
    content = {
        "step": kept.astype(np.uint32),
        "x": run.x[kept],
        "y": run.y[kept],
        "f": run.f[kept],
        "height": relief.height(run.f[kept]).astype(np.float32),
        "trueHeight": relief.unwarped.height(run.f[kept]).astype(np.float32),
        "order": order.words if order else "no single minimum",
        # Counts only place a point on an axis, but a loss can be beyond single precision's range.
        **{
            name: values[kept].astype(np.float64 if name == "loss" else np.float32)
            for name, values in known.items()
        },
    }
    if curves.LossScale.of(surface).floor in (0, None):
        del content["f"]  # The curve's own values are the loss.
    standing = run.standing
    if isinstance(surface, DataSurface):
        content["fit"] = _fit(run, surface)
        standing["equation"] = surface.equation(standing)
    extents = {name: curves.extent(values) for name, values in known.items()}
    axis = curves.loss_axis(surface, [], float(run.f[0]))
    return Part(pack(content), {"standing": standing, "extents": extents, "loss_axis": axis})


def _fit(run: Run, surface: DataSurface) -> dict[str, Any]:
    frames = thinned(run.steps, MOST_FIT_FRAMES)
    curve = surface.predict(run.x[frames], run.y[frames], curves.fit_inputs(surface))
    fit = {
        "step": frames.astype(np.uint32),
        "curve": np.clip(curve, -1e30, 1e30).astype(np.float32),
    }
    size = run.entry.batch_size
    if size and size < len(surface.points):
        # Frame k shows the batch that made step k.
        batch = np.full((len(frames), min(size, MOST_BATCH_SHOWN), 2), np.nan)
        frame_of = {step: i for i, step in enumerate(frames.tolist())}
        for step, rows in enumerate(islice(surface.batches(size, run.scenario.seed), run.steps), 1):
            if step in frame_of:
                rows = rows[:MOST_BATCH_SHOWN]
                batch[frame_of[step], : len(rows)] = np.stack(
                    [surface.points.x[rows], surface.targets[rows]], 1
                )
        fit["batch"] = batch
    return fit
