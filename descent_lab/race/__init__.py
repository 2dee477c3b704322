"""A finished race, its runs and its standings."""
