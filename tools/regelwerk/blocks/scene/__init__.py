"""The kinds of executable blocks."""
