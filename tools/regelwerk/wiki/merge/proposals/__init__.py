"""Carrying what co-authors do with proposals in the wiki into the proposals' files."""
