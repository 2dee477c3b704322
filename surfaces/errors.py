"""What is raised for a formula or data that cannot be used."""

import difflib
from collections.abc import Iterable


class SurfaceError(ValueError):
    """The message is written for the person who supplied the input."""


class FormulaError(SurfaceError):
    def __init__(self, problem: str, text: str, position: int) -> None:
        super().__init__(problem, text, position)
        self.problem, self.text, self.position = problem, text, position

    def __str__(self) -> str:
        first = max(self.position - 24, 0)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[first : first + 40])
        pointer = " " * (self.position - first) + "^"
        return f"at character {self.position + 1}, {self.problem}\n{excerpt}\n{pointer}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no name is near."""
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word[:100].casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""
