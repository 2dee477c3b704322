"""The list of a view's stationary points, as the page, the command and Python all give it."""

from typing import Any, NamedTuple

import numpy as np

from descent_lab.scenario.model import FittedSurface, SurfaceSpec
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.stationary.census import Census, Details, Kind, Line
from descent_lab.surfaces.view import View

PLURALS = {Kind.MINIMUM: "minima", Kind.SADDLE: "saddles", Kind.MAXIMUM: "maxima"}


class Row(NamedTuple):
    details: Details
    line: Line | None = None
    """Where the point stands for a whole line of them."""

    @property
    def title(self) -> str:
        kind = self.details.point.kind
        return f"line of {PLURALS[kind]}" if self.line else kind.name.lower()

    def record(self) -> dict[str, Any]:
        (x, y, f, kind), eigenvalues, exact = self.details
        forms = exact and {
            key: form if form is None else str(form) for key, form in exact._asdict().items()
        }
        return {
            "x": x,
            "y": y,
            "f": f,
            "kind": kind.name.lower(),
            "eigenvalues": eigenvalues and list(eigenvalues),
            "exact": forms,
            "line": self.line and self.line.vertices.T.tolist(),
        }


class Listing(NamedTuple):
    rows: list[Row]
    """The lowest first."""
    note: str
    """How far the list is proved to be complete."""


def listing(spec: SurfaceSpec, view: View) -> Listing:
    surface = surface_of(spec)
    census = surface.prover.census(view)
    places = list(zip(census.places, [None] * len(census.points) + list(census.lines), strict=True))
    # An undecided stretch of a line is where it meets another. It adds nothing to the list.
    places = [(point, line) for point, line in places if not line or line.kind != Kind.UNDECIDED]
    places.sort(key=lambda place: place[0].f)
    described = surface.prover.describe([point for point, _ in places])
    rows = [
        Row(details._replace(exact=None) if line else details, line)
        for details, (_, line) in zip(described, places, strict=True)
    ]
    remarks = [_completeness(census, surface.axes), census.remark]
    if isinstance(spec, FittedSurface) and spec.standardise:
        remarks.append("These weights apply to the standardised x.")
    return Listing(rows, " ".join(filter(None, remarks)))


def _completeness(census: Census, axes: tuple[str, str]) -> str:
    left, right, bottom, top = census.region
    where = f"for {axes[0]} from {left:g} to {right:g} and {axes[1]} from {bottom:g} to {top:g}"
    if census.gap == 0:
        return f"Proved complete {where}." if census.places else f"Proved: there is none {where}."
    if census.gap == np.inf:
        return f"Not proved complete {where}: there may be {'more' if census.places else 'some'}."
    grain = 10 ** np.floor(np.log10(census.gap))
    gap = np.ceil(census.gap / grain) * grain
    return f"Proved complete to within {gap:.1g}: {where}, none lies farther than that from these."
