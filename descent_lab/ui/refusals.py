"""Words each refusal by the label of the field at fault, and hands it to the edited field."""

from typing import Any

from descent_lab.scenario.model import Scenario
from descent_lab.ui.paths import path_of
from descent_lab.ui.workspace import Refusal, State

Section = dict[str, Any]


def mark_refused(sections: list[Section], state: State) -> None:
    for section in sections:
        for field in (*section["fields"], *section.get("more", ())):
            refusal = state.refusals.get(field["path"])
            if refusal and refusal.field != "file":  # The file's preview shows that.
                field["refusal"] = {
                    "text": refusal.text,
                    "message": message_of(refusal, sections, state.scenario),
                    "offers": refusal.offers,
                }


def message_of(refusal: Refusal, sections: list[Section], scenario: Scenario) -> str:
    names = {
        field["path"]: f"{section['title']}, {field['label']}"
        if "run" in section
        else field.get("name", field["label"])
        for section in sections
        for field in (*section["fields"], *section.get("more", ()))
    }
    path = path_of(scenario, refusal.field)
    # The model's `rates` is typed into the one slider, and an item of a list into the list's box.
    name = names.get("rate" if path == "rates" else path) or names.get(
        path.rpartition("/")[0] if path[-1:].isdigit() else ""
    )
    name = name or path.rpartition("/")[2].replace("_", " ")
    return f"{name[:1].upper()}{name[1:]}: {refusal.problem}"
