"""The Markdown inside blocks, whose links and claims count like those of the page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.left_out import in_hidden_box
from regelwerk.book.outline import Reference, outline_of
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find

if TYPE_CHECKING:
    from regelwerk.markdown.reader import Reading


def texts_of(page: Page, node: tree.Executable, language: str) -> list[tuple[Source, Reading]]:
    return page.derived(_read, language)[node.span]


def texts_in_blocks(page: Page, language: str) -> Iterator[tuple[Source, Reading]]:
    for texts in page.derived(_read, language).values() if page.outline.executable else ():
        yield from texts


def references_of(book: Book, page: Page) -> Iterator[tuple[Source, Reference]]:
    """The page's links and images, those inside its blocks included."""
    for reference in page.outline.references:
        yield page.source, reference
    for span, texts in page.derived(_read, book.settings.language).items() if page.outline.executable else ():
        for source, reading in () if in_hidden_box(page, span) else texts:
            for reference in outline_of(reading.document, source, page.naming).references:
                yield source, reference


def _read(page: Page, language: str) -> dict[Span, list[tuple[Source, Reading]]]:
    from regelwerk.markdown.reader import read_inline_markdown

    return {
        node.span: [(text, read_inline_markdown(text)) for text in kind_of(node.kind).texts(node, page, language)]
        for node in find(page.document, tree.Executable)
    }
