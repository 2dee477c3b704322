"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from surfaces.errors import SurfaceError


class ScenarioError(ValueError):
    """`field` says where, as in `optimizers[0].params.lr`; `problem` says what is wrong."""

    def __init__(self, field: str, problem: str) -> None:
        # JSON can spell half a surrogate pair, which no encoding can write back.
        field, problem = (text.encode(errors="replace").decode() for text in (field, problem))
        super().__init__(field, problem)
        self.field, self.problem = field, problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except SurfaceError as error:
        raise ScenarioError(field, str(error)) from None
