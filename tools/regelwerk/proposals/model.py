"""What a proposal file says."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.source import Location, Source
from regelwerk.proposals.record import Record

Operation = Literal["before", "after", "start", "end", "replace", "substitute", "create"]
BlockKind = Literal["paragraph", "table", "list", "block"]

NOTES_HEADINGS = {"de": "Notizen", "en": "Notes"}
"""Written in the book's language, and read in either."""


class Status(StrEnum):
    OPEN = "offen"
    ADOPTED = "übernommen"
    REVISED = "geändert"
    REJECTED = "verworfen"

    @property
    def english(self) -> str:
        return self.name.lower()

    @property
    def is_pending(self) -> bool:
        return self in (Status.OPEN, Status.REVISED)


@dataclass(frozen=True, slots=True)
class Place:
    page: str
    """The page's name; for a place given as another's part, that part's page."""
    section: str = ""
    occurrence: int | None = None
    block: tuple[BlockKind, str] | None = None
    part: tuple[str, str] | None = None
    """The id of a proposal, and the name of one of its patches (empty if it has only one)."""


@dataclass(frozen=True, eq=False)
class Patch:
    proposal: str
    """The id of the proposal or item that it belongs to."""
    name: str
    place: Place
    do: Operation
    body: Source
    node: tree.Executable
    location: Location
    fields: Mapping[str, Data]
    """The keys as typed, for positions."""
    until: str = ""
    old: str = ""
    count: int = 1
    level: int | None = None
    seen: tuple[str, ...] | None = None
    """A checksum for each block that stood at its place when it was written."""

    def location_of(self, *keys: str) -> Location:
        return next((self.fields[key].location for key in keys if key in self.fields), self.location)

    @property
    def deletes(self) -> bool:
        return self.do == "replace" and not self.body.text

    @property
    def order(self) -> tuple[tuple[int, ...], int]:
        return id_order(self.proposal), self.node.span.start


@dataclass(frozen=True, eq=False)
class Unplaced:
    """A `patch` block that says only in words where its text goes. It is never applied."""

    proposal: str
    name: str
    where: str
    """As Markdown, like `old` and `body`. Their links start at the rules folder."""
    old: str
    """The text that it replaces, if that is known."""
    body: Source
    node: tree.Executable
    location: Location


@dataclass(frozen=True, slots=True)
class Note:
    date: datetime.date | None
    item: str
    """The id of the item that it is about, or the empty text."""
    text: str
    blocks: tuple[tree.Block, ...]
    """The whole line as typed, date included."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """A proposal (`9`), or one of its items (`12.3`), which is decided on its own."""

    id: str
    title: str
    status: Status
    owner: str
    requires: tuple[str, ...]
    patches: tuple[Patch, ...]
    notes: tuple[Note, ...]
    page: Page
    header: Data
    """The front matter, or the item's entry in it."""
    fields: Mapping[str, Data] = field(default_factory=dict)
    items: tuple[Proposal, ...] = ()
    text: tuple[tree.Block, ...] = ()
    """All blocks above the notes, patches included. Empty for an item."""
    notes_heading: tree.Heading | None = None
    record: Record | None = None
    """What `accept` did."""
    unplaced: tuple[Unplaced, ...] = ()

    @property
    def number(self) -> str:
        """The id of the whole proposal, also for an item."""
        return self.id.partition(".")[0]

    @property
    def is_item(self) -> bool:
        return "." in self.id

    @property
    def with_items(self) -> tuple[Proposal, ...]:
        return (self, *self.items)

    def location_of(self, key: str) -> Location:
        return self.fields.get(key, self.header).location


def id_order(proposal_id: str) -> tuple[int, ...]:
    return tuple(map(int, proposal_id.split(".")))


def in_order(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda one: id_order(one.id))
