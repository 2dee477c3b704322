"""Turns a recorded step into machine code."""
