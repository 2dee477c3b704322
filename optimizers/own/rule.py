"""Steps by a user's function, which is written for one run and need know nothing of batches."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_lab.optimizers.arrays import Number, Rows, Vector, take
from descent_lab.optimizers.own.per_run import PerRun, RunsDisagree, gathered
from descent_lab.optimizers.rules import Rule, Variables

OwnStep = Callable[..., Mapping[str, Any]]
Parts = dict[str, Vector]
Memory = dict[str, Any] | NDArray[np.object_]
"""A batch's is arrays with the runs last or, once it holds anything else, a dict for each run."""


def _call(function: OwnStep, p: Any, g: Any, memory: Any, t: int, settings: Variables) -> Any:
    state: dict[str, Any] = defaultdict(lambda: np.zeros_like(p), memory)
    return function(p.copy(), g.copy(), state, t, **settings), dict(state)


def step_alone(
    function: OwnStep, p: Vector, g: Vector, memory: Any, t: int, settings: Variables
) -> tuple[Parts, dict[str, Any]]:
    parts, memory = _call(function, p, g, memory, t, settings)
    # Copies, since the function may go on to change its state in place.
    return {
        name: np.broadcast_to(part, p.shape).astype(float) for name, part in parts.items()
    }, memory


def _hidden(value: Any) -> Any:
    return (
        PerRun(value.copy().transpose(-1, *range(value.ndim - 1)))
        if type(value) is np.ndarray
        else value
    )


def _shown(value: Any, runs: int) -> NDArray[Any]:
    if isinstance(value := gathered(value), PerRun):
        return value.runs.transpose(*range(1, value.ndim + 1), 0)
    if not isinstance(value, np.ndarray | np.number | np.bool_ | float | int):
        raise TypeError("not an array")
    return np.repeat(np.asarray(value)[..., None], runs, axis=-1)


def _step_together(
    function: OwnStep, p: Vector, g: Vector, memory: Any, t: int, settings: Variables
) -> tuple[Parts, Memory]:
    state, given = ({k: _hidden(v) for k, v in both.items()} for both in (memory, settings))
    parts, state = _call(function, _hidden(p), _hidden(g), state, t, given)
    runs = p.shape[1]
    parts = {
        name: np.broadcast_to(
            _shown(np.array(part) if type(part) in (list, tuple) else part, runs), p.shape
        )
        for name, part in parts.items()
    }
    return parts, {name: _shown(value, runs) for name, value in state.items()}


def _each(memory: Memory, runs: int) -> list[dict[str, Any]]:
    if isinstance(memory, dict):
        return [{k: v[..., run].copy()[()] for k, v in memory.items()} for run in range(runs)]
    return list(memory)


def _step_in_turn(
    function: OwnStep, p: Vector, g: Vector, memory: Memory, t: int, settings: Variables
) -> tuple[Parts, Memory]:
    results = []
    for run, own in enumerate(_each(memory, p.shape[1])):
        given = {k: v[run] if type(v) is np.ndarray else v for k, v in settings.items()}
        results.append(step_alone(function, p[:, run], g[:, run], own, t, given))
    parts, memories = zip(*results, strict=True)
    return {name: np.array([own[name] for own in parts]).T for name in parts[0]}, np.array(memories)


def _merged(groups: list[Rows], results: list[tuple[Parts, Memory]]) -> tuple[Parts, Memory]:
    order = np.argsort(np.concatenate(groups))

    def joined(first: Any, second: Any) -> Any:
        return {k: np.concatenate([first[k], second[k]], axis=-1)[..., order] for k in first}

    parts, memories = zip(*results, strict=True)
    forms = [{k: v.shape[:-1] for k, v in m.items()} for m in memories if isinstance(m, dict)]
    if len(forms) == 2 and forms[0] == forms[1]:
        return joined(*parts), joined(*memories)
    each = [one for m, rows in zip(memories, groups, strict=True) for one in _each(m, len(rows))]
    return joined(*parts), np.array(each)[order]


def _step_batch(
    function: OwnStep, p: Vector, g: Vector, memory: Memory, t: int, settings: Variables
) -> tuple[Parts, Memory]:
    try:
        if isinstance(memory, dict):
            return _step_together(function, p, g, memory, t, settings)
    except RunsDisagree as split:
        groups = [np.flatnonzero(split.answers == answer) for answer in (True, False)]
        halves = [take((p, g, memory, t, settings), rows) for rows in groups]
        return _merged(groups, [_step_batch(function, *half) for half in halves])
    except Exception:
        pass  # A fault of the function's own will show again.
    return _step_in_turn(function, p, g, memory, t, settings)


def own_rule(function: OwnStep) -> Rule:
    def step(p: Vector, g: Vector, t: Number, memory: Memory, settings: Variables) -> Variables:
        take_step = step_alone if p.ndim == 1 else _step_batch
        parts, memory = take_step(function, p, g, memory, int(t), settings)
        return {"p": p + sum(parts.values()), "memory": memory, "parts": parts}

    return Rule(step, state=("memory",), start=(lambda: {"memory": {}},))
