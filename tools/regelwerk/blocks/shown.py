"""A block as readers see it, whether on the site, in the wiki or on paper."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from regelwerk.blocks.outcomes import Outcome
    from regelwerk.book.definitions import Definition
    from regelwerk.book.page import Page
    from regelwerk.book.tables.grid import Grid
    from regelwerk.document import tree
    from regelwerk.document.data import Data
    from regelwerk.document.source import Source, Span
    from regelwerk.figures.svg import Drawing


@dataclass(frozen=True, slots=True)
class View:
    """One block, with what it defined and what running it gave."""

    node: tree.Executable
    page: Page
    language: str
    abbreviations: frozenset[str]
    definitions: Sequence[Definition]
    outcomes: Sequence[Outcome]
    inlines: Callable[[Source], tuple[tree.Inline, ...]]
    """Reads one of its `texts`, and puts values in place of the claims."""

    @property
    def body(self) -> Source:
        return self.node.body(self.page.source)

    @property
    def result(self) -> Any:
        return self.outcomes[0].result if self.outcomes else None


class Picture(NamedTuple):
    style: str
    draw: Callable[[float], Drawing] | None
    """For a width. None where there are only steps to go through."""
    steps: Callable[[], Sequence[str]] | None = None
    """For playing it row by row of the block's table: what is said at each."""
    is_exported: bool = True


@dataclass(frozen=True, slots=True)
class Shown:
    """The title, the picture and the blocks, in this order."""

    blocks: tuple[tree.Block, ...]
    frame: Literal["", "formulas", "card", "example", "listing", "fold", "rows"] = ""
    """What the site sets them in: formulas are a list, a card is a table, and a listing is folded code."""
    title: str = ""
    picture: Picture | None = None
    badge: tuple[str, str] = ("", "")
    """For a card: a style, and the word in its head."""
    keywords: Sequence[str] = ()
    """For a listing."""
    ranks: Callable[[], Sequence[Sequence[Sequence[int]]]] | None = None
    """For rows that readers may sort and filter: of each table, each cell's place in the order of its column."""
    parts: Sequence[Shown] = ()
    """What follows inside the same frame."""

    def with_parts(self) -> tuple[Shown, ...]:
        return self, *self.parts


class TypedRows(NamedTuple):
    """In CSV or YAML, so rows may also come and go."""

    file: Source
    read: Callable[[Source], Grid]
    """From that file, or an edited one."""


class TypedCells(NamedTuple):
    """Markdown in YAML. Each row is shown after a header cell."""

    rows: Sequence[Sequence[Data]]
    keys: Sequence[Data]
    removable: Collection[str]
    """By their headers."""
    may_add: Callable[[str, Collection[str]], bool]
    """Takes the new row's header, and those of the others."""


class TypedAnswers(NamedTuple):
    """The last cell of each row below the header, as plain text. The span is empty where no answer can be typed."""

    source: Source
    answers: Sequence[Span]


Origin = TypedRows | TypedCells | TypedAnswers
