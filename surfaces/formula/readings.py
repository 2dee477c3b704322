"""Finds where a person could have meant something other than what the grammar reads."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Token

from descent_lab.surfaces.formula.functions import INVERSES, SPELLINGS
from descent_lab.surfaces.formula.names import CONSTANTS
from descent_lab.surfaces.formula.refusal import (
    Edit,
    Reading,
    Refusal,
    after,
    before,
    end,
    instead_of,
    start,
    touch,
)
from descent_lab.surfaces.formula.syntax import first_token, last_token, names_in

_PRODUCTS = ("multiply", "divide", "juxtapose", "extend")
_FUNCTION_LETTERS = {"σ": "sigmoid", "γ": "gamma", "Γ": "gamma", "ζ": "zeta", "Φ": "Φ"}
_WHERE_ARGUMENT_ENDS = "without brackets, the function's argument could end in two places."


class Aside(Refusal):
    """A doubt that convention settles. The text is read, and the other reading shown beside it."""


class _Factor(NamedTuple):
    sign: Token | None
    """The * or / before it, if any."""
    tree: Any

    @property
    def first(self) -> Token:
        return first_token(self.tree)

    @property
    def last(self) -> Token:
        return last_token(self.tree)


def _factors(product: Any) -> list[_Factor]:
    factors = []
    while product.data in _PRODUCTS:
        product, *sign, right = product.children
        factors.append(_Factor(sign[0] if sign else None, right))
    return [_Factor(None, product), *reversed(factors)]


def _unsigned(tree: Any) -> Any:
    while tree.data in ("negate", "affirm"):
        tree = tree.children[1]
    return tree


def _unraised(tree: Any) -> Any:
    return tree.children[0] if tree.data in ("power", "raise_to") else tree


def _touches(left: _Factor, right: _Factor) -> bool:
    if right.sign is None:
        return touch(left.last, right.first)
    return touch(left.last, right.sign) and touch(right.sign, right.first)


def _end_of_run(factors: list[_Factor], i: int, signs: tuple[str | None, ...] = (None,)) -> Token:
    """The last token of factor i and of those that follow it without a gap, up to a function."""
    for left, right in pairwise(factors[i:]):
        is_joined = (right.sign and right.sign.type) in signs and _touches(left, right)
        if not is_joined or right.first.type == "FUNCTION":
            return left.last
    return factors[-1].last


def _argument_to(function: Any, first: Token, last: Token) -> Reading:
    return Edit(end(last_token(function)), start(first), "("), after(last, ")")


def _function_or_factor(name: Token) -> Refusal:
    function, product = _FUNCTION_LETTERS.get(name, name), (after(name, "*"),)
    if function in SPELLINGS:
        problem = f"{name} could be the {function} function, or a number that multiplies."
        return Refusal(problem, start(name), (instead_of(name, function),), literal=product)
    problem = f'there is no function "{function}" here, so {name} could only be a factor.'
    return Refusal(problem, start(name), literal=product)


class Doubts:
    def __init__(
        self, variables: Collection[str], known: Collection[str], is_spreadsheet: bool
    ) -> None:
        self.variables, self.known, self.is_spreadsheet = variables, known, is_spreadsheet

    def within(self, tree: Any) -> Iterator[Refusal]:
        parts = list(tree.iter_subtrees_topdown())
        continued = {id(part.children[0]) for part in parts if part.data in _PRODUCTS}
        products = [
            _factors(part)
            for part in parts
            if part.data in _PRODUCTS and part.data != "extend" and id(part) not in continued
        ]
        uses = [part.children[0] for part in parts if part.data == "name"]
        yield from self._letters_as_functions(products, uses)
        for factors in products:
            for i in range(1, len(factors)):
                yield from self._between(factors, i)
        for part in parts:
            if part.data == "bare_call":
                yield from self._within_argument(*part.children)
            if part.data in ("call", "bare_call"):
                function, operand = part.children
                yield from self._inverse(function, operand, uses)
                if SPELLINGS[first_token(function).lower()] == "ln":
                    yield from self._logarithm(function, operand)
            if self.is_spreadsheet and part.data == "negate" and part.children[1].data == "power":
                yield self._negated_power(*part.children)

    def _varies(self, tree: Any) -> bool:
        return not names_in(tree).isdisjoint(self.variables)

    def _letters_as_functions(
        self, products: list[list[_Factor]], uses: list[Token]
    ) -> Iterator[Refusal]:
        """σ(x + y) and g(x), unless the letter is a number elsewhere."""
        called = [
            (name.children[0], bracket)
            for factors in products
            for left, right in pairwise(factors)
            if (name := _unsigned(left.tree)).data == "name"
            and right.sign is None
            and (bracket := _unraised(right.tree)).data == "group"
        ]
        calls = {id(name) for name, _ in called}
        numbers = {*self.known, *self.variables, *(use for use in uses if id(use) not in calls)}
        for name, bracket in called:
            is_small = name.isascii() and name.islower()
            is_coefficient = name == "π" or (is_small and name not in ("f", "g", "h"))
            takes_a_name = bracket.children[1].data == "name" and not is_coefficient
            if name not in numbers and (name in _FUNCTION_LETTERS or takes_a_name):
                yield _function_or_factor(name)

    def _between(self, factors: list[_Factor], i: int) -> Iterator[Refusal]:
        left, right = factors[i - 1], factors[i]
        tree = _unsigned(left.tree)
        if right.sign is None and right.first.type == "NUMBER":
            yield from self._number_after(left, right)
        elif tree.data == "bare_call":
            yield from self._after_argument(tree, factors, i)
        elif tree.data == "power":
            yield from self._after_exponent(tree, factors, i)
        elif right.sign is None and tree.data == "number" and right.tree.data == "fraction":
            if not names_in(right.tree):
                mixed = before(first_token(tree), "("), before(right.first, "+")
                yield Refusal(
                    "this could be a mixed number, or a product.",
                    start(right.first),
                    (*mixed, after(right.last, ")")),
                    (before(right.first, "*"),),
                )
        elif right.sign is None and tree.data == "root" and _touches(left, right):
            radicand = tree.children[1]
            if radicand.data != "group" and right.first.type == "NAME":
                wider = before(first_token(radicand), "("), after(_end_of_run(factors, i), ")")
                problem = "The root covers only what comes first."
                yield Aside(problem, start(right.first), wider, (before(right.first, "*"),))
        follows_divisor = right.sign is None and left.sign is not None and left.sign.type == "OVER"
        if follows_divisor and (_touches(left, right) or tree.data != "number"):
            wider = before(left.first, "("), after(_end_of_run(factors, i), ")")
            problem = "Only the first factor after / divides."
            yield Aside(problem, start(right.first), wider, (after(left.last, "*"),))

    def _number_after(self, left: _Factor, right: _Factor) -> Iterator[Refusal]:
        """x2 and (x + y)2 are what is left of a power when it is copied from a page."""
        tree, is_touching = _unsigned(left.tree), _touches(left, right)
        is_apart = not is_touching or left.last.type == "CLOSE"
        if right.tree.data in ("power", "raise_to") and is_apart and tree.data != "number":
            return
        signs = ["*"]
        if is_touching and tree.data in ("name", "group", "bars", "call", "bare_call"):
            signs = ["^", "*", "_"] if left.last.isalpha() and right.first.isdigit() else ["^", "*"]
        yield Refusal(
            "a number needs a sign before it.",
            start(right.first),
            *((Edit(end(left.last), start(right.first), sign),) for sign in signs),
        )

    def _after_argument(self, call: Any, factors: list[_Factor], i: int) -> Iterator[Refusal]:
        """cos 2(x + y), sin2(x), sin 2*x and sin x/2."""
        function, argument = call.children
        right, first = factors[i], first_token(argument)
        is_touching, is_fixed = _touches(factors[i - 1], right), not self._varies(argument)
        narrow = _argument_to(function, first, last_token(argument))
        signs = (None,) if right.sign is None else (None, "TIMES", "OVER")
        wide = _argument_to(function, first, _end_of_run(factors, i, signs))
        aside = Aside("The function takes only what comes first.", start(right.first), wide, narrow)
        if right.sign is not None:
            if is_touching and right.sign.type == "TIMES" and is_fixed:
                yield Refusal(_WHERE_ARGUMENT_ENDS, start(right.sign), wide, literal=narrow)
            elif is_touching and (right.sign.type == "TIMES" or right.tree.data == "number"):
                yield aside
        elif right.first.type == "FUNCTION":
            return
        elif argument.data == "number" and touch(first_token(function), first):
            is_log = first_token(function).lower() == "log"
            problem = f"the number could be {'the base' if is_log else 'a power'}, or the argument."
            marked = (before(first, "_" if is_log else "^"),)
            yield Refusal(problem, start(first), marked, wide, literal=narrow)
        elif is_touching or is_fixed:
            yield Refusal(_WHERE_ARGUMENT_ENDS, start(right.first), wide, literal=narrow)
        else:
            yield aside

    def _within_argument(self, function: Any, argument: Any) -> Iterator[Refusal]:
        """sin x e^y and log2x, but not sin 2πx."""
        factors, name = _factors(argument), first_token(function)
        first = factors[0].first
        whole = _argument_to(function, first, factors[-1].last)
        if factors[1:] and factors[0].tree.data == "number" and touch(name, first):
            is_log, rest = name.lower() == "log", (factors[1].first, factors[-1].last)
            if not _touches(*factors[:2]) or (is_log and first in ("2", "10")):
                mark = "^" if not is_log else "" if first in ("2", "10") else "_"
                marked = before(first, mark), *_argument_to(first, *rest)
                problem = f"the number could be {'the base' if is_log else 'a power'}, or a factor."
                alone = [] if is_log else [_argument_to(function, first, first)]
                yield Refusal(problem, start(first), marked, *alone, literal=whole)
                return
        varies = False
        for left, right in pairwise(factors):
            varies = varies or self._varies(left.tree)
            is_joined = _touches(left, right) and left.tree.data == "name" and right.first != "e"
            shorter = _argument_to(function, first, left.last)
            if left.tree.data == "degrees" or (varies and not is_joined):
                problem = "this could be inside the function, or multiply it."
                yield Refusal(problem, start(right.first), shorter, literal=whole)
                return
            could_be_angle = left.tree.data != "number" and left.last != "π"
            if could_be_angle and not is_joined and self._varies(right.tree):
                yield Aside("The function takes all that follows.", start(first), shorter, whole)

    def _after_exponent(self, power: Any, factors: list[_Factor], i: int) -> Iterator[Refusal]:
        """e^2x and x^1/2, but not x^2y or x^2/2."""
        base, _, exponent = power.children
        left, right, core = factors[i - 1], factors[i], _unsigned(exponent)
        if not _touches(left, right) or exponent.data in ("group", "fraction"):
            return
        is_euler = base.data == "name" and base.children[0] == "e"
        opening = before(first_token(exponent), "(")
        wide = opening, after(_end_of_run(factors, i), ")")
        narrow = opening, after(left.last, ")")
        if right.sign is not None:
            is_one = core.data == "number" and core.children[0] == "1"
            if right.sign.type == "OVER" and (is_one or (is_euler and exponent.data == "negate")):
                yield Aside("The exponent ends at the /.", start(right.sign), wide, narrow)
        elif is_euler or (base.data == "number" and core.data == "name"):
            takes_name = right.first.type == "NAME" and right.first != "e"
            takes_bracket = right.first.type == "OPEN" and not self._varies(core)
            if _unraised(core).data in ("name", "number") and (takes_name or takes_bracket):
                problem = "without brackets, the exponent could end in two places."
                yield Refusal(problem, start(right.first), wide, literal=narrow)

    def _logarithm(self, function: Any, operand: Any) -> Iterator[Refusal]:
        """Notations disagree on its base."""
        name, base, _ = function.children
        arguments = operand.children[1::2] if operand.data == "group" else [operand]
        if len(arguments) == 2 and first_token(operand) == "(":
            if not names_in(arguments[0]) - {*CONSTANTS} or self._varies(arguments[1]):
                opening, comma, closing = operand.children[::2]
                first, last = (first_token(argument) for argument in arguments)
                based = instead_of(opening, "_("), Edit(start(comma), start(last), ")(")
                ratio = (
                    Edit(start(name), start(first), "(ln("),
                    Edit(start(comma), start(last), ")/ln("),
                    after(closing, ")"),
                )
                yield Refusal("the base could come first, or last.", start(comma), based, ratio)
        elif self.is_spreadsheet and name == "LOG" and len(arguments) == 1 and base is None:
            readings = ((instead_of(name, text),) for text in ("LOG10", "LN"))
            problem = "LOG has base 10 in a spreadsheet, and base e here."
            yield Refusal(problem, start(name), *readings)
        elif name == "log" and end(name) - start(name) == len(r"\log") and not base:
            # Desmos and many textbooks mean base 10 by it.
            readings = ((instead_of(name, text),) for text in (r"\log_{10}", r"\ln"))
            yield Aside("log is read as the natural logarithm.", start(name), *readings)

    def _inverse(self, function: Any, operand: Any, uses: list[Token]) -> Iterator[Refusal]:
        """sin^-1(x), and asin(x) where a or b multiplies elsewhere."""
        name, _, exponent = function.children
        meaning = SPELLINGS[name.lower()]
        power = "".join(exponent.scan_values(bool)).strip("^*({⁽⁾})") if exponent else ""
        if meaning in INVERSES and power == "-1":
            span, gap = (start(name), end(last_token(function))), " " * (operand.data != "group")
            reciprocal = Edit(*span, f"(1/{meaning}{gap}"), after(last_token(operand), ")")
            problem = f"The power −1 is read as the inverse of {meaning}."
            yield Aside(problem, start(name), reciprocal, (Edit(*span, f"arc{meaning}{gap}"),))
        is_bare = end(name) - start(name) == len(name)
        if is_bare and name[0] == "a" and name[1:] in INVERSES and ("a" in uses or "b" in uses):
            readings = ((instead_of(name, prefix + name[1:]),) for prefix in ("a ", "arc"))
            yield Aside(f"{name} is read as the inverse of {name[1:]}.", start(name), *readings)

    def _negated_power(self, minus: Token, power: Any) -> Refusal:
        return Refusal(
            "a spreadsheet negates before it raises to a power, and mathematics after.",
            start(minus),
            (after(minus, "("), after(last_token(power), ")")),
            (before(minus, "("), after(last_token(power.children[0]), ")")),
        )
