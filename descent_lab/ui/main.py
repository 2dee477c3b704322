"""What every page has around it."""

from functools import cache
from pathlib import Path

import streamlit as st

from descent_lab.player import assets
from descent_lab.ui import pages
from descent_lab.ui.compare_page import compare_page
from descent_lab.ui.lessons_page import lessons_page
from descent_lab.ui.reference_page import reference_page
from descent_lab.ui.visit import current_visit


@cache
def _file(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text(encoding="utf-8")


def main() -> None:
    st.set_page_config("Descent Lab", _file("icon.svg"), "wide", 300)
    st.logo(_file("icon.svg"))
    st.html(f"<style>{_file('page.css')}</style>")
    watch = f'<script type="module" src="lab/{assets.version()}/server/connection.js"></script>'
    st.html(watch, unsafe_allow_javascript=True)
    others = [
        st.Page(page, title=title, url_path=title.lower())
        for page, title in (
            (lessons_page, "Lessons"),
            (compare_page, "Compare"),
            (reference_page, "Reference"),
        )
    ]
    page = st.navigation([pages.race(), *others], position="top")
    visit = current_visit()
    if page.title != "Compare" and visit.job and visit.job.pending:
        visit.job = None
    page.run()
