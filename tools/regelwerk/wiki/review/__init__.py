"""Proposals as co-authors see them in the wiki."""
