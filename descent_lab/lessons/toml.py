"""Reads TOML in linear time. The standard parser is quadratic in the parts of a dotted key."""

import re
import tomllib
from typing import Any

from descent_lab.scenario.errors import ScenarioError

MOST_KEY_PARTS = 16

# A string needs no closing quote here, or each opening one would be scanned to the end again.
_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
_DOT = r"[ \t]*+\.[ \t]*+"
_TOKEN = re.compile(
    r"#.*+"
    r'|"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}"
    rf"|{_PART}(?:{_DOT}{_PART}){{0,{MOST_KEY_PARTS - 1}}}+(?P<excess>{_DOT}{_PART})?"
)


def parse_toml(text: str, field: str) -> dict[str, Any]:
    for token in _TOKEN.finditer(text):
        if token["excess"]:
            line = text.count("\n", 0, token.start()) + 1
            raise ScenarioError(
                field, f"has a key of more than {MOST_KEY_PARTS} dotted parts at line {line}."
            )
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The message quotes keys whole, and ends in the place.
        problem, _, place = str(error).rpartition(" (")
        raise ScenarioError(field, f"is not valid TOML: {problem[:200]} ({place}.") from None
    except (RecursionError, ValueError):
        raise ScenarioError(field, "nests too deeply, or holds an absurdly long number.") from None
