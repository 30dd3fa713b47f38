"""Where a rule text goes, read from the words in which a person said it."""
