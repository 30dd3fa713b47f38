"""From a `table` block and its cells to a rule table, with all that is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from regelwerk.book.tables import grid as table_grid
from regelwerk.book.tables.coverage import Coverage, read_coverage, spelt
from regelwerk.book.tables.doubts import doubtful_numbers, ranges_turned_dates
from regelwerk.book.tables.grid import Grid, Written
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Interval, Key, read_keys
from regelwerk.book.tables.model import Cell, Row, RuleTable, read_column
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.limits import Mistake
from regelwerk.expression.values import text_key

MAX_KEY_COLUMNS = 10

ReadFile = Callable[[str, Location], Source]
"""Takes a path as the page names it, and the place where it does."""


def read_table(
    block: Source, below: Grid | None, read_file: ReadFile, language: str
) -> tuple[RuleTable, list[Diagnostic]]:
    """Raises a BookError if no table can be made of it at all."""
    fields = read_yaml(block).fields(("name",), ("keys", "roll", "domain", "rows", "file"))
    name = fields["name"]
    header, *body = _grid(fields, below, read_file)
    key_count = fields["keys"].integer(1, min(len(header), MAX_KEY_COLUMNS)) if "keys" in fields else 1
    table_grid.check_size(len(header) * len(body), name.location)
    defects = [*_repeated_headers(header), *_extra_cells(header, body)]
    body = [(row + [replace(row[-1], text="", claim=None)] * (len(header) - len(row))) for row in body]
    columns = [read_column([row[place] for row in body], language) for place in range(len(header))]
    titles = tuple(cell.text for cell in header)
    coverage = read_coverage(fields, titles[:key_count], [row[:key_count] for row in body], language)
    keys = list(zip(*(_key_column(columns[at], coverage, at, language) for at in range(key_count)), strict=True))
    cells = zip(*columns, strict=True)
    rows = tuple(Row(row, key, coverage.chance(key)) for row, key in zip(cells, keys, strict=True))
    try:
        index = KeyIndex(keys, key_count)
        problems = list(coverage.problems(rows, index))
    except Mistake as mistake:
        raise mistake.at(name.location) from None
    defects.extend(_overlaps(rows, index, language))
    is_in_page = "rows" not in fields and "file" not in fields
    for written_alike in columns if is_in_page else [[cell for column in columns for cell in column]]:
        defects.extend(doubtful_numbers(written_alike, language))
    problems.extend(found for column in columns[:key_count] for found in ranges_turned_dates(column))
    shown = None if is_in_page else table_grid.as_tree([header, *body])
    table = RuleTable(name.text().strip(), titles, key_count, rows, index, coverage.rolls, shown, tuple(defects))
    return table, defects + problems


def _grid(fields: dict[str, Data], below: Grid | None, read_file: ReadFile) -> Grid:
    if "rows" in fields and "file" in fields:
        raise fields["file"].refusal("table-source", "This table has both `rows:` and `file:`.", "Keep one of them.")
    origin = fields.get("rows") or fields.get("file") or fields["name"]
    if "rows" in fields:
        grid = table_grid.yaml_grid(origin)
    elif "file" in fields:
        grid = _file_grid(origin, read_file)
    elif below is None:
        hint = "Put a table straight below the block, after an empty line. Or give `rows:` or `file:`."
        raise origin.refusal("table-source", "No table follows this block.", hint)
    else:
        grid = below
    header = grid[0] if grid else []
    body = [row for row in grid[1:] if any(cell.text or cell.claim for cell in row)]
    if not header or not body:
        raise origin.refusal("table-source", "This table has no rows.", "Give it a header and at least one row.")
    return [header, *body]


def _file_grid(entry: Data, read_file: ReadFile) -> Grid:
    path = entry.text().strip()
    ending = path.rpartition(".")[2].lower()
    if ending not in ("csv", "tsv", "yml", "yaml"):
        hint = "Name a `.csv` or `.yaml` file. A spreadsheet program can save as CSV."
        raise entry.refusal("table-source", f"`{path}` is no kind of file that rows are read from.", hint)
    source = read_file(path, entry.location)
    return table_grid.csv_grid(source) if ending.endswith("sv") else table_grid.yaml_grid(read_yaml(source))


def _repeated_headers(header: Sequence[Written]) -> Iterator[Diagnostic]:
    seen: dict[str, Written] = {}
    for cell in header:
        if cell.text and seen.setdefault(text_key(cell.text), cell) is not cell:
            message = f"Two columns are called `{cell.text}`."
            yield error("table-duplicate-column", cell.location, message, "Rename one, so that formulas can name each.")


def _extra_cells(header: Sequence[Written], body: Grid) -> Iterator[Diagnostic]:
    for row in body:
        if extra := next((cell for cell in row[len(header) :] if cell.text or cell.claim), None):
            message = f"This row has more cells than the header's {len(header)}."
            hint = "Add a header for it. If the separator belongs to a cell, write `\\|` in a page and quote it in CSV."
            yield error("table-extra-cell", extra.location, message, hint)


def _key_column(cells: Sequence[Cell], coverage: Coverage, place: int, language: str) -> list[tuple[Key, ...]]:
    double_zero = 0 if coverage.includes_zero(place) else 100
    keys = [read_keys(cell.text, language, double_zero) for cell in cells]
    units = [_unit(cell.text) if isinstance(key[0], Interval) else "" for cell, key in zip(cells, keys, strict=True)]
    shortest = min(filter(None, units), key=len, default="")
    if not all(unit.startswith(shortest) and len(unit) - len(shortest) < 3 for unit in units if unit):
        # `1 Stunde` and `1 Tag` are two words, and not twice the number 1.
        keys = [(text_key(cell.text),) if unit else key for cell, key, unit in zip(cells, keys, units, strict=True)]
    if problems := [found for cell, key in zip(cells, keys, strict=True) if (found := _wrong_key(cell, key))]:
        raise BookError(*problems)
    return keys


def _unit(text: str) -> str:
    found = re.search(r"\d[+.]?\s?(?!(?:st|nd|rd|th)$)([^\W\d]+)\.?$", text)
    return found[1].lower() if found else ""


def _wrong_key(cell: Cell, keys: tuple[Key, ...]) -> Diagnostic | None:
    if not cell.text:
        hint = "Write a word, a number or a range. A claim in a key needs its text, as in `[3]{= x}`."
        return error("table-wrong-key", cell.location, "This row has no key.", hint)
    if any(isinstance(key, Interval) and key.start >= key.stop for key in keys):
        return error("table-wrong-key", cell.location, f"`{cell.text}` runs backwards.", "Put the lower number first.")
    return None


def _overlaps(rows: Sequence[Row], index: KeyIndex, language: str) -> Iterator[Diagnostic]:
    for overlap in index.overlaps:
        first, second = rows[overlap.first], rows[overlap.second]
        message = (
            f"The rows `{first.label}` (line {first.location.line}) and `{second.label}` "
            f"overlap at {spelt(overlap.at, second.words, language)}."
        )
        hint = "Give each value one row, as in `bis 10`, `11–20`, `ab 21`."
        if isinstance(overlap.at[-1], str):
            hint = "Rename one of them. If the next column tells them apart, add it to the keys with `keys:`."
        yield error("table-overlap", second.location, message, hint)
