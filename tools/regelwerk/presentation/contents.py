"""The titles of pages, and the order in which they are read: as each folder's start page links them."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError
from regelwerk.document.ids import clean_id
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.markdown.front_matter import find_front_matter


def title_of(page: Page) -> str:
    """That of its front matter comes first."""
    if (span := find_front_matter(page.source.text)[0]) is not None:  # without parsing the page
        with suppress(BookError):
            title = read_yaml(page.source.excerpt(*span)).entries().get("title")
            if title and isinstance(title.value, str) and title.value and not title.is_empty:
                return title.value
    return page.title


class ReadingOrder:
    """`places` gives each page's name in the output, where a start page is `index.md`. An entry is one, or a folder."""

    def __init__(self, book: Book, places: Mapping[str, str], titles: Mapping[str, str]) -> None:
        self.book, self._places, self.titles = book, places, titles
        self.names = {place: name for name, place in places.items()}
        self.entries: dict[str, set[str]] = defaultdict(set)
        for entry in {entry for name in self.names for entry in _upwards(name) if entry}:
            self.entries[posixpath.dirname(entry)].add(entry)
        self._linked = {folder: self._linked_from(folder) for folder in {"", *self.entries}}

    def ordered(self, folder: str) -> list[str]:
        """The folder's own start page has the first say, then those above it."""
        start, entries = posixpath.join(folder, "index.md"), self.entries[folder]
        linked = [entry for above in _upwards(folder) for entry in self._linked[above].get(folder, ())]
        ordered = dict.fromkeys([start, *linked, *sorted(entries, key=_natural)])
        return [entry for entry in ordered if entry in entries]

    def _linked_from(self, folder: str) -> dict[str, list[str]]:
        """By folder, the entries to which this folder's start page leads."""
        book, linked = self.book, defaultdict(list)
        page = book.pages.get(self.names.get(posixpath.join(folder, "index.md"), ""))
        for target in [resolve(book, page, one.target) for one in page.outline.references] if page else ():
            if isinstance(target, ToPage | MissingAnchor) and not target.is_proposal:
                for entry in _upwards(self._places.get(target.page.name, "")):
                    linked[posixpath.dirname(entry)].append(entry)
        return linked

    def title(self, entry: str) -> str:
        if title := self.titles.get(entry) or self.titles.get(f"{entry}/index.md"):
            return title
        above, name = posixpath.split(entry)
        start = self.book.pages.get(self.names.get(posixpath.join(above, "index.md"), ""))
        for section in start.outline.sections if start else ():  # „Kampf & Bewegung“ spells out kampf_bewegung
            if section.anchor == clean_id(name):
                return section.title
        return " ".join(word[:1].upper() + word[1:] for word in re.split("[_-]+", name)).strip() or name

    def first(self, entry: str) -> str:
        return entry if entry in self.names else self.first(self.ordered(entry)[0])


def _upwards(path: str) -> list[str]:
    """`a/b` gives `a/b`, `a` and the top."""
    return [path, *_upwards(posixpath.dirname(path))] if path else [""]


def _natural(name: str) -> list[tuple[int, str]]:
    """`2-kampf` comes before `10-magie`, and `Ä` beside `A`."""
    words = re.split("([0-9]{1,9})", clean_id(posixpath.basename(name).removesuffix(".md")))
    return [*((int(word), "") if at % 2 else (-1, word) for at, word in enumerate(words)), (-2, name)]
