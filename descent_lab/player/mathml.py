"""LaTeX as MathML, which browsers draw with no script and no network."""

import re
from functools import lru_cache

from latex2mathml.converter import convert

_PART = re.compile(r"\\part(\d)")


def without_parts(latex: str) -> str:
    # An empty group keeps a part's leading minus a subtraction.
    return _PART.sub("", re.sub(r"(\\part\d\{)- ", r"\1{}- ", latex))


@lru_cache(maxsize=1024)
def mathml(latex: str) -> str:
    """Only for LaTeX written here or built from a parsed formula: never for a user's own text."""
    if not latex:
        return ""
    # Brackets stretch only with a mathematics font, so a matrix gets its own from CSS.
    latex = latex.replace("{pmatrix}", "{matrix}")
    markup = convert(_PART.sub(r"\\textcolor{part\1}", latex))
    markup = re.sub(r'mathcolor="(part\d)"', r'class="dl-\1"', markup)
    return markup.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
