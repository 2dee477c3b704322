"""Surfaces to descend: built-in ones, typed formulas, and losses from data."""
