"""A book in memory. It never changes: applying proposals gives another book."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, TypeVarTuple, cast

from regelwerk.book.folder import Folder
from regelwerk.book.page import Page
from regelwerk.book.settings import Settings
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Location, Source

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, eq=False)
class Book:
    folder: Folder
    settings: Settings
    pages: Mapping[str, Page]
    """By name, in the order of their paths."""
    media: frozenset[str] = frozenset()
    """The names of all other files in the rules folder."""
    proposal_pages: Mapping[str, Page] = field(default_factory=dict)
    problems: tuple[Diagnostic, ...] = ()
    """Files that could not be read."""
    applied: tuple[str, ...] = ()
    """The pending proposals and items that this overlay holds, in the order in which they were applied."""
    base: Book | None = None
    """For an overlay, the book as it stands on disk."""
    uses_cache: bool = False
    """Whether results that take long may be kept in the book's folder, and taken from there."""
    unwritten: Mapping[str, bytes | None] = field(default_factory=dict, repr=False)
    """For the book of a draft, the files that differ from those on disk. None stands for a deleted one."""
    data_asked_for: set[str] = field(default_factory=set, repr=False)
    """The paths given to `read_data`, by this book or its overlays. A cached result is stale once one changes."""
    whole: Book | None = field(default=None, repr=False)
    """For an edition and its overlays, the book that it was made from, with its house rules applied."""
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def standing(self) -> Book:
        """The book as it stands on disk: an overlay's base, or else this one."""
        return self.base or self

    def derived(self, compute: Callable[[Book, *Arguments], T], *arguments: *Arguments) -> T:
        """`compute(self, *arguments)`, worked out once."""
        if (key := (compute, arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        return cast(T, self._derived[key])

    def with_pages(self, sources: Mapping[str, Source]) -> Book:
        """The book with other texts for these pages, or with new pages."""
        changed = {name: Page(name, source, self.settings.wiki.naming) for name, source in sources.items()}
        return replace(self, pages={**self.pages, **changed}, base=self.standing)

    def blank_page(self, name: str) -> Page:
        """Stands in for a page of the rules that does not exist yet."""
        return Page(
            name, Source(self.settings.path_of(name), "", dialect=self.settings.dialect), self.settings.wiki.naming
        )

    def read_data(self, path: str, asked_at: Location | None = None) -> Source:
        """A YAML or CSV file, by its path in the book."""
        key = ("data", path := self.data_path(path, asked_at))
        self.data_asked_for.add(path)
        if key not in self._derived:
            self._derived[key] = self.base.read_data(path, asked_at) if self.base else self.folder.read(path, asked_at)
            self._derived[key].dialect = self.settings.dialect
        return cast(Source, self._derived[key])

    def data_path(self, path: str, asked_at: Location | None) -> str:
        """A patch may bring a file along: it lies in the proposals folder as it will in the rules folder."""
        settings = self.settings
        if not asked_at or not asked_at.path.startswith(settings.proposals + "/"):
            return path
        beside = f"{settings.proposals}/{settings.name_of(path)}"
        return beside if settings.name_of(path) not in self.media and settings.name_of(beside) in self.media else path

    def game_of(self, page_name: str) -> str:
        """The folder among `games` that holds the page, or the empty text."""
        return max((game for game in self.settings.games if page_name.startswith(game + "/")), key=len, default="")
