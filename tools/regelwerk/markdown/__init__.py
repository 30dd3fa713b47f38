"""Markdown to the tree and back."""
