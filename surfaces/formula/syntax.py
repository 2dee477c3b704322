"""From tokens to a tree, by the grammar."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from descent_lab.surfaces.formula.limits import MOST_BRACKETS
from descent_lab.surfaces.formula.refusal import Refusal, after, before, end, start, touch

_ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "BAR_CLOSE", "RAISED_CLOSE", "DEGREE"}
_DEGREE = ["OPEN", "NUMBER", "CLOSE", "OPEN"], ["OPEN", "NAME", "CLOSE", "OPEN"]
COMMA_PROBLEM = "a comma only separates arguments. Decimals are written with a point."

Syntax = Tree[Token]


class _Tokens(Lexer):
    def __init__(self, settings: Any) -> None:
        """The tokens come ready made, so the grammar's settings are of no use."""

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Tokens)


def tree_of(tokens: list[Token], stop: int) -> Syntax:
    """`stop` is where the text ends."""
    try:
        return _parser().parse(_paired(_with_degrees(tokens)))
    except UnexpectedToken as error:
        token = error.token
    if token.type == "$END":
        raise Refusal("the formula ends where a number, letter or bracket should follow.", stop)
    problems = {
        "COMMA": "a semicolon only ends a line such as a = 2." if token == ";" else COMMA_PROBLEM,
        "OF": "'&' has no meaning in a formula.",
        **dict.fromkeys(("INDEX", "LOOSE_INDEX", "UNDER"), "only a name or log takes a subscript."),
    }
    problem = problems.get(token.type, "a number, letter or bracket should come before this.")
    raise Refusal(problem, start(token))


def without_idle_brackets(tokens: list[Token]) -> list[Token]:
    """Editors write {x}_1 and {sin}^2, and spreadsheets PI()."""
    kept: list[Token] = []
    for i, token in enumerate(tokens):
        kept.append(token)
        if token.type != "CLOSE" or len(kept) < 3:
            continue
        first, inner = kept[-3:-1]
        is_indexed = i + 1 < len(tokens) and tokens[i + 1].type in ("INDEX", "LOOSE_INDEX")
        is_lone = inner.type == "FUNCTION" or (inner.type == "NAME" and is_indexed)
        if first == "π" and inner.type == "OPEN":
            kept[-3:] = [Token(first.type, first.value, start(first), end_pos=end(token))]
        elif first == "{" and is_lone:
            kept[-3:] = [Token(inner.type, inner.value, start(first), end_pos=end(token))]
    return kept


def _with_degrees(tokens: list[Token]) -> list[Token]:
    """Marks the bracket of \\sqrt[3]{x}, which may have lost its backslash."""
    marked = list(tokens)
    for i, token in enumerate(tokens[:-1]):
        if tokens[i + 1] != "[":
            continue
        following = tokens[i + 1 : i + 5]
        if token in ("sqrt", "Sqrt", "√") and [t.type for t in following] in _DEGREE:
            if following[3] == "{":
                marked[i] = token.update(type="RADICAL")
            elif token == "sqrt" and touch(following[2], following[3]):
                problem = "this number could be the degree of the root, or stand under it."
                as_degree, as_radicand = before(token, "\\"), after(following[2], "*")
                raise Refusal(problem, start(following[1]), (as_degree,), literal=(as_radicand,))
        if marked[i].type == "RADICAL":
            marked[i + 1] = tokens[i + 1].update(type="DEGREE_OPEN")
    return marked


def _paired(tokens: list[Token]) -> list[Token]:
    """Tells opening bars from closing ones, and checks that every bracket has its partner."""
    opened: list[Token] = []
    paired: list[Token] = []
    for token in tokens:
        if token.type == "BAR":
            closes = opened and opened[-1].type == "BAR_OPEN" and paired[-1].type in _ENDS_OPERAND
            token = token.update(type="BAR_CLOSE" if closes else "BAR_OPEN")
        if token.type in ("OPEN", "BAR_OPEN", "DEGREE_OPEN"):
            opened.append(token)
            if len(opened) > MOST_BRACKETS:
                raise Refusal(f"brackets nest more than {MOST_BRACKETS} deep.", start(token))
        elif token.type in ("CLOSE", "BAR_CLOSE"):
            if not opened:
                raise Refusal("this bracket was never opened.", start(token))
            opened.pop()
        paired.append(token)
    if opened:
        raise Refusal("this bracket is never closed.", start(opened[-1]))
    return paired


def first_token(tree: Any) -> Token:
    while isinstance(tree, Tree):
        tree = tree.children[0]
    token: Token = tree
    return token


def last_token(tree: Any) -> Token:
    while isinstance(tree, Tree):
        tree = next(child for child in reversed(tree.children) if child is not None)
    token: Token = tree
    return token


def names_in(tree: Any) -> set[str]:
    return {str(part.children[0]) for part in tree.iter_subtrees_topdown() if part.data == "name"}
