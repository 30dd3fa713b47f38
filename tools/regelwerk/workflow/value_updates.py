"""Rewriting expected values and claims to what the rules give."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.files.changes import commit, edited, locked
from regelwerk.checks.report import all_outcomes
from regelwerk.play.comparison import Comparison


def update_examples(book: Book) -> list[Comparison]:
    """Gives what it rewrote, in the order of the files."""
    wrong = {one.location: one for outcome in all_outcomes(book) for one in outcome.comparisons if one.mend}
    if wrong:
        with locked(book.folder):
            commit(book.folder, edited(book.folder, (one.mend for one in wrong.values() if one.mend)))
    return [wrong[location] for location in sorted(wrong)]
