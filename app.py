"""For `streamlit run app.py`, which looks for the call to `st.App` in this very file."""

import streamlit as st

from descent_lab.ui.server import app_arguments

app = st.App(**app_arguments())
