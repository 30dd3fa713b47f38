"""What all pages of one site share while they are written."""

from __future__ import annotations

from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.messages import translated
from regelwerk.site.addresses import Addresses
from regelwerk.site.extensions import OwnSyntax


@dataclass(frozen=True)
class Stage:
    book: Book
    addresses: Addresses
    own_syntax: OwnSyntax | None = None

    @property
    def language(self) -> str:
        return self.book.settings.language

    def say(self, message: str) -> str:
        """In the book's language, whatever the terminal speaks."""
        return translated(message, self.language)
