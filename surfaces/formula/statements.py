"""Finds the formula among what is pasted with it: `f(u, v) =`, `def`, `@(x)`, dollars, comments."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from descent_lab.surfaces.formula.functions import SPELLINGS
from descent_lab.surfaces.formula.names import canonical
from descent_lab.surfaces.formula.refusal import Refusal

_DECORATION = re.compile(
    r"""
      \\\\ \s*+ &? | &(?=\s*+=) | (?<==) \s*+ (?:\{\})? & | \{\}
    | \\(?:begin|end|label|tag)\{[^{}]{1,30}\}
    | \\(?:(?:display|text)style|q?quad|nonumber|limits|rm)(?![a-z]) | \\(?:left|right)\.
    | \\[\s,;:!()\]] | \\\[(?![A-Za-z]{2,20}\]) | `
    | (?<![A-Z])\$ | \$(?!\d)
    | ^[ \t]*+(?:import|from)\ .* | (?:^[ \t]*+[#%]|\#{1,9}\ |(?<=;)[ \t]*+%).* | "{3}[^"]*+"{3}
    | \.{3}(?=[ \t]*+\n) | \bend(?:function)?(?=\s*+\Z)
    """,
    re.VERBOSE | re.MULTILINE,
)
_FULL_STOP = re.compile(r"[.,;](?=[\s}]*+\Z)")
_TITLE = r"(?P<title>(?:\\[a-z]++\s*+\{\\?\w++\}|\\?[^\W\d]\w*+)(?:_\{\w++\})?)"
_LIST = r"(?P<list>[^()]{1,200}+)"
_ARGUMENTS = rf"(?:\\left)?\({_LIST}\)"
_IS = r"\s*+(?::?=(?![=>])|<-)"
_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        r"(?i:minimi[sz]e|plot|let|const)\s++(?=[\w(\\]|-\S)",
        r"\\?min(?:\s*+_(?:\{[^{}]*+\}|\w)|\s++(?=[\w]))",
        r"return\b(?!\s*+:?=)",
        rf"def\s++\w++\s*+{_ARGUMENTS}\s*+(?:->[^:]*+)?:",
        r"lambda\s++(?P<list>[^:]{1,200}+):",
        rf"(?:@|function\b\s*+(?:\w++\s*+=\s*+)?\w*+)\s*+{_ARGUMENTS}",
        rf"{_ARGUMENTS}\s*+(?:[-=]>|[↦→]|\\mapsto)",
        r"(?P<list>\w++)\s*+(?:[-=]>|↦|\\mapsto)",
        r"[(\[]?(?P<list>\w++\s*+,\s*+\w++)[)\]]?\s*+=\s*+"
        r"(?P<vector>\w++)(?:\[0\]\s*+,\s*+(?P=vector)\[1\])?(?=[ \t\r]*+[;\n])",
        rf"{_TITLE}\s*+{_ARGUMENTS}{_IS}",
        rf"{_TITLE}\s*+(?:\\left)?\[(?P<list>[^\[\]]{{1,200}}+)\]{_IS}",
        rf"(?P<target>{_TITLE}){_IS}",
    )
]
_MAY_HAVE_HEADING = re.compile(r"[=:@>↦→<]|min|plot|return|function|mapsto", re.IGNORECASE)
_GAP = re.compile(r"[\s;{]*+")
_ARGUMENT = re.compile(r"(?P<name>[^,;:=]++)(?::[^,;=]*+)?(?:=(?P<default>[^,;]++))?")
_PATTERN_MARK = re.compile(r"_(?:\??[A-Z][a-z]\w*+)?\s*+\Z|\\right\s*+\Z")
_ENTRY = re.compile(r"\s*+(\w++)[\[(](\d)[\])]\s*+")
_BREAK = re.compile(r"[(\[)\];\n]")
_IDENTIFIER = re.compile(r"[^\W\d]\w*+")


class Statement(NamedTuple):
    name: str | None
    start: int
    end: int


@dataclass
class Script:
    text: str
    """As long as the text given, with its decoration blanked."""
    declared: tuple[str, ...] = ()
    declared_at: tuple[int, int] | None = None
    defaults: list[Statement] = field(default_factory=list)
    steps: list[Statement] = field(default_factory=list)
    """Named values on lines of their own, before the formula."""
    formula: Statement = field(init=False)
    is_spreadsheet: bool = False

    @property
    def statements(self) -> list[Statement]:
        return [*self.defaults, *self.steps, self.formula]


def read_script(text: str) -> Script:
    for unwanted in (_DECORATION, _FULL_STOP):
        text = unwanted.sub(lambda match: " " * len(match[0]), text)
    script, position, end, target = Script(text), 0, len(text.rstrip()), None
    if text.lstrip().startswith("="):
        script.is_spreadsheet, position = True, text.index("=") + 1
    has_heading = bool(_MAY_HAVE_HEADING.search(text))
    while has_heading and (heading := _heading(text, position, end)):
        for _ in range(text.count("{", position, heading.start())):
            if text[end - 1] != "}":
                raise Refusal("this bracket is never closed.", text.index("{", position))
            end = len(text[: end - 1].rstrip())
        position, found = heading.end(), heading.groupdict()
        target = found.get("target")
        if found.get("list"):
            _declare(script, *heading.span("list"))
        elif target and (stop := _end_of_step(text, target, position, end)):
            script.steps.append(Statement(canonical(target), position, stop))
            position, target = stop + 1, None
    script.formula = Statement(target and canonical(target), position, max(position, end))
    _declare_unpacked(script)
    return script


def _declare_unpacked(script: Script) -> None:
    """After x = p[0] and y = p[1], the variables are x and y."""
    entries = {
        (match[1], match[2]): step
        for step in script.steps
        if (match := _ENTRY.fullmatch(script.text, step.start, step.end))
    }
    if len(entries) != 2 or len(vectors := {vector for vector, _ in entries}) != 1:
        return
    steps = [step for step in script.steps if step not in entries.values()]
    rest = " ".join(script.text[first:last] for _, first, last in (*steps, script.formula))
    if vectors.isdisjoint(_IDENTIFIER.findall(rest)):
        script.declared = tuple(entries[key].name or "" for key in sorted(entries))
        script.steps = steps


def _heading(text: str, position: int, end: int) -> re.Match[str] | None:
    gap = _GAP.match(text, position, end)
    for pattern in _HEADINGS:
        if match := pattern.match(text, gap.end() if gap else position, end):
            found = match.groupdict()
            names = [_name_of(item) for item in _ARGUMENT.finditer(found.get("list", ""))]
            is_equation = found.get("title") in SPELLINGS and len(names) == 1
            return match if all(names) and not is_equation else None
    return None


def _name_of(argument: re.Match[str]) -> str | None:
    return canonical(_PATTERN_MARK.sub("", argument["name"]).strip(" []"))


def _declare(script: Script, start: int, end: int) -> None:
    names: list[str] = []
    # f(w, b; x) lists its parameters after the semicolon.
    variables, semicolon, _ = script.text[start:end].partition(";")
    stop = start + len(variables) if semicolon and "," in variables else end
    for argument in _ARGUMENT.finditer(script.text, start, stop):
        name = _name_of(argument) or ""
        if name in names:
            raise Refusal(f"{name} is named twice.", argument.end("name") - 1)
        if argument["default"]:
            script.defaults.append(Statement(name, *argument.span("default")))
        else:
            names.append(name)
    script.declared, script.declared_at = tuple(names), (start, stop)


def _end_of_step(text: str, name: str, start: int, end: int) -> int | None:
    """Where the statement that gives `name` its value ends, if another follows it."""
    if _heading(text, start, end):
        return None
    is_used = re.compile(rf"(?<![^\W\d]){re.escape(name)}(?!\w)").search
    depth, line_start = 0, start
    for mark in _BREAK.finditer(text, start, end):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth or mark[0] not in ";\n":
            continue
        line, line_start = text[line_start : mark.start()].rstrip(), mark.end()
        if mark[0] == ";":
            return mark.start()
        if line and line[-1] not in "+-*/^":
            rest = text[mark.end() : end].lstrip()
            goes_on = rest[:1] in "+*/^" or rest[:2] == "- "
            if (not goes_on and is_used(rest)) or _heading(rest, 0, len(rest)):
                return mark.start()
    return None
