"""The book's abbreviations, from the tables of its glossary pages."""

from __future__ import annotations

from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.left_out import in_hidden_box
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text

_NAMES = ("glossar.md", "glossary.md")


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    meaning: str
    page: Page


def terms_for(book: Book, page_name: str) -> dict[str, Term]:
    """The book's glossary, and over it that of the page's game. A row gives a term, then its meaning."""
    game = book.game_of(page_name)
    names = [
        *((book.settings.glossary,) if book.settings.glossary else _NAMES),
        *(f"{game}/{name}" for name in _NAMES if game),
    ]
    return {term.word: term for name in names if name in book.pages for term in book.pages[name].derived(_terms)}


def abbreviations_for(book: Book, page_name: str) -> frozenset[str]:
    return frozenset(word for word in terms_for(book, page_name) if word.isupper())


def _terms(page: Page) -> list[Term]:
    rows = (
        [plain_text(cell.children) for cell in row.children]
        for table in find(page.document, tree.Table)
        if not in_hidden_box(page, table.span)
        for row in table.children[1:]
    )
    return [
        Term(cells[0], ": ".join(filter(None, cells[1:])), page)
        for cells in rows
        if cells and cells[0] and any(cells[1:])
    ]
