"""Keeping a book and a live wiki in step: what differs, and what push and pull do about it."""
