"""Carrying the edits of a wiki text into Markdown. It neither calls a wiki nor writes a file."""
