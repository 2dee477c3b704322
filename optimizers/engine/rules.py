"""The two forms of an update rule, and how the loop drives each.

A step function returns the next point, the next state, and `explain`: a function that gives the
step's named parts and readouts from the step's own variables. It is called only for the inspector.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from descent_lab.optimizers.engine.objective import Objective
from descent_lab.optimizers.engine.oracle import Oracle
from descent_lab.optimizers.engine.rows import Number, Vector
from descent_lab.optimizers.kernel.tape import Replay

Settings: TypeAlias = SimpleNamespace
"""A method's parameters by name. In a batch, any continuous one may have a value per row."""
State: TypeAlias = tuple[Any, ...]
Explain: TypeAlias = Callable[[], dict[str, Any]]
Step: TypeAlias = tuple[Any, State, Explain]
CoordinateStep: TypeAlias = Callable[[Number, Number, State, int, Settings], Step]
Advanced: TypeAlias = tuple[Number, Number, State, dict[str, Any] | None]
Advance: TypeAlias = Callable[[Number, Number, State, int, Settings, Oracle, bool], Advanced]


def zeros(count: int) -> Callable[[Number, Settings], State]:
    return lambda p, s: (0.0,) * count


@dataclass(frozen=True)
class PerCoordinate:
    """`step(p, g, state, t, s)` sees one coordinate at a time, and one gradient a step.

    `look_ahead` moves the place where the gradient is measured. `foil` is a related step that the
    inspector draws beside this one, taken from the same state with the gradient at p.
    """

    init: Callable[[Number, Settings], State]
    step: CoordinateStep
    look_ahead: Callable[[Number, State, Settings], Number] | None = None
    foil: CoordinateStep | None = None

    def start(self, x: Number, y: Number, s: Settings, oracle: Oracle) -> State:
        return self.init(x, s), self.init(y, s)

    def advance(
        self, x: Number, y: Number, state: State, t: int, s: Settings, oracle: Oracle, explain: bool
    ) -> Advanced:
        state_x, state_y = state
        at_x, at_y = x, y
        if self.look_ahead:
            at_x, at_y = self.look_ahead(x, state_x, s), self.look_ahead(y, state_y, s)
        gx, gy = oracle.step_gradient(at_x, at_y)
        oracle.gradients += 1
        next_x, next_state_x, explain_x = self.step(x, gx, state_x, t, s)
        next_y, next_state_y, explain_y = self.step(y, gy, state_y, t, s)
        notes = None
        if explain:
            along_y = explain_y()
            notes = {name: (value, along_y[name]) for name, value in explain_x().items()}
            notes["g"] = (gx, gy)
            if self.look_ahead:
                notes["measured_at"] = (at_x, at_y)
            if self.foil:
                gx, gy = oracle.step_gradient(x, y)
                notes["foil"] = (
                    self.foil(x, gx, state_x, t, s)[0] - x,
                    self.foil(y, gy, state_y, t, s)[0] - y,
                )
        return next_x, next_y, (next_state_x, next_state_y), notes

    def in_place(
        self, x: Number, y: Number, state: State, t: int, s: Settings, objective: Objective
    ) -> Advance:
        """`advance`, but quicker on a large batch whose gradient is plain arithmetic."""
        count, uncounted = len(state[0]), Oracle(objective)

        def step(t: Any, x: Number, y: Number, *flat: Number) -> tuple[Number, ...]:
            x, y, state, _ = self.advance(
                x, y, (flat[:count], flat[count:]), t, s, uncounted, False
            )
            return x, y, *state[0], *state[1]

        replay = Replay(step, t, (x, y, *state[0], *state[1]))
        x, y, *flat = replay.carried

        def advance(
            _x: Any, _y: Any, _state: Any, t: int, _s: Any, oracle: Oracle, _explain: bool
        ) -> Advanced:
            replay.advance(t)
            oracle.gradients += 1
            return x.copy(), y.copy(), (tuple(flat[:count]), tuple(flat[count:])), None

        return advance


@dataclass(frozen=True)
class Joint:
    """`step(p, state, t, s, oracle)` sees the whole point, and asks for what it needs."""

    init: Callable[[Vector, Settings, Oracle], State]
    step: Callable[[Vector, State, int, Settings, Oracle], Step]

    def start(self, x: Number, y: Number, s: Settings, oracle: Oracle) -> State:
        return self.init(np.array([x, y]), s, oracle)

    def advance(
        self, x: Number, y: Number, state: State, t: int, s: Settings, oracle: Oracle, explain: bool
    ) -> Advanced:
        p, state, explanation = self.step(np.array([x, y]), state, t, s, oracle)
        return p[0], p[1], state, explanation() if explain else None


def stateless(p: Vector, s: Settings, oracle: Oracle) -> State:
    return ()
