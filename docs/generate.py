"""Writes the reference pages from the declarations: `make docs`."""

from pathlib import Path

from descent_lab.export import reference

for name, text in reference.pages().items():
    Path(__file__).with_name(name).write_text(text, encoding="utf-8")
