"""Proposals: their files, their patches, and the book with some of them applied."""
