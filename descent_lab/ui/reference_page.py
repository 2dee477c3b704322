"""A card for each optimizer and surface."""

from functools import cache

import streamlit as st

from descent_lab.export.reference import optimizer_card, surface_card
from descent_lab.optimizers import OPTIMIZERS
from descent_lab.surfaces.builtin import BUILTINS

SURFACES = "Surfaces"


@cache
def _cards(group: str) -> list[str]:
    if group == SURFACES:
        return list(map(surface_card, BUILTINS.values()))
    return [
        optimizer_card(optimizer) for optimizer in OPTIMIZERS.values() if optimizer.family == group
    ]


def reference_page() -> None:
    st.title("Reference", anchor=False)
    groups = [*dict.fromkeys(str(optimizer.family) for optimizer in OPTIMIZERS.values()), SURFACES]
    group = st.pills(
        "Group",
        groups,
        default=groups[0],
        required=True,
        label_visibility="collapsed",
        key="group",
        bind="query-params",
    )
    with st.container(key="cards"):
        for card in _cards(group):
            st.container(border=True).markdown(card)
