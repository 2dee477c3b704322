"""Typed formulas: text in, NumPy functions and LaTeX out, in time linear in the text."""
