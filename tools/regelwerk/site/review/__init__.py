"""The pages on which proposals are reviewed."""
