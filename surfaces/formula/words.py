"""Between lexer and parser: splits words into letters and functions, and pairs the bars."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lark import Token
from lark.lark import PostLex

from surfaces.errors import suggestion
from surfaces.formula.functions import ALIASES, FUNCTIONS

MOST_BRACKETS = 20
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "theta": "θ",
    "kappa": "κ", "lambda": "λ", "mu": "μ", "sigma": "σ", "phi": "φ", "omega": "ω", "pi": "π",
}  # fmt: skip
_NAMES = sorted([*FUNCTIONS, *ALIASES, *GREEK], key=len, reverse=True)
_PIECE = re.compile("|".join([*_NAMES, "."]), re.IGNORECASE)
_ENDS_OPERAND = {"NUMBER", "LETTER", "CLOSE", "BAR_CLOSE", "SUPERSCRIPT", "DEGREE"}


class Refusal(Exception):
    def __init__(self, problem: str, token: Token) -> None:
        self.problem, self.position = problem, token.start_pos or 0


def _split(word: Token, before_bracket: bool) -> Iterator[Token]:
    pieces = []
    for match in _PIECE.finditer(word):
        name = match[0].lower()
        if name in FUNCTIONS or name in ALIASES:
            kind, value = "FUNCTION", ALIASES.get(name, name)
        else:
            kind, value = "LETTER", GREEK.get(name, name if name in "xye" else match[0])
        pieces.append(Token(kind, value, (word.start_pos or 0) + match.start()))
    calls = [piece for piece in pieces if piece.type == "FUNCTION"]
    others = [piece for piece in pieces if piece.type == "LETTER" and piece not in "xyπ"]
    # ax and xsin(y) are products, but sinn(x) and foo(x) are slips.
    misspelt = bool(calls) and any(pieces.index(other) > pieces.index(calls[0]) for other in others)
    if misspelt or len(others) > (1 if before_bracket else 2):
        hint = (
            suggestion(word, [*FUNCTIONS, *ALIASES]) or " Put spaces between letters to multiply."
        )
        raise Refusal(f'"{word}" is not a known function.{hint}', word)
    yield from pieces


class Words(PostLex):
    always_accept = ("WORD", "BAR")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        last = ""
        for word, following in pairwise([*stream, Token("END", "")]):
            for token in _split(word, following.type == "OPEN") if word.type == "WORD" else [word]:
                if token.type == "BAR":
                    closes = (
                        last in _ENDS_OPERAND and bool(opened) and opened[-1].type == "BAR_OPEN"
                    )
                    token = token.update(type="BAR_CLOSE" if closes else "BAR_OPEN")
                if token.type in ("OPEN", "BAR_OPEN"):
                    opened.append(token)
                    if len(opened) > MOST_BRACKETS:
                        raise Refusal(f"brackets nest more than {MOST_BRACKETS} deep.", token)
                elif token.type in ("CLOSE", "BAR_CLOSE"):
                    if not opened:
                        raise Refusal("this bracket was never opened.", token)
                    opened.pop()
                last = token.type
                yield token
        if opened:
            raise Refusal("this bracket is never closed.", opened[-1])
