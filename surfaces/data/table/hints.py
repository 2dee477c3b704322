"""What a user may say about how to read a file, and the question asked when it has two readings."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from descent_lab.surfaces.errors import SurfaceError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


class Hints(NamedTuple):
    """The fields are a scenario's keys. Lines count from 1; what is unset comes from the file."""

    encoding: str | None = None
    separator: str | None = None
    heading_row: int | None = None
    """0 for a file without headings."""
    decimal: str | None = None
    date_order: str | None = None
    leave_out: tuple[range, ...] = ()
    keep: tuple[range, ...] = ()

    def settles(self, line: int) -> bool:
        return any(line in lines for lines in (*self.leave_out, *self.keep))


class Question(SurfaceError):
    """`answers` has, for each reading in words, the keys that choose it."""

    def __init__(self, problem: str, answers: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(problem, answers)
        self.problem, self.answers = problem, answers

    def __str__(self) -> str:
        choices = " or ".join(
            f"{json.dumps(keys)[1:-1]} ({reading[0].lower()}{reading[1:]})"
            for reading, keys in self.answers.items()
        )
        return f"{self.problem} Add {choices} to the surface."


def quoted(cell: str) -> str:
    text = " ".join(cell[:200].split())
    return f'"{text[:40]}{"…" * (len(text) > 40)}"'
