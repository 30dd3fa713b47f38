"""Mending the links in raw DokuWiki markup. They name ids, so even one to an unmoved page may have to change."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.links import relative_target
from regelwerk.book.page import Page
from regelwerk.book.wiki_links import id_in_book, is_live, page_of, possible_wiki_links
from regelwerk.document import ids


def wiki_link_edits(book: Book, here: Page, text: Page, retarget: Callable[[str], str]) -> Iterator[Edit]:
    """`retarget` takes and gives a Markdown link's target. `text` is `here` itself, or a text that belongs on it."""

    def followed(name: str, section: str = "") -> tuple[str, str]:
        target = f"/{relative_target('index.md', name)}" + (f"#{section}" if section else "")
        path, _, new_section = retarget(target).partition("#")
        return unquote(path[1:]), new_section

    for link in possible_wiki_links(text):
        if (inside := id_in_book(book, here.name, link)) is None:
            continue
        section, target = link.section, link.target
        if page := page_of(book, here, link):
            name, section = followed(page.name, section)
            inside = ids.page_id(name, here.naming)
        if target and id_in_book(book, followed(here.name)[0], link) != inside:
            target = _absolute(book, inside)
        if (target, section) != (link.target, link.section) and is_live(text, link):
            origin = text.source.origin(link.span)
            yield from [Edit(*origin, f"{target}#{section}" if section else target)] if origin else ()


def _absolute(book: Book, inside: str) -> str:
    namespace = book.settings.wiki.namespace
    return f"{namespace}:{inside}" if namespace or ":" not in inside else inside
