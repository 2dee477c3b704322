"""The browser player, and the data that Python prepares for it."""
