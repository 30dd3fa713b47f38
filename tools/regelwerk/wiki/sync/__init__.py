"""Keeping a book and a live wiki in step: the remote API, the synced state, and merging both sides' edits."""
