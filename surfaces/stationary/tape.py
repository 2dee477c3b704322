"""A formula's derivatives as a flat list of operations, to be run in any arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import sympy

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.formula.derivatives import X, Y, differentiate

VALUE, GRADIENT, HESSIAN = 1, 3, 6
"""How many of f, f_x, f_y, f_xx, f_xy and f_yy to compute."""


class Operation(NamedTuple):
    result: int
    name: str
    arguments: tuple[int, ...]


def as_typed(number: float) -> Fraction:
    """0.1 means one tenth, not the nearest double."""
    return Fraction(repr(float(number)))


class Tape:
    """Slots 0 and 1 hold x and y. An arithmetic has `number`, and a method for each operation."""

    def __init__(self, expression: Any) -> None:
        self._expression = expression
        self._steps = (program := differentiate(expression)).steps
        self._slots = {X: 0, Y: 1}
        self._varying = {0, 1}
        self.atoms: dict[int, Any] = {}
        self.fixed: list[Operation] = []
        """What depends on neither x nor y."""
        self._moving: list[Operation] = []
        self._length = 2
        value, gradient, hessian = program.result
        self.outputs: list[int] = []
        self.operations: dict[int, list[Operation]] = {}
        for output in (value, *gradient, *hessian):
            self.outputs.append(self._slot(output))
            self.operations[len(self.outputs)] = self._moving.copy()

    def __repr__(self) -> str:
        return f"Tape({sympy.srepr(self._expression)})"

    def __len__(self) -> int:
        return len(self._moving) + 1

    def _slot(self, node: Any) -> int:
        if node not in self._slots:
            self._slots[node] = self._new_slot(node)
        return self._slots[node]

    def _new_slot(self, node: Any) -> int:
        if node in self._steps:
            return self._slot(self._steps[node])
        if node.is_Atom:
            self.atoms[self._length] = node
            self._length += 1
            return self._length - 1
        if (angle := self._angle_of_sech_squared(node)) is not None:
            return self._slot(sympy.cosh(angle) ** -2)
        arguments = [self._slot(argument) for argument in node.args]
        if node.is_Add or node.is_Mul:
            name = "add" if node.is_Add else "multiply"
            arguments.sort(key=self._varying.__contains__)
            return reduce(lambda a, b: self._emit(name, a, b), arguments)
        return self._emit("power" if node.is_Pow else node.func.__name__, *arguments)

    def _angle_of_sech_squared(self, node: Any) -> Any:
        """The slope of tanh, as 1 - tanh², would lose its sign to rounding in the tails."""
        if node.is_Add and len(node.args) == 2 and len(names := node.free_symbols) == 1:
            (name,) = names
            step = self._steps.get(name, name)
            if step.func is sympy.tanh and node == 1 - name**2:
                return step.args[0]
        return None

    def _emit(self, name: str, *arguments: int) -> int:
        operation = Operation(self._length, name, arguments)
        self._length += 1
        if self._varying.isdisjoint(arguments):
            self.fixed.append(operation)
        else:
            self._varying.add(operation.result)
            self._moving.append(operation)
        return operation.result

    def constants(self, arithmetic: Any, parameters: dict[Any, float]) -> list[Any]:
        """Every slot, with None in those that depend on x or y."""
        slots: list[Any] = [None] * self._length
        for slot, atom in self.atoms.items():
            if atom.is_Symbol or atom.is_Float:
                atom = sympy.Rational(as_typed(parameters.get(atom, atom)))
            slots[slot] = arithmetic.number(atom)
        return _run(self.fixed, arithmetic, slots)

    def run(
        self, arithmetic: Any, constants: Sequence[Any], x: Any, y: Any, count: int
    ) -> list[Any]:
        slots = _run(self.operations[count], arithmetic, [x, y, *constants[2:]])
        return [slots[output] for output in self.outputs[:count]]


def _run(operations: list[Operation], arithmetic: Any, slots: list[Any]) -> list[Any]:
    checkpoint()
    for result, name, arguments in operations:
        slots[result] = getattr(arithmetic, name)(*[slots[i] for i in arguments])
    return slots


tape_of = lru_cache(maxsize=128)(Tape)
