"""What one page needs in order to lead to the race, or to say what went wrong."""

import html
from typing import Any, NoReturn

import streamlit as st

from descent_lab.player.live import Watching
from descent_lab.scenario.errors import ScenarioError
from descent_lab.scenario.model import Scenario
from descent_lab.ui.race_page import race_page
from descent_lab.ui.visit import current_visit


def race() -> Any:
    return st.Page(race_page, title="Race", default=True)


def open_in_race(scenario: Scenario) -> NoReturn:
    workspace = current_visit().race
    workspace.open(scenario)
    workspace.watching = Watching()
    st.switch_page(race())


def show_error(error: ScenarioError | None) -> None:
    """As plain text: a message quotes the user's input, which Markdown would interpret."""
    if error:
        st.html(f'<pre class="dl-page-error" role="alert">{html.escape(str(error))}</pre>')
