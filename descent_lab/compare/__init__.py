"""Fair comparisons, as numbers: many runs of the same rules that drive the race."""
