"""The public Python API."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from regelwerk.book import book as model
from regelwerk.book.files.loader import load_book
from regelwerk.book.scope import scope_for
from regelwerk.checks.report import Report, check_book
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, suggestion
from regelwerk.document.source import Location, Source
from regelwerk.messages import _
from regelwerk.proposals.overlay import with_proposals

__all__ = ["Book", "BookError", "Diagnostic", "Report", "load"]


def load(folder: str | os.PathLike[str] = ".") -> Book:
    """Read the book in this folder. Raises BookError if there is none, or if its settings are broken."""
    return Book(load_book(Path(folder)))


class Book:
    """A rulebook as it was when `load` read it."""

    def __init__(self, book: model.Book) -> None:
        self._book = book

    @property
    def pages(self) -> tuple[str, ...]:
        """The pages' paths inside the rules folder."""
        return tuple(self._book.pages)

    def text(self, page: str) -> str:
        """A page's Markdown, with this book's proposals applied."""
        return self._book.pages[self._known(page)].source.text

    def with_proposals(self, ids: Iterable[int | str] | str) -> Book:
        """Another book, with these proposals (or `"all"`) and what they require applied in memory."""
        wanted = ids.replace(",", " ").split() if isinstance(ids, str) else map(str, ids)
        return Book(with_proposals(self._book, wanted))

    def check(self) -> Report:
        return check_book(self._book)

    def evaluate(self, formula: str, page: str | None = None) -> object:
        """A number comes as a Fraction. `page` chooses the game whose names the formula sees."""
        return scope_for(self._book, page and self._known(page)).evaluate(Source("<formula>", formula))

    def _known(self, page: str) -> str:
        if page not in self._book.pages:
            message = _("There is no page `{name}`.", name=page)
            raise refusal("page-missing", Location(page), message, suggestion(page, self.pages))
        return page
