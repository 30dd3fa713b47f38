"""The blocks of one page as DokuWiki markup."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.links import resolve
from regelwerk.book.page import Page
from regelwerk.checks.publication import (
    excluded_link,
    is_kept_back,
)
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Source
from regelwerk.document.walk import rewrite
from regelwerk.dokuwiki.writer import Writer
from regelwerk.markdown.html import lift_all
from regelwerk.presentation.plain_pages import plain_blocks
from regelwerk.presentation.words import admonition_title
from regelwerk.wiki.addresses import ToWiki


class Written(NamedTuple):
    blocks: list[tuple[tree.Block, str]]
    """Each block as the wiki gets it, with its markup. It has the span of the Markdown that it came from."""
    warnings: list[Diagnostic]

    @property
    def text(self) -> str:
        """Without a final line end."""
        return "\n\n".join(markup for _, markup in self.blocks)


def export_page(book: Book, page: Page) -> Written:
    return export_blocks(book, page, page.document.children)


def export_blocks(book: Book, page: Page, blocks: Iterable[tree.Block], *, absolute: bool = False) -> Written:
    """Any blocks, as if they stood on `page`.

    Footnotes must be among them. With `absolute`, links work from every page of the wiki.
    """
    return write_blocks(ToWiki(book, page, absolute), plain_blocks(book, page, blocks), page.source)


def write_blocks(address: ToWiki, blocks: tuple[tree.Block, ...], source: Source, *, html: bool = True) -> Written:
    """Blocks that hold nothing executable."""
    document, settings = tree.Document(blocks), address.book.settings
    document, warnings = lift_all(document, source) if html else (document, ())
    found = [*warnings]
    if settings.exclusions:
        document = _without_excluded_links(address, document, source, found)
    title_of = partial(admonition_title, language=settings.language)
    writer = Writer(source, document, address, title_of, settings.wiki.naming, found, settings.wiki.version)
    written = [(block, markup) for block in document.children if (markup := writer.block(block))]
    return Written(written, writer.warnings)


def _without_excluded_links(
    address: ToWiki, document: tree.Document, source: Source, found: list[Diagnostic]
) -> tree.Document:
    """Even a page's name or the anchor of one of its headings may give something away."""

    def unlinked(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image) or node.addressing != "url":
            return None
        if not is_kept_back(address.book, resolve(address.book, address.page, node.target)):
            return None
        if address.book.whole is None:  # `check` has told of the whole book's exclusions
            found.append(excluded_link(source.locate(node.target_span)))
        return node.children if isinstance(node, tree.Link) else [tree.Text(node.alt)]

    return document if address.book.settings.excludes(address.page.path) else rewrite(document, unlinked)
