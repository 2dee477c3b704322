"""How large a formula may be."""

from collections.abc import Iterable, Iterator

from lark import Token

from descent_lab.surfaces.formula.refusal import Refusal, start

MOST_CHARACTERS = 1000
MOST_LETTERS = 12
MOST_BRACKETS = 20
MOST_DEPTH = 40
MOST_OPERATIONS = 200
LARGEST_CONSTANT = 1e100
_WORDS = {"WORD", "WHOLE", "NAME", "FUNCTION"}
_SIGNS = {"TIMES", "OVER", "POWER", "FRACTION"}
_OPERAND_ENDS = {*_WORDS, "NUMBER", "CLOSE"}


def too_many_operations(token: Token) -> Refusal:
    return Refusal(f"the formula has more than {MOST_OPERATIONS} operations.", start(token))


def counted(tokens: Iterable[Token]) -> Iterator[Token]:
    """Stops early where the count must run over: each sign, and each word but one, costs one."""
    signs, words, last = 0, -1, ""
    for token in tokens:
        kind = token.type
        signs += kind in _SIGNS or (kind in ("PLUS", "MINUS") and last in _OPERAND_ENDS)
        words += kind in _WORDS
        if signs > MOST_OPERATIONS or words > MOST_OPERATIONS:
            raise too_many_operations(token)
        last = kind
        yield token
