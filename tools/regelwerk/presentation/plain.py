"""A page without executable blocks and claims: what the wiki shows."""

from __future__ import annotations

from collections.abc import Iterable

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.walk import rewrite


def plain_document(book: Book, page: Page) -> tree.Document:
    """Each generated block has the span of the executable block that it stands for."""
    return tree.Document(plain_blocks(book, page, page.document.children), page.document.front_matter)


def plain_blocks(book: Book, page: Page, blocks: Iterable[tree.Block]) -> tuple[tree.Block, ...]:
    """The same for some of a page's blocks."""
    if not page.outline.executable:
        return tuple(blocks)
    from regelwerk.presentation.blocks import Presenter  # a book without examples never needs the evaluator

    presenter = Presenter(book, page)

    def plain(node: tree.Node) -> Iterable[tree.Node] | None:
        if isinstance(node, tree.Executable):
            return presenter.block(node)
        return presenter.claim(node) if isinstance(node, tree.Claim) else None

    return rewrite(tree.Document(tuple(blocks)), plain).children


def generated_media(book: Book, page: Page) -> dict[str, bytes]:
    """The pictures that `plain_document` refers to, by their names in the rules folder."""
    return {}
