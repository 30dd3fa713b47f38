"""The navigation: the site's own, or else the order in which each folder's start page links its pages."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Mapping
from html import unescape
from typing import Any

from regelwerk.presentation.contents import ReadingOrder
from regelwerk.site.addresses import relative
from regelwerk.site.html.tags import heading, link, tag
from regelwerk.site.html.tiles import tile
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft, inert

Nav = list[Any]
"""As in mkdocs.yml: a staged name, `{title: name}`, or `{title: [entries]}`."""


class Contents(ReadingOrder):
    """The staged pages of the rules by folder, in reading order."""

    def __init__(self, stage: Stage, titles: Mapping[str, str]) -> None:
        super().__init__(stage.book, stage.addresses.pages, titles)

    def nav(self, folder: str = "") -> Nav:
        """A folder that holds only its start page stands as that page."""
        nav: Nav = []
        for entry in self.ordered(folder):
            if entry in self.names or self.entries[entry] == {f"{entry}/index.md"}:
                nav.append(self.first(entry))
            else:
                nav.append({inert(self.title(entry)): self.nav(entry)})
        return nav

    def start_page(self, title: str) -> Draft:
        """For a book without index.md."""
        tiles = [tile(link(relative("", self.first(one)), self.title(one))) for one in self.ordered("")]
        return Draft(title, [heading(1, "rw-start", title), tag("ul", tiles, "rw-tiles")], searched=False)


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
