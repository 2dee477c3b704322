"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from descent_lab.surfaces.errors import FormulaError, SurfaceError, listing


class ScenarioError(ValueError):
    """`field` says where, as in `optimizers[0].params.lr`; `problem` says what is wrong.

    For a formula with several readings, `offers` has a mended text for each.
    """

    def __init__(self, field: str, problem: str, offers: tuple[str, ...] = ()) -> None:
        # JSON can spell half a surrogate pair, which no encoding can write back.
        field, problem, *texts = (
            text.encode(errors="replace").decode() for text in (field, problem, *offers)
        )
        self.field, self.problem, self.offers = field, problem, tuple(texts)
        super().__init__(field, problem, self.offers)

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}{listing(self.offers)}"


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise ScenarioError(field, error.message, error.offers) from None
    except SurfaceError as error:
        raise ScenarioError(field, str(error)) from None
