"""Results in, Plotly figures out. Figures are plain dicts: validating them takes longer than a race."""
