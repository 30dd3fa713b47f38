"""`table`: rows that formulas look up. They stand below the block, in it or in a file, or they are pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from regelwerk.blocks.changes import (
    Cells,
    Change,
    OddsShift,
    by_row_and_column,
    cell_changes,
    value_changes,
)
from regelwerk.blocks.kind import Kind, NamedPages
from regelwerk.blocks.named_definitions import Read, named_definition
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Origin, Shown, TypedRows, View
from regelwerk.blocks.table.mixed_units import mixed_units
from regelwerk.blocks.table.pages import Wanted, changed_fields, read_patterns, with_rows
from regelwerk.blocks.table.reader import read_entries, read_table
from regelwerk.book.book import Book
from regelwerk.book.definitions import TABLE, Block, Definition
from regelwerk.book.names import namesakes
from regelwerk.book.page import Page
from regelwerk.book.tables.grid import Grid, csv_grid, page_grid, yaml_grid
from regelwerk.book.tables.model import Row, RuleTable
from regelwerk.book.units import UNITS, units_of
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.rule_tables import check_yaml_size
from regelwerk.document.source import Location, Piece, Source, Span
from regelwerk.document.walk import find
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.spelling.notation import format_percent
from regelwerk.expression.values import name_key
from regelwerk.messages import N_

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run

_HAS_ROWS = re.compile(r"""(?im)^(?:\{.*\b)?["']?(?:rows|file|pages)["']? *:""")
_HAS_CONDITIONS = re.compile(r"""(?im)^(?:\{.*\b| *)["']?(?:must|except)["']? *:""")


class Table(Kind):
    noun = N_("Table")
    telltale = None
    is_table = has_parts = True

    def takes_table(self, text: str) -> bool:
        return not _HAS_ROWS.search(text)

    def check_size(self, text: str, place: Location) -> None:
        check_yaml_size(text, place, in_block=True)

    def files(self, body: Source) -> Iterable[Data]:
        return filter(None, [read_yaml(body).entries().get("file")])

    def named_pages(self, body: Source, home: str) -> NamedPages:
        if "pages" not in (entries := read_entries(body)):
            return super().named_pages(body, home)
        patterns = [*zip(entries["pages"].one_or_more(), read_patterns(entries, home).patterns, strict=True)]
        return NamedPages(entries["name"].text(), patterns, entries["except"].keys if "except" in entries else {})

    def define(self, block: Block) -> Iterator[Definition]:
        below = block.below if isinstance(block.below, tree.Table) else None
        typed = [*block.page.source.typed(Span(block.node.span.start, (below or block.node).span.end))]

        def read_file(path: str, asked_at: Location) -> Source:
            source = block.read_file(path, asked_at)
            typed.append(Piece(source.text, source, 0))
            return source

        def read() -> Read:
            entries = read_entries(block.body)
            if "pages" in entries:
                wanted = read_patterns(entries, block.page.name)
                return Read(entries["name"].text().strip(), block.node.text.strip(), wanted, (), ())
            grid = page_grid(below, block.page.source) if below else None
            table, problems = read_table(entries, grid, read_file, block.language)
            formulas = [cell.formula for row in table.rows for cell in row.cells if cell.formula]
            return Read(table.name, "\n".join([_text(table), *_conditions(entries)]), table, formulas, problems)

        found = named_definition(block, TABLE, typed, read)
        words = found.body.words if isinstance(found.body, RuleTable) else ()
        yield replace(found, words=frozenset(map(name_key, words)), gathers=isinstance(found.body, Wanted))

    def completed(self, book: Book, definition: Definition) -> Definition:
        return with_rows(book, definition)

    def faults(self, book: Book, definitions: Sequence[Definition]) -> Iterator[Diagnostic]:
        """The fields of pages are read only when they are needed, so a list that sorts by one says it."""
        for one in definitions:
            if isinstance(table := one.body, RuleTable) and not table.of_pages:
                units = units_of(line.body for line in namesakes(book, one.game, UNITS))
                for at in range(table.key_count, len(table.columns)):
                    cells = (row.cells[at] for row in table.rows)
                    yield from mixed_units(table.columns[at], cells, units, book.settings.language)

    def runs(self, text: str) -> bool:
        return bool(_HAS_CONDITIONS.search(text))

    def run(self, run: Run) -> Iterator[Outcome]:
        from regelwerk.blocks.table.trial import try_conditions

        return try_conditions(run)

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterable[Change]:
        """A row that is a page is named on that page."""
        if old.value and new.value and isinstance(row := new.result, Row):
            return value_changes(row.page.name if row.page else page, old, new)
        return ()

    def show(self, view: View) -> Shown | None:
        """Nothing, where its table stands below it."""
        table = _table(view)
        return Shown((table.shown,) if table.shown else ()) if table else None

    def origin(self, view: View) -> Origin | None:
        table = _table(view)
        if table and table.shown and (origin := (first := table.rows[0].cells[0].written).source.origin(first.span)):
            return TypedRows(origin[0], partial(_grid, view.page, view.node))
        return None

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        if old.gathers or new.gathers:
            yield from changed_fields(old, new)
            return
        yield from cell_changes(new.page, new.name, _cells(old.body), _cells(new.body))
        if isinstance(old.body, RuleTable) and isinstance(new.body, RuleTable):
            was, now = _chances(old.body, language), _chances(new.body, language)
            for row in now | was:
                if (texts := [one.get(row, "–") for one in (was, now)])[0] != texts[1]:
                    yield OddsShift(new.page, old.location, new.name, new.body.roll, row, *texts)


def _table(view: View) -> RuleTable | None:
    return next((one.body for one in view.definitions if isinstance(one.body, RuleTable)), None)


def _text(table: RuleTable) -> str:
    rows = ([cell.formula.text if cell.formula else cell.text for cell in row.cells] for row in table.rows)
    return "\n".join([*([f"roll: {table.roll}"] if table.roll else []), *map(" | ".join, [table.columns, *rows])])


def _conditions(entries: dict[str, Data]) -> Iterator[str]:
    typed = ((key, entries[key]) for key in ("must", "except") if key in entries)
    return (" ".join([f"{key}:", *one.source.text[slice(*one.span)].split()]) for key, one in typed)


def _grid(page: Page, node: tree.Executable, file: Source) -> Grid:
    if file.path != page.path:
        return csv_grid(file) if file.path.lower().endswith((".csv", ".tsv")) else yaml_grid(read_yaml(file))
    blocks = find(Page(page.name, file, page.naming).document, tree.Executable)
    bodies = (block.body(file) for block in blocks if block.span.start == node.span.start)
    rows = read_yaml(next(bodies, Source(file.path, ""))).entries().get("rows")
    return yaml_grid(rows) if rows else []


def _cells(table: object) -> Cells:
    if not isinstance(table, RuleTable):
        return {}
    rows = [
        (row.label, [one.text or (one.formula.text if one.formula else "") for one in row.cells[table.key_count :]])
        for row in table.rows
    ]
    return by_row_and_column(table.columns[table.key_count :], rows)


def _chances(table: RuleTable, language: str) -> dict[str, str]:
    """By what the first column of results says, since ranges may have moved."""
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for row in table.rows:
        if row.chance is not None:
            chances["".join(cell.text for cell in row.cells[table.key_count :][:1]) or row.label] += row.chance
    return {result: format_percent(chance, language) for result, chance in chances.items()}


KIND = Table()
