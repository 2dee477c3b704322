"""Carries parts to the page's own widgets, and their edits back, through `streamlit.js`."""

import secrets
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import streamlit as st

from descent_lab.player import assets
from descent_lab.player.packing import pack
from descent_lab.player.parts import Part
from descent_lab.ui.visit import current_visit

MOST_EDITS = 100


@cache
def _component() -> Any:
    # The address is relative to the page, so it holds under any sub-path. Asking for all the
    # modules at once spares a round trip for each level of imports.
    offline = ("offline.js", "base/inflate.js")
    modules = [name for name in assets.files() if name.endswith(".js") and name not in offline]
    loader = f"""
        const at = (name) => new URL(`lab/{assets.version()}/${{name}}`, location.href).href;
        window.descentLab ??= (() => {{
          for (const name of {modules})
            document.head.append(Object.assign(document.createElement("link"),
              {{ rel: "modulepreload", href: at(name) }}));
          return import(at("streamlit.js"));
        }})();
        export default async (component) => (await window.descentLab).mount(component);
    """
    return st.components.v2.component("descent_lab", js=loader, isolate_styles=False)


def _receive(widget: str) -> None:
    visit, message = current_visit(), st.session_state[widget].get("sent")
    if not isinstance(message, dict) or message.get("id") == visit.answered.get(widget):
        return
    visit.answered[widget] = str(message.get("id"))
    for edit in message.get("edits", [])[:MOST_EDITS]:
        if edit.get("action") == "resend":
            visit.sent.pop(widget, None)
        else:
            visit.inbox.append(edit)


def show(
    widget: str,
    content: Any,
    parts: Mapping[str, Part] | None = None,
    place: dict[str, Any] | None = None,
) -> None:
    """Parts that were in this widget's last message are only named. It asks if it lacks one."""
    visit, parts = current_visit(), parts or {}
    known = visit.sent.get(widget, set())
    message = {
        "widget": widget,
        "session": visit.session,
        # Streamlit would not pass on a message that equals the last.
        "nonce": secrets.token_hex(4),
        "answers": visit.answered.get(widget),
        "content": content,
        "needs": list(parts),
        "parts": {key: part.content for key, part in parts.items() if key not in known},
        "place": place,
    }
    _component()(key=widget, data=pack(message), on_sent_change=partial(_receive, widget))
    visit.sent[widget] = set(parts)
