"""Which fields a table's pages have, and which pages are unlike the others."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.fields.model import before_brackets
from regelwerk.book.fields.store import fields_of
from regelwerk.book.page import Page
from regelwerk.book.row_formulas import kind_of_cell
from regelwerk.book.tables.model import Cell, Row, RuleTable
from regelwerk.checks.results import results_of
from regelwerk.document.diagnostics import nearest
from regelwerk.document.source import Location, Span
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import N_, _

KINDS = {"number": N_("number"), "dice": N_("dice"), "flag": N_("yes or no"), "list": N_("list"), "text": N_("text")}
_USUAL = 0.75
"""What holds for this share of the pages is expected of the others."""
_FEWEST_ALIKE = 3
_SITE_KEY = re.compile(r"(?i)title|layout|permalink|aliases|tags|(?:grand_)?parent|(?:nav|search|redirect|has)_\w+")


class Column(NamedTuple):
    name: str
    label: str
    rows: int
    kinds: dict[str, int]
    """The most frequent first."""
    example: str


class Oddity(NamedTuple):
    location: Location
    row: str
    field: str
    what: str
    """`empty`, `missing`, `kind` or `repeated`."""
    message: str


class Census(NamedTuple):
    table: RuleTable
    columns: list[Column]
    """The most frequent first."""
    oddities: list[Oddity]


def census_of(table: RuleTable) -> Census:
    present = _present(table)
    columns = {place: _column(table, place, [*cells.values()]) for place, cells in present.items()}
    usual = {place: one for place, one in columns.items() if _is_usual(one.rows, len(table.rows))}
    oddities = [one for at, row in enumerate(table.rows) for one in _oddities(table, at, row, usual, present)]
    return Census(table, sorted(columns.values(), key=lambda one: -one.rows), oddities)


def tally_of(book: Book, definition: Definition) -> dict[str, Counter[str]]:
    """For each of a table's conditions, how many rows `passed`, `failed`, or were `skipped` or `excused`."""
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for one in results_of(book, book.pages[definition.page]).by_block.get(definition.span, ()):
        if one.which:
            tally[one.which][one.left_out or ("passed" if one.passed else "failed")] += 1
    return tally


def likely_folders(book: Book) -> dict[str, tuple[int, list[str]]]:
    """Those whose pages share fields, with the number of pages and these labels."""
    by_folder: dict[str, list[Page]] = defaultdict(list)
    for name, page in book.pages.items():
        by_folder[posixpath.dirname(name)].append(page)
    found = {}
    for folder, pages in by_folder.items():
        bodies = ({one.label: None for one in fields_of(page)} for page in pages)
        uses = Counter(label for labels in bodies for label in labels if not _SITE_KEY.fullmatch(label))
        if shared := [label for label, count in uses.items() if count >= _FEWEST_ALIKE and 2 * count > len(pages)]:
            found[folder] = len(pages), shared
    return dict(sorted(found.items(), key=lambda entry: -entry[1][0]))


def _is_usual(count: int, total: int) -> bool:
    return count >= _FEWEST_ALIKE and count >= _USUAL * total


def _present(table: RuleTable) -> dict[int, dict[int, Cell]]:
    """By column and row. Of pages, also the fields that are there and empty."""
    found: dict[int, dict[int, Cell]] = defaultdict(dict)
    for at, row in enumerate(table.rows):
        named = (table.column(one.label) for one in fields_of(row.page)) if row.page else range(len(row.cells))
        for place in (0, 1, *named) if row.page else named:
            if place is not None and (row.page or not row.cells[place].is_empty):
                found[place][at] = row.cells[place]
    return found


def _column(table: RuleTable, place: int, cells: Sequence[Cell]) -> Column:
    kinds = dict(Counter(filter(None, map(kind_of_cell, cells))).most_common())
    example = next((one.text for one in cells if kinds and kind_of_cell(one) == next(iter(kinds))), "")
    return Column(table.column_names[place], table.columns[place], len(cells), kinds, example)


def _oddities(
    table: RuleTable, at: int, row: Row, usual: dict[int, Column], present: dict[int, dict[int, Cell]]
) -> Iterator[Oddity]:
    expected = {place: one for place, one in usual.items() if place >= table.key_count + table.of_pages}
    own = [one for one in fields_of(row.page) if table.column(one.label) not in usual] if row.page else []
    lacking = [one for place, one in expected.items() if at not in present[place]]
    if row.page and len(lacking) > _FEWEST_ALIKE and 2 * len(lacking) > len(expected):
        message = _("lacks {lacking} of the {count} usual fields", lacking=len(lacking), count=len(expected))
        yield Oddity(row.location, row.label, "", "empty", message)
        lacking = []
    for column in lacking:
        message, place = _("has no `{field}`", field=column.label), row.location
        if row.page and (near := nearest(column.label, (one.label for one in own), cutoff=0.8)):
            message = _("has no `{field}`, but `{near}`", field=column.label, near=near)
            place = row.page.source.locate(next(one.start for one in own if one.label == near))
        yield Oddity(place, row.label, column.name, "missing", message)
    for column, cell in ((one, present[place].get(at)) for place, one in expected.items() if one.kinds):
        kind, count = next(iter(column.kinds.items()))
        if cell and kind != "text" and _is_usual(count, column.rows) and kind_of_cell(cell) not in ("", kind):
            message = _(
                "`{field}` is `{text}` here, and elsewhere: {kind}",
                field=column.label,
                text=shorten(cell.text, 60, placeholder=" …"),
                kind=_(KINDS[kind]),
            )
            yield Oddity(cell.location, row.label, column.name, "kind", message)
    yield from _repeated(row, [one.name for one in expected.values()])


def _repeated(row: Row, names: Sequence[str]) -> Iterator[Oddity]:
    """As on a page with several creatures."""
    first: dict[str, str] = {}
    again: dict[str, tuple[str, Span]] = {}
    for one in fields_of(row.page) if row.page else ():
        name, value = name_key(one.label), text_key(before_brackets(one.text))
        if value and name in names and first.setdefault(name, value) != value:
            again.setdefault(name, (one.label, Span(one.start, one.end)))
    if again and row.page:
        labels, (name, (__, span)) = ", ".join(f"`{one}`" for one, __ in again.values()), next(iter(again.items()))
        message = _("gives {fields} again with another value, and only the first counts", fields=labels)
        yield Oddity(row.page.source.locate(span), row.label, name, "repeated", message)
