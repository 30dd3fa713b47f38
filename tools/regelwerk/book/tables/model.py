"""A rule table: its columns, rows and cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from regelwerk.book.page import Page
from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Key
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.ids import anchor_of
from regelwerk.document.source import Location
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.expression.syntax import Formula
from regelwerk.expression.values import name_key, text_key

Plain = Fraction | bool | str


@dataclass(frozen=True, slots=True)
class Cell:
    written: Written
    value: Plain | tuple[Plain, ...] | None
    """None for an empty cell, and for one with a formula. Only a page's field may be a list."""
    formula: Formula | None = None
    """For dice and claims."""
    problems: tuple[Diagnostic, ...] = ()
    """What is wrong with a claim's formula."""
    is_missing: bool = False
    """The row's page has no such field."""

    @property
    def text(self) -> str:
        return self.written.text

    @property
    def location(self) -> Location:
        return self.written.location

    @property
    def is_number(self) -> bool:
        return isinstance(self.value, Fraction)

    @property
    def is_empty(self) -> bool:
        return self.value is None and self.formula is None and not self.problems


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Cell]
    keys: tuple[tuple[Key, ...], ...]
    chance: Fraction | None = None
    """With `roll:`, how likely this row is."""
    page: Page | None = None
    """In a `pages:` table. Its first two cells are then its key and its title."""

    @property
    def title(self) -> str:
        """What readers call it."""
        return self.cells[1].text if self.page else self.label

    @property
    def location(self) -> Location:
        return self.cells[0].location

    @property
    def label(self) -> str:
        return ", ".join(cell.text for cell in self.cells[: len(self.keys)])

    @property
    def words(self) -> dict[str, str]:
        """Its keys that are words, by their `text_key`."""
        return {
            keys[0]: cell.text for keys, cell in zip(self.keys, self.cells, strict=False) if isinstance(keys[0], str)
        }


@dataclass(frozen=True, eq=False)
class RuleTable:
    name: str
    columns: tuple[str, ...]
    """The headers, as readers see them."""
    key_count: int
    rows: tuple[Row, ...]
    index: KeyIndex = field(repr=False)
    rolls: tuple[Formula | None, ...]
    """For each key column, the dice that choose it."""
    roll: str
    """Those dice as they were typed. For `W66` they are `10 × W6 + W6`."""
    shown: tree.Table | None
    """What to render in the block's place; None where the table stands in the page."""
    defects: tuple[Diagnostic, ...] = ()
    """The problems that would make a look-up unsafe, such as overlaps."""
    field_names: tuple[str, ...] = ()
    """In a `pages:` table, the names of its columns."""

    @property
    def of_pages(self) -> bool:
        return bool(self.field_names)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """What a formula calls each column: its header's anchor, or the header itself where that is not unique."""
        if self.of_pages:
            return self.field_names
        anchors = [name_key(anchor_of(title)) if re.search(r"[^\W\d]", title) else "" for title in self.columns]
        uses = Counter(anchors)
        return tuple(
            name if name and uses[name] == 1 else title for name, title in zip(anchors, self.columns, strict=True)
        )

    @cached_property
    def words(self) -> dict[str, str]:
        """The keys that are words, by their `text_key`."""
        return {key: word for row in self.rows for key, word in row.words.items()}

    @cached_property
    def keys_by_text(self) -> dict[str, Key]:
        """The first key of each key cell, as this table reads it."""
        return {cell.text: keys[0] for row in self.rows for keys, cell in zip(row.keys, row.cells, strict=False)}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words.values())

    def column(self, name: str) -> int | None:
        return self._columns.get(text_key(name), self._columns.get(name_key(name)) if name[:1].isalpha() else None)

    @cached_property
    def _columns(self) -> dict[str, int]:
        by_name = {name: place for place, name in enumerate(self.column_names)}
        return (
            _short_names(self.columns if self.of_pages else ())
            | by_name
            | {text_key(title): place for place, title in enumerate(self.columns)}
        )


def _short_names(labels: Sequence[str]) -> dict[str, int]:
    """`Lebenspunkte (LP)` also goes by either half, unless another label has that half too."""
    pairs = ((place, re.fullmatch(r"(.+?) *\((\w+)\)", label)) for place, label in enumerate(labels))
    halves = [(name_key(half), place) for place, found in pairs if found for half in found.groups()]
    uses = Counter(name for name, _ in halves)
    return {name: place for name, place in halves if uses[name] == 1}
