"""Figures for print: all of lines and text, and readable in grey."""
