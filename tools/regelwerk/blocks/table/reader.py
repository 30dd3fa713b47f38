"""From a `table` block and its cells to a rule table, with all that is wrong with it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from regelwerk.blocks.table.coverage import Coverage, read_coverage, spelt
from regelwerk.blocks.table.doubts import (
    doubtful_decimals,
    doubtful_numbers,
    doubtful_tens,
    missing_header,
    ranges_turned_dates,
)
from regelwerk.book.tables import grid as table_grid
from regelwerk.book.tables.columns import read_column
from regelwerk.book.tables.grid import Grid, Written
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Interval, Key, read_keys, read_whole_keys, without_mark
from regelwerk.book.tables.model import Cell, Row, RuleTable
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, error, has_errors
from regelwerk.document.rule_tables import check_size, check_yaml_size
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.limits import Mistake
from regelwerk.expression.values import text_key
from regelwerk.messages import _

MAX_KEY_COLUMNS = 10

ReadFile = Callable[[str, Location], Source]
"""Takes a path as the page names it, and the place where it does."""


def read_entries(block: Source) -> dict[str, Data]:
    return read_yaml(block).fields(("name",), ("keys", "roll", "domain", "rows", "file", "pages", "must", "except"))


def read_table(
    fields: dict[str, Data], below: Grid | None, read_file: ReadFile, language: str
) -> tuple[RuleTable, list[Diagnostic]]:
    """Raises a BookError if no table can be made of it at all."""
    name = fields["name"]
    header, *body = _grid(fields, below, read_file)
    key_count = fields["keys"].integer(1, min(len(header), MAX_KEY_COLUMNS)) if "keys" in fields else 1
    check_size(len(header) * len(body), name.location)
    defects = [*_repeated_headers(header), *_extra_cells(header, body)]
    body = [(row + [replace(row[-1], text="", claim=None)] * (len(header) - len(row))) for row in body]
    columns = [read_column([row[place] for row in body], language) for place in range(len(header))]
    titles = tuple(cell.text for cell in header)
    coverage = read_coverage(fields, titles[:key_count], [row[:key_count] for row in body], language)
    try:
        keyed = _best_keyed(columns, coverage, language)
    except Mistake as mistake:
        raise mistake.at(name.location) from None
    defects.extend(keyed.overlaps)
    problems = [*keyed.problems, *missing_header(header[0], keyed.rows[0].keys[0], language)]
    is_in_page = "rows" not in fields and "file" not in fields
    for written_alike in columns if is_in_page else [[cell for column in columns for cell in column]]:
        defects.extend(doubtful_numbers(written_alike, language))
    refused = {found.location for found in defects}
    for column in columns:
        doubts = (*doubtful_tens(column), *doubtful_decimals(column, language))
        problems.extend(found for found in doubts if found.location not in refused)
    problems.extend(found for column in columns[:key_count] for found in ranges_turned_dates(column))
    shown = None if is_in_page else table_grid.as_tree([header, *body])
    rolls, roll = keyed.coverage.rolls, keyed.coverage.roll
    table = RuleTable(name.text().strip(), titles, key_count, keyed.rows, keyed.index, rolls, roll, shown, (*defects,))
    return table, defects + problems


def _grid(fields: dict[str, Data], below: Grid | None, read_file: ReadFile) -> Grid:
    if "rows" in fields and "file" in fields:
        raise fields["file"].refusal(
            "table-source", _("This table has both `rows:` and `file:`."), _("Keep one of them.")
        )
    origin = fields.get("rows") or fields.get("file") or fields["name"]
    if "rows" in fields:
        grid = table_grid.yaml_grid(origin)
    elif "file" in fields:
        grid = _file_grid(origin, read_file)
    elif below is None:
        hint = _("Put a table straight below the block, after an empty line. Or give `rows:` or `file:`.")
        raise origin.refusal("table-source", _("No table follows this block."), hint)
    else:
        grid = below
    header = grid[0] if grid else []
    body = [row for row in grid[1:] if any(cell.text or cell.claim for cell in row)]
    if not header or not body:
        raise origin.refusal("table-source", _("This table has no rows."), _("Give it a header and at least one row."))
    return [header, *body]


def _file_grid(entry: Data, read_file: ReadFile) -> Grid:
    path = entry.text().strip()
    ending = path.rpartition(".")[2].lower()
    if ending not in ("csv", "tsv", "yml", "yaml"):
        hint = _("Name a `.csv` or `.yaml` file. A spreadsheet program can save as CSV.")
        raise entry.refusal("table-source", _("`{path}` is no kind of file that rows are read from.", path=path), hint)
    source = read_file(path, entry.location)
    if ending.endswith("sv"):
        return table_grid.csv_grid(source)
    check_yaml_size(source.text, Location(source.path), in_block=False)
    return table_grid.yaml_grid(read_yaml(source))


def _repeated_headers(header: Sequence[Written]) -> Iterator[Diagnostic]:
    seen: dict[str, Written] = {}
    for cell in header:
        if cell.text and seen.setdefault(text_key(cell.text), cell) is not cell:
            message = _("Two columns are called `{text}`.", text=cell.text)
            yield error(
                "table-duplicate-column", cell.location, message, _("Rename one, so that formulas can name each.")
            )


def _extra_cells(header: Sequence[Written], body: Grid) -> Iterator[Diagnostic]:
    for row in body:
        if extra := next((cell for cell in row[len(header) :] if cell.text or cell.claim), None):
            message = _("This row has more cells than the header's {count}.", count=len(header))
            hint = _(
                "Add a header for it. If the separator belongs to a cell, write `\\|` in a page and quote it in CSV."
            )
            yield error("table-extra-cell", extra.location, message, hint)


@dataclass(frozen=True, slots=True)
class _Keyed:
    """The rows under one reading of their keys."""

    rows: tuple[Row, ...]
    index: KeyIndex
    coverage: Coverage
    overlaps: list[Diagnostic]
    problems: list[Diagnostic]

    @property
    def is_sound(self) -> bool:
        return not self.overlaps and not has_errors(self.problems)


def _best_keyed(columns: Sequence[Sequence[Cell]], coverage: Coverage, language: str) -> _Keyed:
    """`4,5` is two values under a roll and else a decimal, unless only the other reading gives each value one row."""
    places, is_rolled = range(len(coverage.demands)), any(coverage.rolls)

    def keys(as_lists: bool) -> list[list[tuple[Key, ...]]]:
        return [_key_column(columns[at], coverage, at, language, as_lists) for at in places]

    likely = keys(as_lists=is_rolled)
    first = _keyed(columns, likely, coverage, language)
    if not first.is_sound and any(coverage.demands) and (other := keys(as_lists=not is_rolled)) != likely:
        second = _keyed(columns, other, coverage, language)
        first = second if second.is_sound else first
    if wrong := _wrong_keys(first.rows):
        raise BookError(*wrong)
    return first


def _keyed(
    columns: Sequence[Sequence[Cell]], key_columns: list[list[tuple[Key, ...]]], coverage: Coverage, language: str
) -> _Keyed:
    coverage, keys = coverage.for_keys(key_columns), list(zip(*key_columns, strict=True))
    rows = tuple(_row(cells, key, coverage) for cells, key in zip(zip(*columns, strict=True), keys, strict=True))
    index = KeyIndex(keys, len(key_columns))
    problems = _wrong_keys(rows) or list(coverage.problems(rows, index))
    return _Keyed(rows, index, coverage, list(_overlaps(rows, index, language)), problems)


def _row(cells: Sequence[Cell], keys: tuple[tuple[Key, ...], ...], coverage: Coverage) -> Row:
    """Where `2,12` is two keys, its cell is no decimal either."""
    front = (Cell(cell.written, cell.text) if key[1:] else cell for cell, key in zip(cells, keys, strict=False))
    return Row((*front, *cells[len(keys) :]), keys, coverage.chance(keys))


def _key_column(
    cells: Sequence[Cell], coverage: Coverage, place: int, language: str, as_lists: bool
) -> list[tuple[Key, ...]]:
    double_zero = 0 if coverage.includes_zero(place) else 100
    read = read_whole_keys if as_lists and coverage.is_whole(place) else read_keys
    # A footnote's mark is no part of a key, unless nothing else tells two rows apart.
    texts = [without_mark(cell.text) for cell in cells]
    marked = Counter(
        text_key(bare) for bare, _typed in {*zip(texts, (text_key(cell.text) for cell in cells), strict=True)}
    )
    texts = [bare if marked[text_key(bare)] == 1 else cell.text for bare, cell in zip(texts, cells, strict=True)]
    keys = [
        (text_key(text),) if _is_letters(cell) else read(text, language, double_zero)
        for cell, text in zip(cells, texts, strict=True)
    ]
    units = [_unit(cell.text) if isinstance(key[0], Interval) else "" for cell, key in zip(cells, keys, strict=True)]
    shortest = min(filter(None, units), key=len, default="")
    if not all(unit.startswith(shortest) and len(unit) - len(shortest) < 3 for unit in units if unit):
        # `1 Stunde` and `1 Tag` are two words, and not twice the number 1.
        keys = [(text_key(cell.text),) if unit else key for cell, key, unit in zip(cells, keys, units, strict=True)]
    return keys


def _is_letters(cell: Cell) -> bool:
    """`V S` among text. A lone `V` stays 5 as a key, since that is what `t[V]` asks for."""
    return isinstance(cell.value, str) and bool(re.fullmatch(r"[IVX]+ [^\W\dIVX]+", cell.text))


def _unit(text: str) -> str:
    found = re.search(r"\d[+.]?\s?(?!(?:st|nd|rd|th)$)([^\W\d]+)\.?$", text)
    return found[1].lower() if found else ""


def _wrong_keys(rows: Sequence[Row]) -> list[Diagnostic]:
    return [found for row in rows for pair in zip(row.cells, row.keys, strict=False) if (found := _wrong_key(*pair))]


def _wrong_key(cell: Cell, keys: tuple[Key, ...]) -> Diagnostic | None:
    if not cell.text:
        hint = _("Write a word, a number or a range. A claim in a key needs its text, as in `[3]{{= x}}`.")
        return error("table-wrong-key", cell.location, _("This row has no key."), hint)
    if any(isinstance(key, Interval) and key.start >= key.stop for key in keys):
        return error(
            "table-wrong-key",
            cell.location,
            _("`{text}` runs backwards.", text=cell.text),
            _("Put the lower number first."),
        )
    return None


def _overlaps(rows: Sequence[Row], index: KeyIndex, language: str) -> Iterator[Diagnostic]:
    for overlap in index.overlaps:
        first, second = rows[overlap.first], rows[overlap.second]
        message = _(
            "The rows `{first}` (line {line}) and `{second}` overlap at {keys}.",
            first=first.label,
            line=first.location.line,
            second=second.label,
            keys=spelt(overlap.at, second.words, language),
        )
        hint = _("Give each value one row, as in `bis 10`, `11–20`, `ab 21`.")
        if isinstance(overlap.at[-1], str):
            hint = _("Rename one of them. If the next column tells them apart, add it to the keys with `keys:`.")
        yield error("table-overlap", second.location, message, hint)
