"""Joins a name and its index. x_1 is always one name; x2 and x(2) depend on the rest."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from lark import Token

from descent_lab.surfaces.formula.names import CONSTANTS, either_case, indexed, parts
from descent_lab.surfaces.formula.refusal import Edit, Refusal, after, end, first_of, start, touch


class _Index(NamedTuple):
    text: str
    form: str
    """Its first sign: `_`, `[` or `(`, or nothing for digits that touch the name."""
    length: int

    @property
    def looks_like_entry(self) -> bool:
        return self.form == "[" or (self.form == "(" and int(self.text) <= 1)


def join_indices(
    tokens: list[Token], known: Collection[str], scalars: Collection[str], is_spreadsheet: bool
) -> list[Token]:
    """`scalars` are the known names that cannot be vectors."""
    found = {i: _index_after(tokens, i) for i, token in enumerate(tokens) if token.type == "NAME"}
    bare = {either_case(tokens[i]) for i, index in found.items() if not index} | {*scalars}
    numbers = defaultdict(set)
    for i, index in found.items():
        base, number = (tokens[i], index.text) if index else parts(tokens[i])
        if number.isdigit():
            numbers[base].add(int(number))

    def is_index(name: Token, index: _Index, following: list[Token]) -> bool:
        if index.form == "_" or indexed(name, index.text) in known:
            return True
        # Nobody raises to the power 1, or multiplies by it.
        counts_from_one = min(numbers[name]) <= 1
        if not index.form:
            is_raised = bool(following) and following[0].type in ("POWER", "RAISED_OPEN")
            return name not in CONSTANTS and (counts_from_one or is_raised or is_spreadsheet)
        if either_case(name) in bare or name in (*CONSTANTS, "E"):
            return False
        stands_for_x = bare.isdisjoint("xy") and (index.form == "[" or name == "x")
        return counts_from_one and (len(numbers[name]) > 1 or stands_for_x)

    joined, doubts, i = [], [], 0
    while i < len(tokens):
        token, index = tokens[i], found.get(i)
        i += 1
        if index and is_index(token, index, tokens[i + index.length : i + index.length + 1]):
            i += index.length
            doubts += _loose_subscript(token, tokens[i - 1], known)
            token = Token("NAME", indexed(token, index.text), start(token))
            token.end_pos = end(tokens[i - 1])
        elif token.type == "NAME":
            is_scalar = either_case(token) in (*scalars, *CONSTANTS, "E")
            if index and index.looks_like_entry and not is_scalar:
                doubts.append(_index_or_factor(token, index, tokens[i + index.length - 1]))
            elif (index := _letter_after(tokens, i - 1)) and either_case(token) not in scalars:
                doubts.append(_index_or_factor(token, index, tokens[i + 2]))
            is_euler = token == "E" and token not in known
            token = token.update(value="e" if is_euler else either_case(token))
        joined.append(token)
    if doubts:
        raise first_of(doubts)
    return joined


def _index_after(tokens: list[Token], i: int) -> _Index | None:
    following = tokens[i + 1 : i + 6]
    kinds = [token.type for token in following]
    if kinds[:1] in (["INDEX"], ["LOOSE_INDEX"]):
        return _Index(following[0], "_", 1)
    if not following or not touch(tokens[i], following[0]) or (i and tokens[i - 1].type == "UNDER"):
        return None
    for depth in range(3):
        if kinds[: 2 * depth + 1] == ["OPEN"] * depth + ["NUMBER"] + ["CLOSE"] * depth:
            digits, form = following[depth], following[0] if depth else ""
            if digits.isdigit() and len(digits) <= 2 and form != "{":
                return _Index(digits, form, 2 * depth + 1)
    return None


def _letter_after(tokens: list[Token], i: int) -> _Index | None:
    """x[i] is an entry in code, and a product on paper."""
    following = tokens[i + 1 : i + 4]
    if [token.type for token in following] != ["OPEN", "NAME", "CLOSE"] or following[0] != "[":
        return None
    is_counter = following[1] in [*"ijkmn"] and touch(tokens[i], following[0])
    return _Index(following[1], "[", 3) if is_counter else None


def _index_or_factor(name: Token, index: _Index, closing: Token) -> Refusal:
    return Refusal(
        "the bracket could hold an index, or a factor.",
        end(name),
        (Edit(end(name), end(closing), f"_{{{index.text}}}"),),
        literal=(after(name, "*"),),
    )


def _loose_subscript(name: Token, index: Token, known: Collection[str]) -> list[Refusal]:
    """TeX lowers one letter of a_xy, and code both."""
    is_doubtful = index.type == "LOOSE_INDEX" and len(index) == 2 and index[1] in "xy"
    if not is_doubtful or indexed(name, index) in known:
        return []
    one, both = (
        (Edit(start(index), end(index), text),)
        for text in (f"_{{{index[0]}}} {index[1]}", f"_{{{index}}}")
    )
    return [Refusal("the subscript could be one letter, or both.", start(index), one, both)]
