"""What the errata call a page, and where it comes in the book."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from regelwerk.book.book import Book
from regelwerk.book.config_file import with_inherited
from regelwerk.book.page import Page
from regelwerk.checks.publication import published_pages
from regelwerk.document.diagnostics import collecting
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.presentation.chapters import Part, chapters_of
from regelwerk.presentation.contents import title_of


class ChapterNames:
    """As in the printed book."""

    def __init__(self, book: Book) -> None:
        nav = None
        if name := book.settings.config_file:
            with collecting([]):  # `check` tells of a broken INHERIT
                nav = with_inherited(book.folder, name, read_yaml(book.folder.read(name)).entries()).get("nav")
        # Only a page that may have a title in its front matter is parsed.
        pages = published_pages(book)
        titles = {one.name: title_of(one) if "title" in one.source.text.lower() else one.title for one in pages}
        self._trails = dict(_trails(chapters_of(book, nav, titles), ()))
        self._ranks = {page: at for at, page in enumerate(self._trails)}

    def of(self, page: Page) -> str:
        """„Kampf › Parade“: its title, after those of its chapters."""
        return " › ".join(dict.fromkeys(self._trails[page]))

    def rank(self, page: Page | None) -> int:
        return self._ranks[page] if page else len(self._ranks)


def _trails(parts: Iterable[Part], above: tuple[str, ...]) -> Iterator[tuple[Page, tuple[str, ...]]]:
    for part in parts:
        if part.page:
            yield part.page, (*above, part.title)
        yield from _trails(part.parts, (*above, part.title))
