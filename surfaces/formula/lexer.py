"""Cuts text into tokens. Each notation's spelling of a sign gives the same token."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from descent_lab.surfaces.formula.characters import RAISED_CLOSE, RAISED_OPEN
from descent_lab.surfaces.formula.functions import MISSING, SPELLINGS, missing
from descent_lab.surfaces.formula.names import COMMANDS, GREEK, LONGEST, canonical, unstyled
from descent_lab.surfaces.formula.refusal import Edit, Refusal

_LETTERS = r"[^\W\d_]++"
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lrm]?)\s*+)?"
_MODULES = "np|numpy|jnp|jax|lax|math|Math|torch|tf|nn|functional|F|scipy|special|linalg|sp|sym"
_STYLES = r"operatorname\*?|math[a-z]{2,3}|text(?:rm|it|bf)?|boldsymbol|bm|vec"
_PATTERNS = {
    "SPACE": r"\s++",
    "NUMBER": r"(?:[0-9]++(?:_[0-9]{3})*+(?:\{,\}[0-9]++|\.(?![*/^])[0-9]*+)?|\.[0-9]++)"
    r"(?:(?:[eE]|\*\^)[-+]?[0-9]++)?",
    "PLUS": r"\+",
    "MINUS": "-",
    "DEGREE": r"°|\^\s*+(?:\\circ|\{\s*+\\circ\s*+\})|\\degree|Degree\b",
    "POWER": r"\.?(?:\^|\*\*)",
    "TIMES": r"\.?\*|\\(?:cdot(?!s)|times|ast)",
    "OVER": r"\.?/|\\div",
    "COLUMN": r"[\[(](?::|\.{3}),\s*+(?P<column>[0-9]{1,3})[\])]|\$(?=[0-9])(?P<row>[0-9]++)",
    "OPEN": rf"{_SIZE}(?:[(\[]|\\?\{{|\\lbrac[ek])",
    "CLOSE": rf"{_SIZE}(?:[)\]]|\\?\}}|\\rbrac[ek])",
    "BAR_OPEN": rf"\\(?:left|[bB]igg?l)\s*+(?:\||\\vert)|{_SIZE}\\lvert",
    "BAR_CLOSE": rf"\\(?:right|[bB]igg?r)\s*+(?:\||\\vert)|{_SIZE}\\rvert",
    "BAR": rf"{_SIZE}(?:\||\\vert|\\mid)",
    "COMMA": "[,;]",
    "RAISED_OPEN": RAISED_OPEN,
    "RAISED_CLOSE": RAISED_CLOSE,
    "ROOT": "[√∛∜]",
    "OF": "&",
    "RADICAL": r"\\sqrt",
    "FRACTION": r"\\[dtc]?frac(?:\s*+(?P<above>[^\W_])(?:\s*+(?P<below>[^\W_]))?)?",
    "ABOVE": r"\\over(?![a-z])",
    "SUBSCRIPTED": r"Subscript\[(?P<subscripted>\w++),\s*+(?P<by>\w++)\]",
    "QUALIFIED": rf"(?:(?:{_MODULES}|sympy|mpmath)\.|std::){{1,4}}(?P<qualified>[^\W\d]\w*+)",
    "STYLED": rf"\\(?:{_STYLES})\s*+\{{\s*+(?P<styled>\\?[^\W\d]\w*+)\s*+\}}",
    "STYLE": rf"\\(?:{_STYLES})(?![a-z])",
    "COMMAND": rf"{_SIZE}\\(?:\[(?P<bracketed>[A-Za-z]++)\]|(?P<command>[A-Za-z]++))",
    "WORD": rf"{_LETTERS}(?:(?<=(?i:log))1p|(?<=expm)1|"
    r"(?<=(?i:tan))2(?=\((?:[^(),]|\([^()]{0,40}\)){1,80},)|"
    r"(?<=(?i:log|exp))(?:10|2)(?=\s*+(?:[(\[{]|\\left)))?",
    "UNDER": "_",
    "OTHER": r"\\\||(?s:.)",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_IDENTIFIER = re.compile(rf"\w{{2,{LONGEST}}}+(?!\w)")
_INDEX = re.compile(
    r"\s*+(?:\{((?:[\w\s,\\]|\{[\w\s\\]{1,30}\}){1,40})\}|\((\w{1,30})\)"
    r"|([0-9]{1,30}|[^\W\d_](?=[^\W\d_]_)|\\?[^\W\d_]{1,30}))"
)
_MAY_TAKE_INDEX = ("WORD", "WHOLE")
_ADVICE = {
    "=": " Give one expression, with no equation or constraint.",
    ".": " Write a method as a function: sin(x) for x.sin().",
    "!": " There is no factorial.",
    "%": " There is no remainder, and 5% is written 0.05.",
    **dict.fromkeys("<>≤≥?", " Build cases from max, min, abs or sign."),
    **dict.fromkeys(("‖", "∥", r"\|"), " Write a norm out, as in sqrt(x^2 + y^2)."),
    **dict.fromkeys("∑Σ∏Π", " Write out the terms."),
}


def lex(text: str, position: int, end: int, known: Collection[str]) -> Iterator[Token]:
    """A WORD may be several names and functions in a row. A WHOLE is one."""
    last = Token("", "")
    while match := _TOKEN.match(text, position, end):
        kind, value, start, position = match.lastgroup or "", match[0], position, match.end()
        if kind in ("SPACE", "STYLE"):
            continue
        if kind == "WORD":
            whole = _IDENTIFIER.match(text, start, end)
            if whole and whole[0] != value and _is_whole(whole[0], known):
                kind, value, position = "WHOLE", whole[0], whole.end()
        elif kind == "UNDER" and not last.lower().endswith("log"):
            index = _INDEX.match(text, position, end)
            if not index or last.type not in (*_MAY_TAKE_INDEX, "CLOSE"):
                raise _meaningless(value, start)
            value = re.sub(r"[,\\]", "", unstyled(index[1] or index[2] or index[3]))
            kind, position = "LOOSE_INDEX" if index[3] else "INDEX", index.end()
            if not value:
                raise _meaningless("_", start)
        elif kind == "FRACTION":
            # Without braces, TeX takes one character for each: \frac12.
            yield Token(kind, value, start, end_pos=start + 5)
            for part in filter(match.group, ("above", "below")):
                single = "NUMBER" if match[part] in "0123456789" else "WHOLE"
                yield Token(single, match[part], match.start(part), end_pos=match.end(part) - 1)
            last = Token("", "")
            continue
        else:
            kind, value = _meaning(kind, match)
        last = Token(kind, value, start, end_pos=position)
        yield last


def _is_whole(identifier: str, known: Collection[str]) -> bool:
    if identifier[-1].isdigit() and identifier.lower().rstrip("0123456789") in SPELLINGS:
        return identifier in known  # The digits may begin an argument: log2 x.
    is_snake = "_" in identifier and all(len(part) > 1 for part in identifier.split("_"))
    return (
        identifier.lower() in SPELLINGS
        or identifier.lower() in MISSING
        or identifier == "M_PI"
        or (is_snake and identifier.split("_")[0].lower() not in (*GREEK, *SPELLINGS))
        or canonical(identifier) in known
    )


def _meaning(kind: str, match: re.Match[str]) -> tuple[str, str]:
    value = match[0]
    match kind:
        case "NUMBER":
            return kind, value.replace("{,}", ".").replace("*^", "e").replace("_", "")
        case "OPEN" | "CLOSE":
            return kind, "(" if value[-2:] == r"\{" or value[-1].isalpha() else value[-1]
        case "COLUMN":
            return "INDEX", match["column"] or match["row"]
        case "SUBSCRIPTED":
            return "WHOLE", f"{match['subscripted']}_{match['by']}"
        case "STYLED":
            is_short = len(match["styled"]) == 2 and match["styled"].isalpha()
            return "WORD" if is_short else "WHOLE", match["styled"]
        case "QUALIFIED":
            name = match["qualified"]
            if name.lower() not in (*SPELLINGS, "pi", "e"):
                raise Refusal(missing(name), match.start("qualified"))
            return "WHOLE", name.lower() if len(name) == 1 else name
        case "COMMAND":
            name = match["command"] or match["bracketed"].lower()
            if name not in COMMANDS and name not in SPELLINGS:
                raise _unknown_command(name, match)
            return "WHOLE", COMMANDS.get(name, name)
        case "OTHER":
            raise _meaningless(value, match.start())
        case _:
            return kind, value


def _unknown_command(name: str, match: re.Match[str]) -> Refusal:
    """\\sinx has lost a space."""
    is_cut = name[-1] in "xy" and (name[:-1] in COMMANDS or name[:-1] in SPELLINGS)
    spaced = [(Edit(match.end() - 1, match.end() - 1, " "),)] if is_cut else []
    return Refusal(missing(f"\\{name}"), match.start(), *spaced)


def _meaningless(sign: str, position: int) -> Refusal:
    shown = f"'{sign}'" if sign.startswith("\\") else repr(sign)
    return Refusal(f"{shown} has no meaning in a formula.{_ADVICE.get(sign, '')}", position)
