"""Which optimizer a name means, and how one stays itself in a cache or another process."""

import copyreg
import io
import pickle
import secrets
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import cloudpickle

from descent_lab.optimizers import OPTIMIZERS
from descent_lab.optimizers.declaration import Optimizer
from descent_lab.scenario.validation import known_name


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnOptimizer(Optimizer):
    """One definition by a Python user. It can still be called as the function that they wrote."""

    function: Callable[..., Any]
    token: str = field(default_factory=lambda: secrets.token_hex(8))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OwnOptimizer) and self.token == other.token

    def __hash__(self) -> int:
        return hash(self.token)

    def __repr__(self) -> str:
        return f"<optimizer {self.name!r} {self.token}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """With its code, even through plain pickle, by which workers answer."""
        _WithCode(content := io.BytesIO()).dump(self)
        return pickle.loads, (content.getvalue(),)


class _WithCode(cloudpickle.Pickler):  # type: ignore[misc]
    dispatch_table: ClassVar = ChainMap(
        {OwnOptimizer: lambda own: (object.__new__, (OwnOptimizer,), vars(own))},
        cloudpickle.Pickler.dispatch_table,
    )


LATEST_OWN: dict[str, OwnOptimizer] = {}
"""Only for reading a name. Nothing that has been read looks here again."""


def optimizer_meant(given: Any) -> Optimizer:
    if isinstance(given, Optimizer):
        return given
    known = {**OPTIMIZERS, **LATEST_OWN}
    titled = (one for one in known.values() if isinstance(given, str) and one.title == given)
    return next(titled, None) or known[known_name("", given, known, "an optimizer")]


def _pickled(optimizer: Optimizer) -> Any:
    """Every process has the built-in ones, so they travel by name."""
    is_built_in = OPTIMIZERS.get(optimizer.name) is optimizer
    return (_built_in, (optimizer.name,)) if is_built_in else optimizer.__reduce_ex__(2)


def _built_in(name: str) -> Optimizer:
    return OPTIMIZERS[name]


copyreg.pickle(Optimizer, _pickled)
