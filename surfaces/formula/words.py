"""Splits words into names and functions: ax and xsin(y) are products, but sinn(x) is a slip."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from lark import Token

from descent_lab.surfaces.formula.functions import MISSING, SPELLINGS, missing, nearest_function
from descent_lab.surfaces.formula.names import GREEK, LONGEST, canonical, letter_of
from descent_lab.surfaces.formula.refusal import (
    Edit,
    Refusal,
    end,
    first_of,
    instead_of,
    start,
    touch,
)

_SPELLED = {*SPELLINGS, *GREEK}
_LONGEST_SPELLED = max(map(len, _SPELLED))
_PLAIN_FACTORS = frozenset("xyXYπ")
_STARTS_OPERAND = {"WORD", "WHOLE", "NUMBER", "OPEN", "BAR_OPEN", "ROOT", "RADICAL", "FRACTION"}
_ENDS_OPERAND = {"WORD", "WHOLE", "CLOSE", "RAISED_CLOSE"}
# When this many of its first letters are names in the formula, the word is their product.
_ALSO_PRODUCTS = {
    "lg": 2, "tg": 2, "nu": 2, "xi": 2, "fabs": 1, "fmax": 1, "fmin": 1, "arsinh": 2,
    "arcosh": 2, "artanh": 2, "cotan": 2, "pmax": 1, "pmin": 1,
}  # fmt: skip
_PERHAPS_FUNCTIONS = {
    "sh": "sinh", "ch": "cosh", "th": "tanh", "In": "ln", "ld": "log_2", "lb": "log_2",
}  # fmt: skip
_SHORT_FUNCTIONS = ("sin", "cos", "tan", "exp", "log", "abs")
_NOT_NUMBERS = ("inf", "infinity", "nan")
_CYRILLIC_AXES = str.maketrans("хуХУ", "xyxy")
_SPLITTABLE = re.compile(r"[A-Za-z0-9α-ωΑ-Ω]+")


class _Word(NamedTuple):
    token: Token
    has_operand: bool
    has_bracket: bool
    is_array: bool
    follows_operand: bool


def split_words(tokens: list[Token], known: frozenset[str]) -> list[Token]:
    words = {i: _word_at(tokens, i) for i, t in enumerate(tokens) if t.type in ("WORD", "WHOLE")}
    # A letter that is plainly a name in one word is no slip in another.
    letters = set(known)
    for word in words.values():
        pieces = _pieces(word, known, known)
        if _is_plain(word, pieces, known) and not _resembled(word, pieces, known):
            letters.update(letter_of(piece) for piece in pieces if not _is_function(piece))
    names, split = frozenset(letters), []
    doubts: list[Refusal] = []
    for i, token in enumerate(tokens):
        try:
            split += _split(words[i], known, names) if i in words else [token]
        except Refusal as doubt:
            if doubts and doubt.problem != doubts[0].problem:
                break
            doubts.append(doubt)
    if doubts:
        raise first_of(doubts)
    return split


def _word_at(tokens: list[Token], i: int) -> _Word:
    word, following = tokens[i], tokens[i + 1 : i + 6]
    kinds = [token.type for token in following] + [""] * 5
    is_array = (
        kinds[:3] == ["OPEN", "NUMBER", "CLOSE"] and following[0] == "[" and following[1].isdigit()
    ) and touch(word, following[0])
    is_indexed = is_array or (kinds[0] == "NUMBER" and touch(word, following[0]))
    # An exponent may stand between a function and its operand: tg^2 x.
    skipped = {"POWER": 4 if kinds[1] == "OPEN" else 2, "RAISED_OPEN": 3}.get(kinds[0], 0)
    opens_bar = kinds[skipped] == "BAR" and kinds[skipped + 1] in _STARTS_OPERAND
    has_operand = kinds[skipped] in _STARTS_OPERAND or kinds[0] == "UNDER" or opens_bar
    # A coefficient does not count: 3 rate is a product, but x cubed is prose.
    earlier = ["", "", *(token.type for token in tokens[max(i - 2, 0) : i])]
    follows = earlier[-1] in _ENDS_OPERAND or earlier[-2:] == ["POWER", "NUMBER"]
    if is_indexed and not word.lower().endswith(tuple(SPELLINGS)):
        return _Word(word, False, False, is_array, follows)
    return _Word(word, has_operand, kinds[0] == "OPEN", False, follows)


def _is_function(piece: str) -> bool:
    return piece.lower() in SPELLINGS


def _pieces(word: _Word, known: frozenset[str], names: frozenset[str]) -> tuple[str, ...]:
    text = str(word.token)
    if set(text) <= set("хуХУxy"):
        text = text.translate(_CYRILLIC_AXES)
    is_vector = word.is_array and not _is_function(text[:-1])
    is_whole = word.token.type == "WHOLE" or is_vector or text in known
    if is_whole or len(text) == 1 or not _SPLITTABLE.fullmatch(text):
        return (text,)
    return _fewest_pieces(text, known, names, word.has_operand, word.has_bracket)


@lru_cache(maxsize=256)
def _fewest_pieces(
    text: str, known: frozenset[str], names: frozenset[str], has_operand: bool, has_bracket: bool
) -> tuple[str, ...]:
    """The split with the fewest new names: psin is p sin, and not psi n."""

    def is_piece(piece: str, is_last: bool) -> bool:
        if count := _ALSO_PRODUCTS.get(piece.lower()):
            if _is_function(piece) and is_last and (count > 1 and has_bracket):
                return True
            is_idle = _is_function(piece) and is_last and not has_operand
            return not is_idle and not set(piece[:count]) <= names | _PLAIN_FACTORS
        return len(piece) == 1 or piece.lower() in _SPELLED or piece in known

    longest = max(_LONGEST_SPELLED, *map(len, known), 0) if len(text) <= 2 * LONGEST else 1
    costs, stops = [0] * (len(text) + 1), [0] * len(text)
    for i in reversed(range(len(text))):
        costs[i], stops[i] = min(
            (costs[j] + (1 if _is_function(piece) or letter_of(piece) in "xyXYπ" else 1000), j)
            for j in range(i + 1, min(i + longest, len(text)) + 1)
            if is_piece(piece := text[i:j], j == len(text))
        )
    pieces, i = [], 0
    while i < len(text):
        pieces.append(text[i : stops[i]])
        i = stops[i]
    return tuple(pieces)


def _strangers(pieces: tuple[str, ...], names: Collection[str]) -> list[int]:
    """Which pieces bring a new name."""
    return [
        i
        for i, name in enumerate(map(letter_of, pieces))
        if not _is_function(name) and name not in _PLAIN_FACTORS and name not in names
    ]


def _is_plain(word: _Word, pieces: tuple[str, ...], names: Collection[str]) -> bool:
    if len(pieces) == 1:
        return True
    strangers = _strangers(pieces, names)
    call = next((i for i, piece in enumerate(pieces) if _is_function(piece)), len(pieces))
    letters = ["e" if piece == "E" else letter_of(piece) for piece in pieces]
    trails_a_call = any(
        letters.index(letters[i]) > call and letters[i].isascii() for i in strangers
    )
    is_idle_call = _is_function(pieces[-1]) and not word.has_operand
    return len(strangers) <= (1 if word.has_bracket else 2) and not (trails_a_call or is_idle_call)


def _resembled(word: _Word, pieces: tuple[str, ...], names: Collection[str]) -> str | None:
    """The word mended, if a product of new letters is also one slip from a function."""
    if len(_strangers(pieces, names)) != 2:
        return None
    text, stem = str(word.token), word.token.rstrip("xy")
    if stem in _PERHAPS_FUNCTIONS and (word.has_operand or stem != text):
        return f"{_PERHAPS_FUNCTIONS[stem]} {text[len(stem) :]}".strip()
    if len(text) == 3 and word.has_operand:
        for name in _SHORT_FUNCTIONS:
            if sum(map(str.__ne__, name, text.lower())) == 1 or sorted(name) == sorted(text):
                return name
    return None


def _split(word: _Word, known: frozenset[str], names: frozenset[str]) -> list[Token]:
    token, text = word.token, str(word.token)
    if len(text) == 1 and text.isascii():
        return [token.update("NAME")]
    if len(text) > 1 and canonical(text) in known:
        return [token.update("NAME", canonical(text))]
    if text.lower() in _NOT_NUMBERS:
        raise Refusal(f'"{text}" is not a finite number.', start(token))
    if text.lower() in MISSING and word.has_operand:
        raise Refusal(missing(text), start(token))
    pieces = _pieces(word, known, names)
    if mended := _resembled(word, pieces, names):
        problem = f'"{text}" could be a function, or a product of letters.'
        function, product = ((instead_of(token, new),) for new in (mended, " ".join(pieces)))
        raise Refusal(problem, start(token), function, literal=product)
    is_unknown = len(pieces) == 1 and len(letter_of(text)) > 1 and not _is_function(text)
    if _is_plain(word, pieces, names) and not (is_unknown and word.has_bracket and text.isalpha()):
        return list(_tokens(token, pieces))
    if doubt := _long_word(word, pieces, names):
        raise doubt
    return list(_tokens(token, (text,)))


def _long_word(word: _Word, pieces: tuple[str, ...], names: frozenset[str]) -> Refusal | None:
    """None if it can only be one name, as `weight` in (weight - 3)^2."""
    token, text = word.token, str(word.token)
    strangers, has_call = len(_strangers(pieces, names)), any(map(_is_function, pieces))
    has_axis = not _PLAIN_FACTORS.isdisjoint(pieces)
    can_split = len(pieces) > 1 and not _is_function(pieces[-1])
    is_short = strangers <= (2 if has_call or word.has_bracket else 3)
    product, name = " ".join(pieces), rf"\mathrm{{{text}}}"
    if word.has_operand:
        problem, nearest = missing(text), nearest_function(text)
        could_multiply = not (nearest or has_call or token.type == "WHOLE")
        offers = [nearest, can_split and is_short and product, could_multiply and f"{name}*"]
    elif (
        word.follows_operand
        or (is_short and (has_call or has_axis))
        or (has_axis and not names.isdisjoint("xyXY"))
    ):
        problem = f'"{text[:40]}" could be one name, or several in a row.'
        offers = [can_split and product, name]
    else:
        return None
    readings = ((instead_of(token, offer),) for offer in offers if isinstance(offer, str))
    return Refusal(problem, start(token), *readings)


def _tokens(word: Token, pieces: tuple[str, ...]) -> Iterator[Token]:
    position = start(word)
    for i, piece in enumerate(pieces, 1):
        stop = end(word) if i == len(pieces) else position + len(piece)
        if piece[0] == "A" and piece[1:].islower() and {piece.lower(), piece[1:]} <= _SPELLED:
            inverse, product = (Edit(position, position + 1, text) for text in ("a", "A "))
            problem = f'"{piece}" could be A times {piece[1:]}, or the inverse of {piece[1:]}.'
            raise Refusal(problem, position, (product,), literal=(inverse,))
        kind, value = ("FUNCTION", piece) if _is_function(piece) else ("NAME", _name(piece, word))
        yield Token(kind, value, position, end_pos=stop)
        position = stop


def _name(piece: str, word: Token) -> str:
    if piece in ("Σ", "Π"):
        raise Refusal(missing("sum" if piece == "Σ" else "prod"), start(word))
    name = piece if len(piece) == 1 else "π" if piece == "M_PI" else canonical(piece)
    if name is None:
        raise Refusal(f"a name has up to {LONGEST} letters.", start(word))
    return name
