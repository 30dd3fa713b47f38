"""The navigation: the site's own, or else the order in which each folder's start page links its pages."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from html import unescape
from typing import Any

from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.document.ids import clean_id
from regelwerk.site.addresses import relative
from regelwerk.site.html.tags import heading, link, tag
from regelwerk.site.html.tiles import tile
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft, inert

Nav = list[Any]
"""As in mkdocs.yml: a staged name, `{title: name}`, or `{title: [entries]}`."""


class Contents:
    """The staged pages of the rules by folder, in reading order."""

    def __init__(self, stage: Stage, titles: Mapping[str, str]) -> None:
        self.stage, self.titles = stage, titles
        self._names = {staged: name for name, staged in stage.addresses.pages.items()}
        self._entries: dict[str, set[str]] = defaultdict(set)
        for entry in {entry for name in self._names for entry in _upwards(name) if entry}:
            self._entries[posixpath.dirname(entry)].add(entry)
        self._linked = {folder: self._linked_from(folder) for folder in {"", *self._entries}}

    def nav(self, folder: str = "") -> Nav:
        """A folder that holds only its start page stands as that page."""
        nav: Nav = []
        for entry in self._ordered(folder):
            if entry in self._names or self._entries[entry] == {f"{entry}/index.md"}:
                nav.append(self._first(entry))
            else:
                nav.append({inert(self._title(entry)): self.nav(entry)})
        return nav

    def start_page(self, title: str) -> Draft:
        """For a book without index.md."""
        tiles = [tile(link(relative("", self._first(one)), self._title(one))) for one in self._ordered("")]
        return Draft(title, [heading(1, "rw-start", title), tag("ul", tiles, "rw-tiles")], searched=False)

    def _ordered(self, folder: str) -> list[str]:
        """The folder's own start page has the first say, then those above it."""
        start, entries = posixpath.join(folder, "index.md"), self._entries[folder]
        linked = [entry for above in _upwards(folder) for entry in self._linked[above].get(folder, ())]
        ordered = dict.fromkeys([start, *linked, *sorted(entries, key=_natural)])
        return [entry for entry in ordered if entry in entries]

    def _linked_from(self, folder: str) -> dict[str, list[str]]:
        """By folder, the entries to which this folder's start page leads."""
        book, linked = self.stage.book, defaultdict(list)
        page = book.pages.get(self._names.get(posixpath.join(folder, "index.md"), ""))
        for target in [resolve(book, page, one.target) for one in page.outline.references] if page else ():
            if isinstance(target, ToPage | MissingAnchor) and not target.is_proposal:
                for entry in _upwards(self.stage.addresses.pages.get(target.page.name, "")):
                    linked[posixpath.dirname(entry)].append(entry)
        return linked

    def _title(self, entry: str) -> str:
        if title := self.titles.get(entry) or self.titles.get(f"{entry}/index.md"):
            return title
        above, name = posixpath.split(entry)
        start = self.stage.book.pages.get(self._names.get(posixpath.join(above, "index.md"), ""))
        for section in start.outline.sections if start else ():  # „Kampf & Bewegung“ spells out kampf_bewegung
            if section.anchor == clean_id(name):
                return section.title
        return " ".join(word[:1].upper() + word[1:] for word in re.split("[_-]+", name)).strip() or name

    def _first(self, entry: str) -> str:
        return entry if entry in self._names else self._first(self._ordered(entry)[0])


def own_nav(stage: Stage, entry: Any) -> Any:
    """The site's `nav`, with the staged names of its pages, and without excluded ones and sections of only those."""
    if isinstance(entry, list):
        return [own_nav(stage, one) for one in entry if not _is_hidden(stage, one)]
    if isinstance(entry, dict):
        shown = {title: one for title, one in entry.items() if not _is_hidden(stage, one)}
        return {inert(unescape(str(title))): own_nav(stage, one) for title, one in shown.items()}
    if not isinstance(entry, str):
        return entry
    name = unicodedata.normalize("NFC", posixpath.normpath(entry))
    return stage.addresses.pages.get(name, entry)


def _is_hidden(stage: Stage, entry: Any) -> bool:
    names = [unicodedata.normalize("NFC", name) for name in names_in(entry)]
    return bool(names) and all(":" not in name and stage.addresses.is_hidden(name) for name in names)


def names_in(entry: Any) -> set[str]:
    if isinstance(entry, list | dict):
        return {name for one in (entry.values() if isinstance(entry, dict) else entry) for name in names_in(one)}
    return {str(entry)}


def _upwards(path: str) -> list[str]:
    """`a/b` gives `a/b`, `a` and the top."""
    return [path, *_upwards(posixpath.dirname(path))] if path else [""]


def _natural(name: str) -> list[tuple[int, str]]:
    """`2-kampf` comes before `10-magie`, and `Ä` beside `A`."""
    words = re.split("([0-9]{1,9})", clean_id(posixpath.basename(name).removesuffix(".md")))
    return [*((int(word), "") if at % 2 else (-1, word) for at, word in enumerate(words)), (-2, name)]
