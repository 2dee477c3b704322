"""Reads a function of two variables as people write it. The text never meets `eval`."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy
from lark import Token

from descent_lab.surfaces.allowance import checkpoint
from descent_lab.surfaces.errors import FormulaError
from descent_lab.surfaces.formula.builder import Node, build, symbol_node
from descent_lab.surfaces.formula.characters import Plain, plain
from descent_lab.surfaces.formula.derivatives import X, Y
from descent_lab.surfaces.formula.functions import SPELLINGS
from descent_lab.surfaces.formula.indices import join_indices
from descent_lab.surfaces.formula.lexer import lex
from descent_lab.surfaces.formula.limits import MOST_CHARACTERS, MOST_LETTERS, counted
from descent_lab.surfaces.formula.names import CONSTANTS, latex_of, parts
from descent_lab.surfaces.formula.readings import Aside, Doubts
from descent_lab.surfaces.formula.refusal import Reading, Refusal, first_of, start
from descent_lab.surfaces.formula.statements import Script, read_script
from descent_lab.surfaces.formula.syntax import Syntax, names_in, tree_of, without_idle_brackets
from descent_lab.surfaces.formula.variables import (
    axes_of,
    choose_variables,
    declared_variables,
    in_axis_order,
    naming,
    which_variables,
)
from descent_lab.surfaces.formula.words import split_words


@dataclass(frozen=True, eq=False)
class Formula:
    expression: Any
    """In the symbols x and y, whatever the variables are called."""
    latex: str
    letters: tuple[str, ...]
    """Every name besides the variables: each is a parameter."""
    operations: int
    depth: int
    variables: tuple[str, str] = ("x", "y")
    """The names of the two axes, as plain text."""
    variable_count: int = 2
    aside: FormulaError | None = None
    """Another way to read the text, where convention chose this one."""

    @property
    def symbols(self) -> tuple[Any, ...]:
        """What stands for each of `letters` in the expression."""
        return tuple(map(_symbol, self.letters))

    @property
    def own_variables(self) -> tuple[str, ...]:
        """Without the name that only gives a function of one variable its second axis."""
        return self.variables[: self.variable_count]

    @property
    def definition(self) -> str:
        return f"f({', '.join(map(latex_of, self.own_variables))}) = {self.latex}"


def _symbol(parameter: str) -> Any:
    # The prime keeps it apart from the axes, and from intermediate values such as t0.
    is_free = len(parameter) == 1 and parameter not in "xy"
    return sympy.Symbol(parameter if is_free else f"{parameter}'")


@lru_cache(maxsize=512)
def parse(text: str, variables: tuple[str, ...] = (), parameters: tuple[str, ...] = ()) -> Formula:
    """Any names given are in their canonical spelling."""
    if len(text) > MOST_CHARACTERS:
        problem = f"the formula is longer than {MOST_CHARACTERS:,} characters."
        raise FormulaError(problem, text[: MOST_CHARACTERS + 20], MOST_CHARACTERS)
    checkpoint()
    source = plain(text)
    try:
        reader = _Reader(read_script(source.text), variables, parameters)
        formula, asides = reader.read()
    except Refusal as refusal:
        raise _error(refusal, text, source) from None
    return replace(formula, aside=_error(first_of(asides), text, source)) if asides else formula


def _error(refusal: Refusal, text: str, source: Plain) -> FormulaError:
    def mended(reading: Reading) -> str:
        pieces, done = [], 0
        for edit in sorted(reading, key=lambda edit: edit[:2]):
            pieces += [text[done : source.places[edit.start]], edit.text]
            done = max(done, source.places[edit.end])
        return "".join(pieces) + text[done:]

    offers = tuple(map(mended, refusal.readings))
    literal = offers[-1] if refusal.has_literal else None
    return FormulaError(refusal.problem, text, source.places[refusal.position], offers, literal)


class _Reader:
    def __init__(
        self, script: Script, variables: tuple[str, ...], parameters: tuple[str, ...]
    ) -> None:
        self.script, self.given, self.parameters = script, variables, parameters
        self.defined = [statement.name or "" for statement in script.statements[:-1]]
        named = {*variables, *parameters, *script.declared, *self.defined}
        bases = {base for base, _ in map(parts, named) if len(base) > 2}
        self.known = frozenset(named | {base for base in bases if base.lower() not in SPELLINGS})
        self.tokens: list[Token] = []
        for _, first, last in script.statements:
            self.tokens += counted(lex(script.text, first, last, self.known))
            self.tokens.append(Token("END", "", last))

    def read(self) -> tuple[Formula, list[Refusal]]:
        trees = self._trees()
        names = self._open_names(trees)
        free = names - {*self.parameters}
        chosen = self.given or choose_variables(self.script, free, trees[-1])
        variables = tuple(free) if chosen is None else chosen
        letters = tuple(sorted(names - {*variables}))
        if len(letters) > MOST_LETTERS:
            problem = f"the formula has more than {MOST_LETTERS} letters besides its variables."
            raise Refusal(problem, max(self.script.text.find(letter[0]) for letter in letters))
        axes = axes_of(variables[:2], letters)
        node = self._built(trees, names, axes)
        finder = Doubts({*variables, *self.defined}, self.known, self.script.is_spreadsheet)
        doubts = [doubt for tree in trees for doubt in finder.within(tree)]
        if questions := [doubt for doubt in doubts if not isinstance(doubt, Aside)]:
            raise first_of(questions)
        if chosen is None:
            words = {str(token) for token in self.tokens if token.type == "WORD"}
            uses = (name for tree in trees for name in tree.scan_values(free.__contains__))
            raise which_variables(self.script, Counter(map(str, uses)), words)
        self._check_naming(axes, free)
        count = 2 if axes == ("x", "y") else max(len(variables), 1)
        size = node.operations, node.depth
        formula = Formula(node.expression, node.inner, letters, *size, axes, count)
        return formula, doubts or self._second_variable(axes, names)

    def _trees(self) -> list[Syntax]:
        tokens = without_idle_brackets([*counted(split_words(self.tokens, self.known))])
        scalars = {*self.given, *self.parameters}
        trees = []
        statement: list[Token] = []
        for token in join_indices(tokens, self.known, scalars, self.script.is_spreadsheet):
            if token.type == "END":
                trees.append(tree_of(statement, start(token)))
                statement = []
            else:
                statement.append(token)
        return trees

    def _open_names(self, trees: list[Syntax]) -> set[str]:
        """The names that no line gives a value."""
        names: set[str] = set()
        for statement, tree in zip(self.script.statements[::-1], trees[::-1], strict=True):
            if statement in self.script.steps and statement.name not in names:
                problem = "nothing after this line uses it. The formula must come last."
                raise Refusal(problem, statement.start)
            names = names - {statement.name} | names_in(tree)
        return names - ({*CONSTANTS} - {*self.given, *self.parameters, *self.script.declared})

    def _built(self, trees: list[Syntax], names: set[str], axes: tuple[str, str]) -> Node:
        symbols = dict(zip(axes, (X, Y), strict=True))
        meanings = {name: symbol_node(name, symbols.get(name, _symbol(name))) for name in names}
        for name, tree in zip(self.defined, trees, strict=False):
            meanings[name] = build(tree, meanings).closed
        return build(trees[-1], meanings)

    def _check_naming(self, axes: tuple[str, str], free: set[str]) -> None:
        script, left = self.script, self.script.formula.name
        if left in axes or (left == "xy" and axes == ("x", "y")):
            problem = (
                f"'=' has no meaning here: {left} is on an axis. Give the height, as in z = x y."
            )
            raise Refusal(problem, script.formula.start - 1)
        declared = declared_variables(script, free)
        if script.declared_at and len(declared) == 2 and {*declared} != {*axes}:
            problem = f"the heading has other variables than {' and '.join(self.given)}."
            raise Refusal(problem, script.declared_at[0])
        absent, others = {*self.given} - free - {*declared}, sorted(free - {*axes})
        if absent and others and not (axes == ("x", "y") and free & {*axes}):
            problem = f"the variable {min(absent)} is not in the formula, which has {others[0]}."
            raise Refusal(problem, script.formula.start)

    def _second_variable(self, axes: tuple[str, str], names: set[str]) -> list[Refusal]:
        """Beside a lone x, the only other name is a slider, but could be the second variable."""
        if len(names) != 2 or len(names - {*axes}) != 1 or self.script.declared:
            return []
        readings = (naming(self.script, pair) for pair in (in_axis_order(names), axes))
        problem = f"{(names - {*axes}).pop()} is read as a slider, and not as a variable."
        return [Aside(problem, self.script.formula.start, *readings)]
