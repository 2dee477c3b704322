"""Results in, Plotly figures out: as plain dicts, since validating takes longer than a race."""
