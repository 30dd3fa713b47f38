"""A pull changes the whole book, and compares the wiki's text with what the wiki was shown of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.editions import Edition
from regelwerk.checks.editions import edition_of


@dataclass(frozen=True)
class View:
    edition: Edition | None = None

    def of(self, book: Book) -> Book:
        return book.derived(edition_of, self.edition) if self.edition else book

    def for_merging(self, book: Book, name: str) -> Book:
        """One in which that page has the text of its file. A house rule on it counts as a change in the book."""
        shown = self.of(book)
        if self.edition is None or _text(shown, name) == _text(book, name):
            return shown
        return book.derived(edition_of, replace(self.edition, house_rules=()))


def _text(book: Book, name: str) -> str | None:
    return book.pages[name].source.text if name in book.pages else None
