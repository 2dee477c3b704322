"""Pages, tables, pictures and clips to take away."""
