"""A rule table with a row for each page. Pages have hundreds of labels among them, so a column is read when needed."""

from __future__ import annotations

import hashlib
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import overload

from regelwerk.book.fields.model import Field, before_brackets
from regelwerk.book.fields.store import fields_of
from regelwerk.book.page import Page
from regelwerk.book.tables.columns import read_column
from regelwerk.book.tables.grid import Written
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Key, from_to
from regelwerk.book.tables.model import Cell, Plain, Row, RuleTable
from regelwerk.document import tree
from regelwerk.document.diagnostics import error
from regelwerk.document.source import NOWHERE, Location, Span
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import _

KEY, TITLE = "key", "title"


def table_of_pages(name: str, pages: Sequence[Page], language: str, place: Location) -> RuleTable:
    columns, labels = _Columns(pages, language), keys_of([page.name for page in pages])
    keys: list[tuple[tuple[Key, ...], ...]] = [
        ((from_to(int(label), int(label)) if re.fullmatch("[0-9]{1,9}", label) else text_key(label),),)
        for label in labels
    ]
    for read, texts in ((0, labels), (1, [*map(title_of, pages)])):
        columns.read[read] = {
            row: Cell(Written(text, page.source, _top(page)), text)
            for row, (page, text) in enumerate(zip(pages, texts, strict=True))
        }
    rows = tuple(Row(_Cells(columns, row), keys[row], page=page) for row, page in enumerate(pages))
    index = KeyIndex(keys, 1)
    defects = []
    for overlap in index.overlaps:
        message = _(
            "`{first}` and `{second}` would both be the row `{key}`.",
            first=pages[overlap.first].path,
            second=pages[overlap.second].path,
            key=labels[overlap.second],
        )
        defects.append(error("table-overlap", place, message, _("Rename one of them.")))
    titles = tuple(columns.titles)
    return RuleTable(name, titles, 1, rows, index, (None,), "", None, tuple(defects), tuple(columns.places))


def digests_of(table: RuleTable, places: Sequence[int]) -> tuple[object, list[str]]:
    """Without reading a cell: all that decides how these columns are read, and for each row what it says in them."""
    cells = table.rows[0].cells
    assert isinstance(cells, _Cells)
    columns = [cells.columns.said(place) for place in places]
    setting = [sorted({re.sub(r"^\W?\d+(?: *\(.*)?$", "0", one) for one in set(column)}) for column in columns]
    rows = ("\0".join(column[row] for column in columns) for row in range(len(table.rows)))
    return setting, [hashlib.sha256(one.encode()).hexdigest()[:16] for one in rows]


def title_of(page: Page) -> str:
    """A first heading that has others of its level beside it is only that of a section."""
    sections = page.outline.sections
    if sections and sections[0].level == 1:
        return sections[0].title
    if given := next((one.text for one in fields_of(page) if one.label == TITLE and one.text), ""):
        return given
    is_above_all = sections and all(one.level > sections[0].level for one in sections[1:])
    is_first = sections and not page.source.text[: sections[0].start].rpartition("---")[2].strip()
    return sections[0].title if is_above_all and is_first else posixpath.basename(_stem(page.name))


def _top(page: Page) -> Span:
    """Its first heading."""
    start = page.outline.sections[0].start if page.outline.sections else 0
    end = page.source.text.find("\n", start)
    return Span(start, end if end > start else start + 1)


def _stem(name: str) -> str:
    return name.rpartition(".")[0].removesuffix("/index")


def keys_of(names: Sequence[str]) -> list[str]:
    """Where two files have one name, their folders tell them apart."""
    paths = [_stem(name).split("/") for name in names]
    labels = [name_key(path[-1]) for path in paths]
    for length in range(2, max(map(len, paths), default=0) + 1):
        uses = Counter(labels)
        labels = [
            name_key("_".join(path[-length:])) if uses[label] > 1 else label
            for label, path in zip(labels, paths, strict=True)
        ]
    return labels


class _Columns:
    def __init__(self, pages: Sequence[Page], language: str) -> None:
        self.pages, self.language = pages, language
        self.titles = [KEY, TITLE]
        self.places = {KEY: 0, TITLE: 1}
        self.found: list[dict[int, Field]] = [{}, {}]
        """For each column, by row."""
        self.read: dict[int, dict[int, Cell]] = {}
        for row, page in enumerate(pages):
            for field in fields_of(page):
                if (place := self.places.setdefault(name_key(field.label), len(self.titles))) == len(self.titles):
                    self.titles.append(field.label)
                    self.found.append({})
                if place > 1 and not ((first := self.found[place].get(row)) and (first.text or first.claim)):
                    self.found[place][row] = field

    def cell(self, row: int, place: int) -> Cell:
        if place not in self.read:
            self.read[place] = self._column(self.found[place])
        return self.read[place].get(row) or Cell(replace(self.read[0][row].written, text=""), None, is_missing=True)

    def said(self, place: int) -> list[str]:
        if place < 2:
            return [cell.text for cell in self.read[place].values()]
        fields = map(self.found[place].get, range(len(self.pages)))
        return [repr(one[4:] + one[1:2]) if one and any(one[4:]) else one.text if one else "\n" for one in fields]

    def _column(self, found: dict[int, Field]) -> dict[int, Cell]:
        """Where some pages give a list, a single value is a list of one."""
        written = {row: self._written(row, field) for row, field in found.items()}
        if any(field.entries is not None for field in found.values()):
            return {row: Cell(written[row], self._entries(written[row], field)) for row, field in found.items()}
        fronts = [Written(before_brackets(one.text), one.source, one.span, one.claim) for one in written.values()]
        cells = zip(written.items(), read_column(fronts, self.language), strict=True)
        return {row: Cell(whole, cell.value, cell.formula, cell.problems) for (row, whole), cell in cells}

    def _entries(self, whole: Written, field: Field) -> tuple[Plain, ...] | None:
        entries = [field.text] if field.entries is None else field.entries
        cells = read_column([replace(whole, text=one) for one in entries if one], self.language)
        return tuple(cell.value if isinstance(cell.value, Plain) else cell.text for cell in cells) or None

    def _written(self, row: int, field: Field) -> Written:
        claim = None
        if field.claim:
            shown, formula, start, end = field.claim
            claim = tree.Claim((tree.Text(shown),) if shown else (), formula, NOWHERE, NOWHERE, Span(start, end))
        return Written(field.text, self.pages[row].source, Span(field.start, field.end), claim)


class _Cells(Sequence[Cell]):
    def __init__(self, columns: _Columns, row: int) -> None:
        self.columns, self.row = columns, row

    def __len__(self) -> int:
        return len(self.columns.titles)

    def __iter__(self) -> Iterator[Cell]:
        return (self.columns.cell(self.row, place) for place in range(len(self)))

    @overload
    def __getitem__(self, place: int) -> Cell: ...
    @overload
    def __getitem__(self, place: slice) -> list[Cell]: ...
    def __getitem__(self, place: int | slice) -> Cell | list[Cell]:
        found = range(len(self))[place]
        return self.columns.cell(self.row, found) if isinstance(found, int) else [self[one] for one in found]
