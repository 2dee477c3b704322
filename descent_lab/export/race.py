"""A finished race, and the forms in which it can be taken away."""

import html
import json
import pprint
from collections.abc import Callable
from functools import partial
from itertools import chain, repeat
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from descent_lab.export import images
from descent_lab.export.files import as_cell, csv_bytes, records_csv, save
from descent_lab.export.text import text_table
from descent_lab.player.framing import camera_in, has_true_heights, zoom_in
from descent_lab.race.results import Results
from descent_lab.race.run import Run
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Resolved
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.data.surface import DataSurface

if TYPE_CHECKING:
    import pandas as pd

PATH_COLUMNS = ("run", "label", "optimizer", "step", "x", "y", "f", "gradient_norm", "evaluations")


class Race(Results):
    def __str__(self) -> str:
        return self.standings_text()

    def standings_text(self, with_status: bool = False) -> str:
        keys = ("label", *["status"] * with_status, "steps", "final_loss", "steps_to_target")
        surface = surface_of(self.scenario.surface)
        return text_table(
            [
                {key: row[key] for key in keys}
                | {
                    "evaluations": sum(v for k, v in row.items() if k.endswith("_evaluations")),
                    "verdict": row["verdict"],
                }
                | ({"fit": surface.equation(row)} if isinstance(surface, DataSurface) else {})
                for row in self.standings()
            ]
        )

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

    def to_html(self, framing: str = "") -> bytes:
        """The whole player in one file that needs no network. `framing` is as in an address."""
        from descent_lab.export.offline import race_page  # Slow to import.

        return race_page(self, framing)

    def _repr_html_(self) -> str:
        """For notebooks: a frame keeps each player's scripts and styles to itself."""
        style = "width:100%;height:700px;border:0"
        return (
            f'<div><iframe title="Descent Lab race" allow="fullscreen" style="{style}" '
            f'srcdoc="{html.escape(self.to_html().decode())}"></iframe></div>'
        )

    def paper_figure(self, view: str = "contour", framing: str = "") -> Any:
        """The Plotly figure that `save` draws. `framing` is as in an address."""
        from descent_lab.figures.standalone import paper_figure

        framed = zoom_in(framing), camera_in(framing), has_true_heights(framing)
        return paper_figure(self.scenario, self.runs, view, *framed)

    def save(
        self,
        path: str | PathLike[str],
        *,
        standings: bool = False,
        view: str | None = None,
        framing: str = "",
    ) -> None:
        """Write a page, a table or a figure, by the ending.

        `standings` replaces the paths in a table. A figure's `view` is one of `figure`'s.
        """
        if standings and view is not None:
            raise ScenarioError("view", "is for figures, and the standings are a table.")

        def image(kind: str) -> bytes:
            return images.image(self.paper_figure(view or "contour", framing), kind)

        writers: dict[str, Callable[[], bytes]] = {
            f".{kind}": partial(image, kind) for kind in images.SCALES
        }
        if standings:
            writers = {".csv": self.standings_csv, ".json": self.standings_json}
        elif view is None:
            page = partial(self.to_html, framing)
            writers |= {".html": page, ".csv": self.paths_csv, ".json": self.to_json}
        save(path, writers)


def _columns(index: int, run: Run) -> tuple[Any, ...]:
    steps, evaluations = np.arange(run.steps + 1), run.trajectory.evaluations.sum(axis=0)
    return index, run.label, run.name, steps, run.x, run.y, run.f, run.gradient_norm, evaluations


def figure_json(race: Race, view: str, framing: str) -> bytes:
    return str(race.paper_figure(view, framing).to_json()).encode()


def scenario_json(scenario: Resolved) -> bytes:
    return json.dumps(scenario.to_dict(), indent=2, ensure_ascii=False).encode() + b"\n"


def scenario_python(scenario: Resolved) -> str:
    """A program that reproduces the race. Text in it is a quoted literal and nothing more."""
    literal = pprint.pformat(scenario.to_dict(), width=88, compact=True, sort_dicts=False)
    return (
        f"import descent_lab\n\nscenario = {literal}\nrace = "
        "descent_lab.run(scenario)\nprint(race)\n"
    )
