"""Words each refusal by the label of the field at fault, and hands it to the edited field."""

from collections.abc import Iterator
from typing import Any

from descent_lab.scenario.model import Scenario
from descent_lab.surfaces.errors import listing
from descent_lab.ui.fields import Field
from descent_lab.ui.paths import path_of
from descent_lab.ui.workspace import Refusal, State

Section = dict[str, Any]


def _fields(sections: list[Section]) -> Iterator[tuple[Section, Field]]:
    for section in sections:
        for field in (*section["fields"], *section.get("more", ())):
            yield section, field


def mark_refused(sections: list[Section], state: State) -> None:
    for _, field in _fields(sections):
        refusal = state.refusals.get(field["path"])
        if refusal and refusal.field != "file":  # The file's preview shows that.
            message = _message(refusal, sections, state.scenario)
            field["refusal"] = {"text": refusal.text, "message": message, "offers": refusal.offers}


def latest_refusal(sections: list[Section], state: State, edited: str) -> str | None:
    """One whose field is not in the form cannot be mended, so it is told only at first."""
    paths = {field["path"] for _, field in _fields(sections)}
    for path, refusal in reversed(list(state.refusals.items())):
        if path in paths or path == edited or path.startswith("upload"):
            return _message(refusal, sections, state.scenario) + listing(refusal.offers)
    return None


def _message(refusal: Refusal, sections: list[Section], scenario: Scenario) -> str:
    names = {
        field["path"]: (f"{section['title']}, " if "run" in section else "")
        + str(field.get("name", field["label"]))
        for section, field in _fields(sections)
    }
    path = path_of(scenario, refusal.field)
    holder, _, key = path.rpartition("/")
    # The items of a list share one box.
    name = names.get(path) or (key.isdigit() and names.get(holder)) or key.replace("_", " ")
    return f"{name[:1].upper()}{name[1:]}: {refusal.problem}"
