"""The Markdown inside action cards, whose links and claims count like those of the page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find

if TYPE_CHECKING:
    from regelwerk.markdown.reader import Reading


def card_texts(page: Page, node: tree.Executable, language: str) -> list[tuple[Source, Reading]]:
    """Nothing for a broken card: that is reported with the page's definitions."""
    return page.derived(_read_cards, language)[node.span]


def all_card_texts(page: Page, language: str) -> Iterator[tuple[Source, Reading]]:
    for texts in page.derived(_read_cards, language).values() if page.outline.executable else ():
        yield from texts


def _read_cards(page: Page, language: str) -> dict[Span, list[tuple[Source, Reading]]]:
    cards = (node for node in find(page.document, tree.Executable) if node.kind == "action")
    return {card.span: _read_card(page, card, language) for card in cards}


def _read_card(page: Page, card: tree.Executable, language: str) -> list[tuple[Source, Reading]]:
    from regelwerk.book.actions import action_on
    from regelwerk.markdown.reader import read_inline_markdown

    try:
        sources = [cell.excerpt() for row in action_on(page, card, language).rows for cell in row.cells]
    except BookError:
        return []
    return [(source, read_inline_markdown(source)) for source in sources]
