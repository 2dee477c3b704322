"""What the public comparisons return: a result's numbers, joined to its figures and its files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from itertools import chain, repeat
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np

from descent_lab.compare import basins, leaderboard, ravines, saddles, sweep, tuning
from descent_lab.compare.ends import end_codes, end_names
from descent_lab.compare.result import Result
from descent_lab.compare.runner import Progress, Runner
from descent_lab.export.files import as_cell, csv_bytes, records_csv, save
from descent_lab.figures.comparisons import basins as draw_basins
from descent_lab.figures.comparisons import leaderboard as draw_leaderboard
from descent_lab.figures.comparisons import ravines as draw_ravines
from descent_lab.figures.comparisons import saddles as draw_saddles
from descent_lab.figures.comparisons import sweep as draw_sweep
from descent_lab.figures.comparisons import tuning as draw_tuning
from descent_lab.figures.style import Figure, as_text
from descent_lab.optimizers.stopping.status import Status
from descent_lab.scenario.model import Resolved

if TYPE_CHECKING:
    import plotly.graph_objects as go


class Drawing(Protocol):
    """A module of figures/comparisons."""

    def panels(self, result: Any) -> list[Figure]: ...
    def race_at(self, result: Any, figure: int, trace: int, point: Any) -> Resolved | None: ...


class Report(Result):
    _compute: ClassVar[Callable[..., Progress[Result]]]
    _drawing: ClassVar[Drawing]

    def __init_subclass__(cls, compute: Callable[..., Progress[Result]], drawing: Drawing) -> None:
        cls._compute, cls._drawing = compute, drawing

    @classmethod
    def computing(cls, scenario: Resolved, runner: Runner, **options: object) -> Progress[Self]:
        for event in cls._compute(scenario, runner, **options):
            if isinstance(event, Result):
                yield cls(*(getattr(event, field.name) for field in fields(event)))
            else:
                yield event

    @classmethod
    def computed(cls, scenario: Resolved, **options: object) -> Self:
        return [e for e in cls.computing(scenario, Runner(), **options) if isinstance(e, cls)][-1]

    def panels(self) -> list[Figure]:
        return self._drawing.panels(self)

    def race_at(self, figure: int, trace: int, point: int | Sequence[int]) -> Resolved | None:
        """The race behind a point, or a cell's row and column, if it stands for one."""
        return self._drawing.race_at(self, figure, trace, point)

    def figures(self) -> list["go.Figure"]:
        """The panels as Plotly figures."""
        from descent_lab.figures.standalone import as_plotly

        return [
            as_plotly(panel).update_layout(title_text=as_text(panel["title"]), margin_t=60)
            for panel in self.panels()
        ]

    def to_csv(self) -> bytes:
        return records_csv(self.table())

    def to_json(self) -> bytes:
        return json.dumps(self.to_dict(), allow_nan=False).encode()

    def save(self, path: str | PathLike[str]) -> None:
        """Write `.csv` or `.json`, by the ending."""
        save(path, {".csv": self.to_csv, ".json": self.to_json})


class BasinsReport(basins.Basins, Report, compute=basins.basins, drawing=draw_basins):
    def cells_csv(self) -> bytes:
        """One row for each start of each run."""
        names = np.array(end_names(self.census), object)
        keys = np.array([status.key for status in Status], object)
        columns = (
            (self.x, self.y, keys[run.status], names[end_codes(run)], run.steps, run.arrival)
            for run in self.maps
        )
        tables = (
            zip(repeat(as_cell(label)), *(column.ravel().tolist() for column in own))
            for label, own in zip(self.labels, columns, strict=True)
        )
        header = ("label", "x", "y", "status", "end", "steps", "arrival")
        return csv_bytes(header, chain.from_iterable(tables))


class TuningReport(tuning.Tuning, Report, compute=tuning.tuning, drawing=draw_tuning):
    pass


class SweepReport(sweep.Sweep, Report, compute=sweep.sweep, drawing=draw_sweep):
    pass


class RavinesReport(ravines.Ravines, Report, compute=ravines.ravines, drawing=draw_ravines):
    pass


class SaddlesReport(saddles.Saddles, Report, compute=saddles.saddles, drawing=draw_saddles):
    pass


class LeaderboardReport(
    leaderboard.Leaderboard, Report, compute=leaderboard.leaderboard, drawing=draw_leaderboard
):
    pass
