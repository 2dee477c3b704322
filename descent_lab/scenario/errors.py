"""The one error that bad input raises, and the translation of other errors into it."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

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


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 2

    def repr_int(self, x: int, level: int) -> str:
        """Python refuses to write out a number of thousands of digits."""
        return super().repr_int(x, level) if x.bit_length() < 2000 else "an absurdly long number"


def shown(value: object) -> str:
    if isinstance(value, list | tuple) and len(value) > 6:
        return f"a list of {len(value):,}"
    return f'"{value[:60]}"' if isinstance(value, str) else _Brief().repr(value)


def translated(error: ValidationError, field: str) -> ScenarioError:
    """The first failure, in our words. A validator's own error names a field below its place."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    if not isinstance(cause, ScenarioError):
        wanted = f"{first['msg'].replace('Input should', 'must')}, not {shown(first['input'])}."
        cause = ScenarioError("", "is missing." if first["type"] == "missing" else wanted)
    # A union's tag, which is written in angle brackets, is no part of the input.
    for part in (*(key for key in first["loc"] if not str(key).startswith("<")), cause.field):
        step = f"[{part}]" if isinstance(part, int) else part
        field += f".{step}" if field and step and not step.startswith("[") else step
    return ScenarioError(field, cause.problem, cause.offers)


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise translated(error, field) from None
    except FormulaError as error:
        raise ScenarioError(field, error.message, error.offers) from None
    except SurfaceError as error:
        raise ScenarioError(field, str(error)) from None
