"""A name that a block defines, and what a kind of block is given to find its own."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Location, Piece, Source, Span
from regelwerk.messages import N_

if TYPE_CHECKING:
    from regelwerk.expression.syntax import Formula


class Sort(NamedTuple):
    """What a definition is to those who use it. Any kind of block may define a rule, a table or a card."""

    word: str
    """In JSON."""
    noun: str


RULE, TABLE, CARD = Sort("rule", N_("rule")), Sort("table", N_("table")), Sort("action", N_("action"))


@dataclass(frozen=True, slots=True)
class Definition:
    sort: Sort
    name: str
    key: str
    """By which it is found. One in angle brackets is shared: formulas cannot use it, and it never clashes."""
    game: str
    """The folder among `games` that it belongs to; empty for the book as a whole."""
    page: str
    location: Location
    text: str = field(repr=False)
    """Its content on one line (a rule) or several, for telling whether it has changed."""
    label: str = field(compare=False)
    """Of its block."""
    span: Span = field(compare=False, repr=False)
    """Where its block stands in the page. On a patched page, this holds only for those from `page_definitions`."""
    typed: tuple[Piece, ...] = field(compare=False, repr=False)
    """All that it was read from, a data file included."""
    body: object = field(default=None, compare=False, repr=False)
    """None if it could not be read."""
    formulas: tuple[Formula, ...] = field(default=(), compare=False, repr=False)
    mentions: tuple[str, ...] = field(default=(), compare=False)
    """The keys of the names that it uses."""
    words: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The keys of the bare words that mean one of its rows."""
    problems: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)
    """What is wrong with it in itself, whatever the rest of the book says."""
    gathers: bool = field(default=False, compare=False, repr=False)
    """Whether it takes from other pages. It is then whole only after `Definer.completed`."""
    gathered: str = field(default="", repr=False)
    """A digest of what it took."""
    gathered_from: tuple[Piece, ...] = field(default=(), compare=False, repr=False)
    """The text of those pages."""

    @property
    def is_shared(self) -> bool:
        return self.key.startswith("<")

    @property
    def wording(self) -> str:
        """If this is the same, it means the same, wherever it stands."""
        return "".join(piece.text for piece in self.typed) + self.gathered

    def holds(self, place: Location) -> bool:
        """Whether it stands on that line. After a patch, its text may lie in several files."""
        ends = ((one.source.locate(one.offset), one.source.locate(one.offset + len(one.text))) for one in self.typed)
        return any(place.path == start.path and start.line <= place.line <= end.line for start, end in ends)


@dataclass(frozen=True, slots=True)
class Block:
    """An executable block on its page."""

    node: tree.Executable
    below: tree.Node | None
    page: Page
    game: str
    language: str
    read_file: Callable[[str, Location], Source]
    """Takes a path as the page names it, and the place where it does."""

    @property
    def body(self) -> Source:
        return self.node.body(self.page.source)

    def definition(
        self, sort: Sort, name: str, key: str, location: Location, text: str, typed: Iterable[Piece]
    ) -> Definition:
        """One without a body. `replace` adds what could be read."""
        place = self.game, self.page.name, location
        return Definition(sort, name, key, *place, text, self.node.kind, self.node.span, tuple(typed))


class Definer(Protocol):
    """What the book's names ask of a kind."""

    defines: bool = True

    @abstractmethod
    def define(self, block: Block) -> Iterator[Definition]:
        """Never raises: what cannot be read is a definition with problems, which may lack a name."""

    def completed(self, book: Book, definition: Definition) -> Definition:
        """For one that `gathers`. It is the same object for all books in which those pages are the same."""
        return definition

    def assembled(self, book: Book, game: str) -> Hashable:
        """What definitions with a shared key take from the rest of the book before anything runs.

        Whatever reads that key is run again when this changes. Its `repr` goes into the cache.
        """
        return None
