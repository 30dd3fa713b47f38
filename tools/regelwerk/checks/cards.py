"""The Markdown inside action cards, whose links and claims count like those of the page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.walk import find

if TYPE_CHECKING:
    from regelwerk.markdown.reader import Reading


def card_texts(page: Page, node: tree.Executable, language: str) -> Iterator[tuple[Source, Reading]]:
    """Nothing for a broken card: that is reported with the page's definitions."""
    from regelwerk.book.actions import action_on
    from regelwerk.markdown.reader import read_inline_markdown

    try:
        sources = [cell.excerpt() for row in action_on(page, node, language).rows for cell in row.cells]
    except BookError:
        return
    for source in sources:
        yield source, read_inline_markdown(source)


def all_card_texts(page: Page, language: str) -> Iterator[tuple[Source, Reading]]:
    for node in find(page.document, tree.Executable) if page.outline.executable else ():
        if node.kind == "action":
            yield from card_texts(page, node, language)
