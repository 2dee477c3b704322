"""A finished race, and the forms in which it can be taken away."""

import json
import pprint
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from descent_lab.export.files import as_cell, csv_bytes, records_csv, save
from descent_lab.race.run import Run, labels_of, rank
from descent_lab.race.stationary import Listing, listing
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.data.surface import DataSurface

if TYPE_CHECKING:
    import pandas as pd

PATH_COLUMNS = ("run", "label", "optimizer", "step", "x", "y", "f", "gradient_norm", "evaluations")


@dataclass(frozen=True, eq=False, repr=False)
class Race:
    scenario: Resolved
    runs: tuple[Run, ...]

    @classmethod
    def of(cls, scenario: Resolved) -> "Race":
        return cls(
            scenario, tuple(map(Run.of, repeat(scenario), scenario.optimizers, labels_of(scenario)))
        )

    def __repr__(self) -> str:
        return f"<Race: {', '.join(f'{run.label!r} {run.status}' for run in self.runs)}>"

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

    def to_frame(self) -> "pd.DataFrame":
        """One row for each point of each run."""
        import pandas as pd

        frames = (
            pd.DataFrame(dict(zip(PATH_COLUMNS, _columns(i, run), strict=True)))
            for i, run in enumerate(self.runs)
        )
        return pd.concat(frames, ignore_index=True)

    def figure(self, view: str = "contour") -> Any:
        """A plain Plotly figure with the paths as traces: "contour", "surface3d" or "loss"."""
        from descent_lab.figures.standalone import race_figure

        return race_figure(self.scenario, self.runs, view)

    def to_json(self) -> bytes:
        return json.dumps(self.to_dict(), allow_nan=False).encode()

    def paths_csv(self) -> bytes:
        tables = (
            zip(
                *(
                    c.tolist() if hasattr(c, "tolist") else repeat(as_cell(c))
                    for c in _columns(i, run)
                ),
                strict=False,
            )
            for i, run in enumerate(self.runs)
        )
        return csv_bytes(PATH_COLUMNS, chain.from_iterable(tables))

    def standings_csv(self) -> bytes:
        return records_csv(self.standings())

    def standings_json(self) -> bytes:
        return json.dumps(self.standings()).encode()

    def to_html(self) -> bytes:
        """The whole player in one file that needs no network."""
        from descent_lab.player.offline import race_page

        return race_page(self.scenario, self.runs)

    def _repr_html_(self) -> str:
        from descent_lab.player.offline import as_iframe

        return as_iframe(self.to_html())

    def save(self, path: str | PathLike[str], *, standings: bool = False) -> None:
        """Write `.html`, `.csv` or `.json`, by the ending. `standings` replaces the paths."""
        writers = {".html": self.to_html, ".csv": self.paths_csv, ".json": self.to_json}
        if standings:
            writers = {".csv": self.standings_csv, ".json": self.standings_json}
        save(path, writers)


def _columns(index: int, run: Run) -> tuple[Any, ...]:
    steps, evaluations = np.arange(run.steps + 1), run.path.evaluations.sum(axis=0)
    return index, run.label, run.name, steps, run.x, run.y, run.f, run.gradient_norm, evaluations


def scenario_json(scenario: Resolved) -> bytes:
    return json.dumps(scenario.to_dict(), indent=2, ensure_ascii=False).encode() + b"\n"


def scenario_python(scenario: Resolved) -> str:
    """A program that reproduces the race. Text in it is a quoted literal and nothing more."""
    literal = pprint.pformat(scenario.to_dict(), width=88, compact=True, sort_dicts=False)
    return (
        f"import descent_lab\n\nscenario = {literal}\nrace = "
        "descent_lab.run(scenario)\nprint(race)\n"
    )
