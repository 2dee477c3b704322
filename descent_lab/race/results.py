"""The numbers of a finished race."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from descent_lab.race.run import Run, labels_of, rank
from descent_lab.race.stationary import Listing, listing
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.data.surface import DataSurface


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    scenario: Resolved
    runs: tuple[Run, ...]

    @classmethod
    def of(cls, scenario: Resolved) -> Self:
        return cls(
            scenario, tuple(map(Run.of, repeat(scenario), scenario.optimizers, labels_of(scenario)))
        )

    def __repr__(self) -> str:
        runs = ", ".join(f"{run.label!r} {run.status}" for run in self.runs)
        return f"<{type(self).__name__}: {runs}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario.to_dict(),
            "runs": [run.to_dict() for run in self.runs],
            "stationary_points": self.stationary_points,
            "stationary_note": self.stationary_note,
            **({"best_fit": best} if (best := self.best_fit) else {}),
        }

    @cached_property
    def listing(self) -> Listing:
        return listing(self.scenario.surface, self.scenario.view)

    @property
    def stationary_points(self) -> list[dict[str, Any]]:
        """Those in the view, the lowest first."""
        return [row.record() for row in self.listing.rows]

    @property
    def stationary_note(self) -> str:
        """How far `stationary_points` is proved to be complete."""
        return self.listing.note

    @property
    def best_fit(self) -> dict[str, float] | None:
        """Like `Run.fit`, for the lowest minimum of a loss from data, if it has one."""
        surface = surface_of(self.scenario.surface)
        if not isinstance(surface, DataSurface) or not (best := surface.best):
            return None
        return surface.in_own_units(best.x, best.y)

    def standings(self) -> list[dict[str, Any]]:
        """One record for each run, the winner first."""
        return sorted((run.standing for run in self.runs), key=rank)
