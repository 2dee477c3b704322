"""The stationary points, as the player lists them."""

from typing import Any

import numpy as np
import sympy

from descent_lab.player.mathml import mathml
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.race.stationary import listing
from descent_lab.scenario.model import SurfaceSpec
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.stationary.census import Point
from descent_lab.surfaces.surface import Surface
from descent_lab.surfaces.view import View, tidy

MOST_LISTED = 100
OFFSETS = np.array([[0.8, -0.8, 0.6, -0.6], [0.6, 0.6, -0.8, -0.8]])
"""Off the axes and the diagonals, where a run would stay on a line of symmetry."""
BESIDE = 0.06


def points_part(spec: SurfaceSpec, view: View) -> Part:
    surface, (rows, note) = surface_of(spec), listing(spec, view)
    places = np.array([row.details.point[:2] for row in rows]).reshape(-1, 2).T
    if len(rows) > MOST_LISTED:
        note += f" These are the lowest {MOST_LISTED} of {len(rows):,}."
    listed = [
        {
            "kind": row.title,
            "values": row.details.point[:3],
            "forms": [_typeset(form) for form in row.details.exact or [None] * 3],
            "eigenvalues": row.details.eigenvalues,
            "start": _start_beside(row.details.point, places, surface, view),
        }
        for row in rows[:MOST_LISTED]
    ]
    return Part(pack({"axes": surface.axes, "note": note.replace("-", "−"), "rows": listed}), {})


def _typeset(form: Any) -> str | None:
    return None if form is None or form.is_Integer else mathml(sympy.latex(form, ln_notation=True))


@np.errstate(all="ignore")
def _start_beside(point: Point, places: Any, surface: Surface, view: View) -> list[float]:
    """Well short of any other stationary point, and where the surface has a value."""
    p, size = np.array([[point.x], [point.y]]), np.array(view.size)[:, None]
    apart = np.hypot(*((places - p) / size))
    reach = min(BESIDE, apart[apart > 0].min(initial=np.inf) / 4) * size
    x, y = p + reach * OFFSETS
    i = np.argmax(np.isfinite(surface.value(x, y)) * (1 + view.contains(x, y)))
    return [tidy(x[i], reach[0, 0]), tidy(y[i], reach[1, 0])]
