"""`pages:` in a `table` block: its rows are pages of the book, so they are gathered anew for each overlay."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regelwerk.blocks.changes import CellChange
from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.fields.store import fields_of
from regelwerk.book.left_out import in_hidden_box
from regelwerk.book.page import Page
from regelwerk.book.tables.model import Row, RuleTable
from regelwerk.book.tables.page_rows import TITLE, table_of_pages
from regelwerk.book.tables.patterns import Pattern, pages_found, pattern_on
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic, error, nearest, warning
from regelwerk.document.source import Span
from regelwerk.expression.values import name_key
from regelwerk.messages import _

MAX_PAGE_PATTERNS = 100


class Wanted(NamedTuple):
    """The body of its definition until the rows are gathered."""

    patterns: tuple[Pattern, ...]


def read_patterns(fields: dict[str, Data], home: str) -> Wanted:
    if other := next((key for key in ("rows", "file", "keys", "roll", "domain") if key in fields), None):
        message = _("`{key}:` does not go with `pages:`, where each page is a row under its file's name.", key=other)
        raise fields[other].refusal("table-source", message, _("Keep one of them."))
    entries = fields["pages"].one_or_more()
    if len(entries) > MAX_PAGE_PATTERNS:
        message = _("This table has more than {limit} patterns.", limit=MAX_PAGE_PATTERNS)
        raise fields["pages"].refusal("limit-table-size", message, _("Use `*` for many pages at once."))
    if not entries:
        hint = _("Name them with a pattern, such as `bestiarium/*.md`.")
        raise fields["pages"].refusal("table-source", _("This table names no pages."), hint)
    return Wanted(tuple(pattern_on(home, typed_pattern(one), one.location) for one in entries))


def typed_pattern(entry: Data) -> str:
    """Without quotes, YAML takes `!alt.md` for a tag."""
    return (entry.tag + entry.text()).strip()


def with_rows(book: Book, definition: Definition) -> Definition:
    """An overlay that leaves these pages alone shares the result with the book on disk."""
    assert isinstance(definition.body, Wanted)
    names = pages_found(definition.body.patterns, book.pages, definition.page)
    pages = tuple(book.pages[name] for name in names)
    book.data_asked_for.update(page.path for page in pages)
    doubts = tuple(_doubts(book, definition.body.patterns, definition.page, is_empty=not pages))
    return book.standing.derived(_gathered, definition, definition.typed, pages, doubts)


def _gathered(
    book: Book, definition: Definition, _typed: object, pages: Sequence[Page], doubts: tuple[Diagnostic, ...]
) -> Definition:
    if not pages:
        return replace(definition, body=None, problems=definition.problems + doubts)
    table = table_of_pages(definition.name, pages, book.settings.language, definition.location)
    said = [
        (row.label, row.title, page.name, page.derived(_digest)) for row, page in zip(table.rows, pages, strict=True)
    ]
    return replace(
        definition,
        body=table,
        words=frozenset(map(name_key, table.words)),
        problems=definition.problems + doubts + table.defects,
        gathered=hashlib.sha256(repr(said).encode()).hexdigest(),
        gathered_from=tuple(one for page in pages for one in page.source.typed(Span(0, len(page.source.text)))),
    )


def changed_fields(old: Definition, new: Definition) -> Iterator[CellChange]:
    """Each on its own page. A row that comes or goes is one change, and not one for each field."""
    was, now = (_rows(one.body) for one in (old, new))
    for name in now | was:
        if name not in was or name not in now:
            row = now.get(name) or was[name]
            sides = (row.title if name in rows else None for rows in (was, now))
            yield CellChange(name if name in now else new.page, new.name, row.title, TITLE, *sides)
        elif was[name].page is not now[name].page:
            before, after = (_fields(one.body, rows[name]) for one, rows in ((old, was), (new, now)))
            for key in after | before:
                (label, text), (new_label, new_text) = (one.get(key, ("", None)) for one in (before, after))
                if text != new_text:
                    yield CellChange(name, new.name, now[name].title, new_label or label, text, new_text)


def _rows(table: object) -> dict[str, Row]:
    return {row.page.name: row for row in table.rows if row.page} if isinstance(table, RuleTable) else {}


def _fields(table: object, row: Row) -> dict[str, tuple[str, str]]:
    assert isinstance(table, RuleTable) and row.page
    places = dict.fromkeys([1, *(table.column(one.label) for one in fields_of(row.page))])
    cells = ((place, row.cells[place]) for place in places if place is not None)
    return {
        table.column_names[place]: (table.columns[place], cell.text or (cell.formula.text if cell.formula else ""))
        for place, cell in cells
        if not in_hidden_box(row.page, cell.written.span)
    }


def _digest(page: Page) -> bytes:
    """Without places, so that it outlasts an edit to the page's prose."""
    said = "\0".join([f"{one[0]}\0{one[1]}\0{one[4]}\0{one[5] and one[5][1]}" for one in fields_of(page)])
    return hashlib.sha256(said.encode()).digest()[:12]


def _doubts(book: Book, patterns: Sequence[Pattern], home: str, *, is_empty: bool) -> Iterator[Diagnostic]:
    idle = [one for one in patterns if not _finds_any(book, one._replace(leaves_out=False), home)]
    for pattern in idle:
        message = _("`{pattern}` finds no page.", pattern=pattern.typed)
        yield (error if is_empty else warning)("table-no-pages", pattern.location, message, _hint(book, pattern, home))
    if is_empty and not idle:
        message = _("These patterns leave out every page that they find.")
        yield error("table-no-pages", patterns[-1].location, message, _("Remove one that starts with `!`."))


def _finds_any(book: Book, pattern: Pattern, home: str) -> bool:
    folder = pattern.folder
    return any(
        name.startswith(folder) and pattern.finds(name) and not pattern.passes_over(name, home) for name in book.pages
    )


def _hint(book: Book, pattern: Pattern, home: str) -> str:
    folders = {posixpath.dirname(name) for name in book.pages if name != home} - {""}
    own = pattern.typed.strip("!/").partition("*")[0].rstrip("/")
    ending = [one for one in sorted(folders) if f"/{one}".endswith(f"/{own}") or own.endswith(f"/{one}")]
    if near := next(iter(ending), None) or nearest(pattern.folder or pattern.path, folders):
        deeper = "**/" * (not any(posixpath.dirname(name) == near for name in book.pages))
        meant = f"/{near}/{deeper}*.md"
        return _("Did you mean `{name}`?", name=meant)
    return _("A pattern is seen from this page's folder, or from the rules folder if it starts with `/`.")
