"""Talking to a live wiki. It knows pages and files by their ids, and nothing of a book."""
