"""The whole state of a race: its model, its sources and its defaults."""
