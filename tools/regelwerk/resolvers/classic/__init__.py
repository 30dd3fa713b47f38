"""Four games in Python, for the books that name them with `resolver:`. They get no new features."""
