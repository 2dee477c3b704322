"""A surface's name and formula on a line of text, in the tags that Plotly sets as real text."""

import html
import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert

from descent_lab.figures.style import as_text
from descent_lab.scenario.model import FittedSurface, NamedSurface, SurfaceSpec, TypedSurface
from descent_lab.scenario.resolve import surface_of
from descent_lab.surfaces.builtin import BUILTINS
from descent_lab.surfaces.formula.names import latex_of

SPACED = tuple("=+−·×")
OPENING, CLOSING = tuple("([{⌊⌈"), tuple(")]}⌋⌉")
LONGEST_BRACKET = 20
"""In letters. A shorter one is never broken across lines."""
THIN_SPACE = "\u2009"


class Caption(NamedTuple):
    name: str
    """Plain text. A typed formula needs none."""
    terms: list[str]
    """With `i`, `sup` and `sub` tags. A line may break between any two."""


def caption(spec: SurfaceSpec) -> Caption:
    surface = surface_of(spec)
    terms = _terms(surface.latex)
    if isinstance(spec, FittedSurface):
        data = f"{spec.y} against {spec.x}{' (standardised)' * spec.standardise}"
        return Caption(f"{surface.title}: {data}, {len(spec.points):,} rows", terms)
    values = (
        BUILTINS[spec.name].letters(spec.params) if isinstance(spec, NamedSurface) else spec.params
    )
    for letter, value in values.items():
        terms[-1] += ",\u2002"
        terms.append(f"{''.join(_terms(latex_of(letter)))} = {value:.12g}".replace("-", "−"))
    return Caption("" if isinstance(spec, TypedSurface) else surface.title, terms)


def variable(name: str) -> str:
    """An axis's name, set as it is in the formula if it is a letter there."""
    return as_text(name) if " " in name else "".join(_terms(latex_of(name)))


def plain(markup: str) -> str:
    return html.unescape(re.sub(r"</?(?:i|sup|sub)>", "", markup))


def _terms(latex: str) -> list[str]:
    terms, depth = [""], 0
    for piece in _pieces(fromstring(convert(latex)), is_script=False):
        terms[-1] += piece
        depth += _deepening(piece)
        if piece.endswith(" ") and (depth == 0 or len(plain(terms[-1])) > LONGEST_BRACKET):
            terms.append("")
    return terms


def _deepening(piece: str) -> int:
    return piece.startswith(OPENING) - piece.startswith(CLOSING)


def _kind(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _pieces(node: Element, is_script: bool) -> list[str]:
    kind, text = _kind(node), unicodedata.normalize("NFKC", node.text or "")

    def script(tag: str, child: Element) -> str:
        inner = "".join(_pieces(child, True))
        return "°" if inner in ("∘", "°") else f"<{tag}>{inner}</{tag}>"

    def operand(child: Element, is_divisor: bool = False) -> list[str]:
        pieces = _pieces(child, is_script)
        return pieces if _is_whole(pieces, is_divisor) else ["(", *pieces, ")"]

    if kind == "mi" and len(text) == 1 and text.isalpha():
        return [f"<i>{text}</i>"]
    if kind == "mspace":
        return [THIN_SPACE]
    if not len(node):
        return [as_text(text)] if text else []
    if kind in ("msup", "msub", "msubsup", "munder", "mover", "munderover"):
        tags = ["sup"] if kind in ("msup", "mover") else ["sub", "sup"]
        *before, last = _pieces(node[0], is_script) or [""]
        return [*before, last + "".join(map(script, tags, node[1:]))]
    if kind == "mfrac":
        return [*operand(node[0]), "/", *operand(node[1], True)]
    if kind == "msqrt":
        row = Element("mrow")
        row.extend(node)
        return ["√", *operand(row, True)]
    if kind == "mroot":
        return [script("sup", node[1]) + "√", *operand(node[0], True)]
    return _row(list(node), is_script)


def _row(children: list[Element], is_script: bool) -> list[str]:
    """A fraction or a root that is set on one line must not seem to take in its neighbours."""
    parts = [(_kind(child), own) for child in children if (own := _pieces(child, is_script))]
    parts = [(kind, own) for kind, own in parts if own != [THIN_SPACE]]
    row: list[str] = []
    for i, (kind, own) in enumerate(parts):
        follows = bool(row) and row[-1].strip() not in (*SPACED, *OPENING, ",")
        leads = i + 1 < len(parts) and parts[i + 1][1][0][:1] not in ("+", "−", ",", *CLOSING)
        is_open = kind == "mfrac" or (kind in ("msqrt", "mroot") and own[-1] != ")")
        if is_open and leads:
            own = ["(", *own, ")"]
        elif own[0] in SPACED and len(own) == 1:
            own = [f" {own[0]} "] if follows and not is_script else own
        elif own == [","]:
            own = [", "]
        elif follows and (_is_word(own[0]) or _is_word(row[-1])) and own[0][0] not in "(),":
            own = [THIN_SPACE, *own]
        row += own
    return row


def _is_word(piece: str) -> bool:
    return bool(re.match(r"[^\W\d]{2}", plain(re.sub(r"<su[pb]>.*", "", piece))))


def _is_whole(pieces: list[str], is_divisor: bool) -> bool:
    """Whether it needs no brackets above a slash, or below one."""
    depth, outside = 0, []
    for piece in pieces:
        outside += [piece.strip()] if depth == 0 else []
        depth += _deepening(piece)
    return len(outside) == 1 if is_divisor else not {"+", "−", "/"} & set(outside[1:])
