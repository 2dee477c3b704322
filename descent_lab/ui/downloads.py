"""Buttons for files that are made on the click, in a worker.

Streamlit's own button sweeps such a file away whenever any visitor's page has run twice.
"""

from collections.abc import Callable
from typing import Literal

from descent_lab.ui.components import component
from descent_lab.ui.visit import current_visit


def download(
    label: str,
    name: str,
    make: Callable[[], bytes],
    *,
    width: Literal["stretch", "content"] = "stretch",
    type: Literal["secondary", "tertiary"] = "secondary",
    disabled: bool = False,
    is_figure: bool = False,
) -> None:
    """For a figure, `make` gives Plotly's JSON, and the browser draws the SVG or PDF from it."""
    visit = current_visit()
    if disabled:
        visit.files.pop(name, None)
    else:
        visit.files[name] = make
    address = f"lab/file/{visit.session}/{name}"
    button = {"label": label, "name": name, "address": address, "type": type, "disabled": disabled}
    component("download")(
        key=f"download {name}", data=button | {"isFigure": is_figure}, width=width
    )
