"""Keep a game's rulebook like code."""
