"""`fields`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import click

from regelwerk.book.book import Book
from regelwerk.book.definitions import TABLE, Definition
from regelwerk.book.names import definitions
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.page_rows import table_of_pages
from regelwerk.book.tables.patterns import pages_found, pattern_on
from regelwerk.checks.field_census import KINDS, Census, Column, census_of, likely_folders, tally_of
from regelwerk.cli import counts, terminal
from regelwerk.cli.columns import aligned, heading, one_line
from regelwerk.cli.options import open_book, with_option
from regelwerk.document.diagnostics import BookError, refusal, suggestion
from regelwerk.document.source import Location
from regelwerk.expression.values import name_key
from regelwerk.messages import _, ngettext

_RARE = 0.1
_ALWAYS_LISTED = 30
_LISTED_ODDITIES = 30
_RESULTS = ("passed", "failed", "skipped", "excused")

_Found = tuple[Census, dict[str, Counter[str]]]


@click.command()
@click.argument("table", required=False, metavar="[TABLE|FOLDER]")
@click.option("--all", "shows_all", is_flag=True, help="Also list the rare fields, and every odd page.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print the list.")
@with_option
def fields(table: str | None, shows_all: bool, style: str, with_ids: tuple[str, ...]) -> None:
    """List the fields that a table's pages have, and the pages that are odd."""
    book = open_book(with_ids)
    found = _asked_for(book, table) if table else [_of(book, one) for one in definitions(book) if one.gathers]
    folders = {} if found else likely_folders(book)
    if style == "json":
        likely = [{"folder": name, "pages": count, "fields": labels} for name, (count, labels) in folders.items()]
        terminal.echo_json({"tables": [_as_json(*one) for one in found], "folders": likely})
    elif found:
        terminal.echo("\n\n".join("\n".join(_lines(*one, shows_all)) for one in found))
    else:
        terminal.echo("\n".join(_without_tables(folders)))


def _of(book: Book, definition: Definition) -> _Found:
    if not isinstance(definition.body, RuleTable):
        raise BookError(*definition.problems)
    return census_of(definition.body), tally_of(book, definition)


def _asked_for(book: Book, typed: str) -> list[_Found]:
    """A folder or a pattern shows what a table of it would hold."""
    tables = [one for one in definitions(book) if one.sort == TABLE]
    if named := [one for one in tables if one.key == name_key(typed) and "/" not in typed]:
        return [_of(book, one) for one in named]
    place, path = Location("<TABLE>"), typed.replace("\\", "/")
    for inside in (path, path.removeprefix("./").removeprefix(f"{book.settings.rules}/")):
        for pattern in (inside, f"{inside}/", f"{inside}/**"):
            if names := pages_found([pattern_on("", pattern, place)], book.pages, ""):
                pages = [book.pages[name] for name in names]
                return [(census_of(table_of_pages(typed, pages, book.settings.language, place)), {})]
    known = [*(one.name for one in tables), *likely_folders(book)]
    message = _("There is no table and no folder `{name}`.", name=typed)
    raise refusal("name-unknown", place, message, suggestion(typed, known, _("Name a folder with pages.")))


def _lines(census: Census, tally: dict[str, Counter[str]], shows_all: bool) -> Iterator[str]:
    table, total = census.table, len(census.table.rows)
    size = counts.pages(total) if table.of_pages else ngettext("{count:,} row", "{count:,} rows", total)
    yield heading(f"{table.name}: {size}")
    is_all = shows_all or len(census.columns) <= _ALWAYS_LISTED
    listed = [one for one in census.columns if is_all or (one.rows > 1 and one.rows >= _RARE * total)]
    head = (_("Name"), _("Pages") if table.of_pages else _("Rows"), _("Kind"), _("Example"))
    rows = [(one.name, str(one.rows), _kinds(one), _short(one.example)) for one in listed]
    yield from aligned([head, *rows], indent=2)
    if rare := len(census.columns) - len(listed):
        yield "  " + ngettext("and {count:,} rare field (`--all`)", "and {count:,} rare fields (`--all`)", rare)
    if tally:
        head_of_tally = (_("Condition"), _("passed"), _("failed"), _("skipped"), _("excused"))
        results = [(_short(name), *(str(one[result]) for result in _RESULTS)) for name, one in tally.items()]
        yield from ("", *aligned([head_of_tally, *results], indent=2))
    if odd := len({one.row for one in census.oddities}):
        title = _("Odd pages") if table.of_pages else _("Odd rows")
        shown = census.oddities if shows_all else census.oddities[:_LISTED_ODDITIES]
        yield from ("", heading(f"{title} ({odd})"))
        yield from ("  " + one_line(f"{one.location.file_and_line}: {one.message}") for one in shown)
        if more := len(census.oddities) - len(shown):
            yield "  " + _("and {count:,} more (`--all`)", count=more)


def _kinds(column: Column) -> str:
    if len(column.kinds) == 1:
        return _(KINDS[next(iter(column.kinds))])
    return ", ".join(f"{_(KINDS[kind])} ({count})" for kind, count in column.kinds.items())


def _short(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def _without_tables(folders: dict[str, tuple[int, list[str]]]) -> Iterator[str]:
    yield _("No `table` block of this book has `pages:`.")
    if folders:
        yield _("The pages of these folders share fields. `regelwerk fields FOLDER` shows them.")
        rows = [(name or ".", counts.pages(count), _short(", ".join(own))) for name, (count, own) in folders.items()]
        yield from aligned(rows, indent=2)


def _as_json(census: Census, tally: dict[str, Counter[str]]) -> dict[str, object]:
    return {
        "name": census.table.name,
        "rows": len(census.table.rows),
        "fields": [one._asdict() for one in census.columns],
        "conditions": [{"name": name, **{result: one[result] for result in _RESULTS}} for name, one in tally.items()],
        "odd": [
            {
                "path": one.location.path,
                "line": one.location.line,
                "column": one.location.column,
                "row": one.row,
                "field": one.field or None,
                "what": one.what,
                "message": one.message,
            }
            for one in census.oddities
        ],
    }
