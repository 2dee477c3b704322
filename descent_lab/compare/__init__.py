"""Fair comparisons: many runs of the same rules that drive the race."""
