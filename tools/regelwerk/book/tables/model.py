"""A rule table: its columns, rows and cells, and what each cell is worth."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Key
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.ids import anchor_of
from regelwerk.document.language import FLAGS
from regelwerk.document.source import Location, Piece, Source
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.document.walk import plain_text
from regelwerk.expression.notation import parse_number
from regelwerk.expression.numerals import MINUS_SIGNS
from regelwerk.expression.parser import parse_formula
from regelwerk.expression.syntax import Formula, names_in
from regelwerk.expression.values import name_key, text_key

_DICE = re.compile(r"(?P<dice>[(\d]*[WwDd](?:\d+|%)(?:[\d\s()!+×*÷/−–-]|[WwDd](?=\d))*+)(?:(?<=\s)[^\W\d]+\.?)?")
_UNIT = re.compile(r"\s*[^\W\d]*\.?")


@dataclass(frozen=True, slots=True)
class Cell:
    written: Written
    value: Fraction | bool | str | None
    """None for an empty cell, and for one with a formula."""
    formula: Formula | None = None
    """For dice and claims."""
    problems: tuple[Diagnostic, ...] = ()
    """What is wrong with a claim's formula."""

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
    cells: tuple[Cell, ...]
    keys: tuple[tuple[Key, ...], ...]
    chance: Fraction | None = None
    """With `roll:`, how likely this row is."""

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
    shown: tree.Table | None
    """What to render in the block's place; None where the table stands in the page."""
    defects: tuple[Diagnostic, ...] = ()
    """The problems that would make a look-up unsafe, such as overlaps."""

    @property
    def roll(self) -> str:
        return ", ".join(roll.text for roll in self.rolls if roll)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """What a formula calls each column: its header's anchor, or the header itself where that is not unique."""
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
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words.values())

    def column(self, name: str) -> int | None:
        return self._columns.get(text_key(name), self._columns.get(name_key(name)) if name[:1].isalpha() else None)

    @cached_property
    def _columns(self) -> dict[str, int]:
        by_name = {name: place for place, name in enumerate(self.column_names)}
        return by_name | {text_key(title): place for place, title in enumerate(self.columns)}


def read_column(cells: Sequence[Written], language: str) -> list[Cell]:
    """An X is ten among numbers, and a tick in a column that holds nothing else."""
    if all(cell.text in ("X", "", *MINUS_SIGNS) and not cell.claim for cell in cells):
        return [Cell(cell, "X" if cell.text == "X" else None) for cell in cells]
    return [_read_cell(cell, language) for cell in cells]


def _read_cell(cell: Written, language: str) -> Cell:
    if cell.claim and _UNIT.fullmatch(cell.text.removeprefix(plain_text(cell.claim.children))):
        try:
            return Cell(cell, None, parse_formula(cell.source.excerpt(*cell.claim.formula_span), language))
        except BookError as problem:
            return Cell(cell, None, None, problem.diagnostics)
    text = cell.text.strip("*")
    if not text.strip(MINUS_SIGNS):
        return Cell(cell, cell.text if cell.text.strip(MINUS_SIGNS) else None)
    if (number := parse_number(text, language)) is not None:
        return Cell(cell, number)
    if (dice := _DICE.fullmatch(text)) and (formula := _dice_formula(dice["dice"], cell, language)):
        return Cell(cell, None, formula)
    return Cell(cell, FLAGS.get(text.lower(), cell.text))


def _dice_formula(dice: str, cell: Written, language: str) -> Formula | None:
    try:
        formula = parse_formula(Source.joined(cell.source.path, [Piece(dice, cell.source, cell.span.start)]), language)
    except BookError:
        return None
    return None if names_in(formula) else formula
