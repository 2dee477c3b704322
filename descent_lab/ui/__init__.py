"""The Streamlit pages. No mathematics happens here."""
