"""Decides which names are the variables. The others are parameters."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations
from typing import Any

from descent_lab.surfaces.formula.names import CONSTANTS, either_case, parts
from descent_lab.surfaces.formula.refusal import Edit, Reading, Refusal
from descent_lab.surfaces.formula.statements import Script
from descent_lab.surfaces.formula.syntax import Syntax, names_in

MOST_OFFERS = 6
_WEIGHT_AND_BIAS = ("w", "b"), ("weight", "bias")


def choose_variables(script: Script, free: set[str], formula: Syntax) -> tuple[str, ...] | None:
    """In axis order, or None if the text does not tell. `free` leaves out listed parameters."""
    declared = declared_variables(script, free)
    if len(declared) == 2:
        return None if len(free) > 1 and free.isdisjoint(declared) else declared
    if len(declared) == 1 and declared[0] in free and not free >= {"x", "y"}:
        return declared
    names = set(declared) if len(declared) > 2 else free
    if names >= {"x", "y"}:
        return "x", "y"
    axis = names & {"x", "y"}
    pairs = _indexed_pairs(names)
    if pairs.get("x") or (len(pairs) == 1 and not axis):
        return pairs.get("x") or next(iter(pairs.values()))
    if axis and not pairs:
        others = names - axis
        is_second = len(others) == 1 and (others == {"z"} or _has_own_term(formula, others))
        return in_axis_order(names) if is_second else tuple(axis)
    return in_axis_order(names) if len(names) <= 2 else None


def declared_variables(script: Script, free: Collection[str]) -> tuple[str, ...]:
    """Those in the heading. A vector stands for its entries, as in f(x) = x1 + x2."""
    declared: list[str] = []
    for name in script.declared:
        entries = [entry for entry in free if _vector_of(entry) == name and name not in free]
        declared += in_axis_order(set(entries) - set(script.declared)) or [name]
    used = [name for name in declared if name in free]
    return tuple(used if len(declared) > 2 and len(used) >= 2 else declared)


def in_axis_order(names: Collection[str]) -> tuple[str, ...]:
    """Alphabetical, but a weight comes before its bias."""

    def place(name: str) -> tuple[str, str, int, str]:
        base, index = parts(name)
        return base.casefold(), base, len(index), index

    ordered = tuple(sorted(names, key=place))
    is_bias_first = tuple(map(str.lower, ordered[::-1])) in _WEIGHT_AND_BIAS
    return ordered[::-1] if is_bias_first else ordered


def axes_of(variables: tuple[str, ...], letters: Collection[str]) -> tuple[str, str]:
    """A function of one variable is a surface that is level along its other axis."""
    if len(variables) == 2:
        return variables[0], variables[1]
    if set(variables) <= {"x", "y"} and not {"x", "y"} & {*letters}:
        return "x", "y"
    spare = (name for name in "yztuvwsrqpnmkjh" if name not in (*variables, *letters))
    first, second, *_ = *variables, *spare
    return first, second


def which_variables(script: Script, free: Counter[str], words: set[str]) -> Refusal:
    """`words` are the runs of letters as typed: lr and wd may be two names, and not four."""
    declared = declared_variables(script, free)
    names = in_axis_order(declared if len(declared) > 2 else free)
    # Variables recur, and by custom come from the end of the alphabet or the start of a vector.
    ranked = sorted(names, key=lambda name: (-_entry_number(name), free[name]))[::-1]
    likely = [
        *([in_axis_order(words)] if len(words) == 2 and words.isdisjoint(names) else []),
        *(pair for pair in _WEIGHT_AND_BIAS if {*pair} <= {*names}),
        *([("x", "y")] if {"x", "y"} & {*names} else []),
        *_indexed_pairs(set(names)).values(),
        *map(in_axis_order, combinations(ranked, 2)),
    ]
    problem = (
        f"neither {' nor '.join(declared)} is in the formula."
        if len(declared) == 2
        else f"any two of {', '.join(names[:12])} could be the variables."
    )
    readings = (naming(script, pair) for pair in list(dict.fromkeys(likely))[:MOST_OFFERS])
    return Refusal(problem, script.formula.start, *readings)


def naming(script: Script, variables: tuple[str, ...]) -> Reading:
    listed = ", ".join(variables)
    if script.declared_at:
        return (Edit(*script.declared_at, listed),)
    position = script.formula.start
    position += len(script.text[position:]) - len(script.text[position:].lstrip())
    return (Edit(position, position, f"f({listed}) = "),)


def _vector_of(name: str) -> str | None:
    base, index = parts(name)
    return either_case(base) if index.isdigit() else None


def _entry_number(name: str) -> int:
    return int(parts(name)[1]) if _vector_of(name) else 1000


def _indexed_pairs(names: set[str]) -> dict[str, tuple[str, ...]]:
    vectors: dict[str, list[str]] = {}
    for name in in_axis_order(names):
        if vector := _vector_of(name):
            vectors.setdefault(vector, []).append(name)
    if len(vectors.get("x", ())) > 2:
        return {}
    return {vector: tuple(entries) for vector, entries in vectors.items() if len(entries) == 2}


def _has_own_term(formula: Any, name: set[str]) -> bool:
    """As t has in x^2 + t^2, where a slider could only lift the surface."""
    terms = [formula]
    while terms:
        term = terms.pop()
        if term.data in ("add", "subtract"):
            terms += term.children[::2]
        elif term.data in ("group", "negate"):
            terms.append(term.children[1])
        elif term.data != "name" and names_in(term) - {*CONSTANTS} == name:
            return True
    return False
