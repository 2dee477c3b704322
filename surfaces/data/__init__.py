"""Losses that are a mean over samples, and the files that hold the samples."""
