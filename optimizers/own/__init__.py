"""An optimizer from a Python user's own function."""
