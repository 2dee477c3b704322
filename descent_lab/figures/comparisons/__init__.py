"""A module for each comparison, with two functions of its result.

`panels` gives its figures as plain data, each with a `title`, and `wide` if it needs the full
width. `race_at` gives the race behind a point or cell of one of them, if it stands for one.
"""
