"""The published pages as chapters and sections, in the order of the site's navigation."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.publication import published_pages
from regelwerk.document.data import Data
from regelwerk.presentation.contents import ReadingOrder


@dataclass(frozen=True)
class Part:
    title: str
    page: Page | None
    """None for a folder without a start page."""
    parts: tuple[Part, ...] = ()


def chapters_of(book: Book, nav: Data | None, titles: Mapping[str, str]) -> tuple[Part, ...]:
    """Pages that `nav` does not list follow those that it does. `titles` are by the pages' names."""
    unlisted = {page.name: page for page in published_pages(book)}
    chapters = tuple(_listed(nav, unlisted, titles)) if nav else ()
    places = _places(unlisted)
    order = ReadingOrder(book, places, {place: titles[name] for name, place in places.items()})
    chapters += tuple(_part(order, entry) for entry in order.ordered(""))
    while len(chapters) == 1 and chapters[0].parts:  # all lies in one folder
        chapters = (*([replace(chapters[0], parts=())] if chapters[0].page else ()), *chapters[0].parts)
    return chapters


def in_order(parts: Iterable[Part], depth: int = 0) -> Iterator[tuple[Part, int]]:
    for part in parts:
        yield part, depth
        yield from in_order(part.parts, depth + 1)


def _listed(entry: Data, unlisted: dict[str, Page], titles: Mapping[str, str], title: str = "") -> Iterator[Part]:
    if isinstance(entry.value, dict):
        for key, one in entry.value.items():
            yield from _listed(one, unlisted, titles, key)
    elif isinstance(entry.value, tuple):
        parts = [part for one in entry.value for part in _listed(one, unlisted, titles)]
        if not title or not parts:
            yield from parts
        elif (first := parts[0].page) and not parts[0].parts and _stem(first.name) in ("index", "README"):
            yield Part(title, first, tuple(parts[1:]))
        else:
            yield Part(title, None, tuple(parts))
    elif page := unlisted.pop(unicodedata.normalize("NFC", posixpath.normpath(str(entry.value))), None):
        yield Part(title or titles[page.name], page)


def _places(names: Iterable[str]) -> dict[str, str]:
    """A folder without `index.md` starts with its README, or with the page of its name beside it."""
    places = {name: name for name in names}
    taken, folders = set(places), {posixpath.dirname(name) for name in places}
    for name in sorted(places, key=lambda name: ({"index": 0, "README": 1}.get(_stem(name), 2), name)):
        is_inside = _stem(name) in ("index", "README")
        folder = posixpath.dirname(name) if is_inside else name.rpartition(".")[0]
        if folder in folders and (start := posixpath.join(folder, "index.md")) not in taken:
            taken.add(start)
            places[name] = start
    return places


def _part(order: ReadingOrder, entry: str) -> Part:
    if entry in order.names:
        return Part(order.title(entry), order.book.pages[order.names[entry]])
    start = f"{entry}/index.md"
    parts = tuple(_part(order, one) for one in order.ordered(entry) if one != start)
    return Part(order.title(entry), order.book.pages.get(order.names.get(start, "")), parts)


def _stem(name: str) -> str:
    return posixpath.basename(name).rpartition(".")[0]
