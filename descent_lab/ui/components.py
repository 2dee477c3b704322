"""Small widgets of our own, each a script and a style sheet in `static/`."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def component(name: str) -> Any:
    js, css = (
        (Path(__file__).with_name("static") / f"{name}.{kind}").read_text(encoding="utf-8")
        for kind in ("js", "css")
    )
    return st.components.v2.component(f"descent_lab_{name}", js=js, css=css, isolate_styles=False)
