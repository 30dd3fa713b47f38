"""A piece of wiki text to the Markdown that says the same on one page of the book."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.links import External, resolve
from regelwerk.book.page import PAGE_ENDINGS
from regelwerk.book.typed_names import name_in_rules, page_named
from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import rewrite
from regelwerk.markdown.writer import write_markdown
from regelwerk.wiki.page_import import Imported, import_page

_FRONT_PAGE = "index.md"


def import_text(book: Book, source: Source, typed_page: str | None) -> Imported:
    """The page may be one that a patch is yet to create. Without one, or for a proposal, links start with `/`."""
    name = name_in_rules(book, typed_page or "")
    if name and not name.startswith(book.settings.proposals + "/"):
        return import_page(book, name if name.lower().endswith(PAGE_ENDINGS) else page_named(book, name).name, source)
    imported, front = import_page(book, _FRONT_PAGE, source), book.blank_page(_FRONT_PAGE)

    def from_root(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image) or node.target.startswith("#"):
            return None
        is_external = isinstance(resolve(book, front, node.target), External)
        return None if is_external else [replace(node, target=f"/{node.target}")]

    document = rewrite(imported.document, from_root)
    return replace(imported, document=document, markdown=write_markdown(document))
