"""The one spelling of a variable or parameter, and how it is typeset."""

import re

from descent_lab.surfaces.formula.characters import plain

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν",
    "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "upsilon": "υ", "phi": "φ",
    "chi": "χ", "psi": "ψ", "omega": "ω",
}  # fmt: skip
CAPITALS = {
    "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Phi": "Φ", "Psi": "Ψ",
    "Omega": "Ω",
}  # fmt: skip
COMMANDS = GREEK | CAPITALS | {f"var{name}": letter for name, letter in GREEK.items()}
CONSTANTS = ("e", "π")
LONGEST = 30
_LATEX = {letter: f"\\{name} " for name, letter in (GREEK | CAPITALS).items()}
_EITHER_CASE = {"X": "x", "Y": "y"}
_STYLE = re.compile(r"\\(?:math[a-z]{2,3}|text[a-z]{0,2}|boldsymbol|bm|vec|rm)(?![a-z])|[{}\s]")
_NAME = re.compile(r"(\\?[^\W\d_]++)(?:_?(\d+)|[\[(](\d+)[\])]|_(\\?\w+)|(\w*))")
_PARTS = re.compile(r"([^\W\d_]*)_?(.*)")


def letter_of(word: str) -> str:
    """θ for theta, Theta or \\theta. Any other word is itself."""
    if word.startswith("\\"):
        return COMMANDS.get(word[1:], word[1:])
    return GREEK.get(word.lower(), word)


def unstyled(text: str) -> str:
    return _STYLE.sub("", text)


def indexed(base: str, index: str) -> str:
    """x1 for a number, and x_max for a word."""
    return base + index if index.isdigit() else f"{base}_{letter_of(index)}"


def parts(name: str) -> tuple[str, str]:
    """The base, and the index if there is one."""
    base, index = _PARTS.findall(name)[0]
    return base, index


def either_case(name: str) -> str:
    return _EITHER_CASE.get(name, name)


def canonical(spelling: str) -> str | None:
    """x1 for x_1, x_{1}, x₁ or x[1]. None for what is no name."""
    match = _NAME.fullmatch(unstyled(plain(spelling[: 4 * LONGEST]).text))
    if not match:
        return None
    base, index = letter_of(match[1]), match[2] or match[3] or match[4]
    name = indexed(base, index) if index else either_case(base + match[5])
    return name if len(name) <= LONGEST else None


def latex_of(name: str) -> str:
    base, index = parts(name)
    if len(base) > 1 and not index.isdigit():
        return _word_latex(name)
    return _word_latex(base) + (f"_{{{_word_latex(index)}}}" if index else "")


def _word_latex(word: str) -> str:
    if len(word) == 1 or word.isdigit():
        return _LATEX.get(word, word)
    return rf"\text{{{word.replace('_', ' ')}}}"
