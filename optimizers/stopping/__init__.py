"""The one judge of how a run ended."""
