"""A table's cells, from wherever they stand: in the page, in `rows:`, or in a YAML or CSV file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import refusal, suggestion
from regelwerk.document.grid import Covered, grid_of
from regelwerk.document.rule_tables import check_size
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find, plain_text
from regelwerk.expression.values import text_key
from regelwerk.messages import N_, _

_ROW_SHAPE = N_("Write each row as `- {{Column: value, …}}`, or as `- [a, b]` after a first such row with the headers.")


@dataclass(frozen=True, slots=True)
class Written:
    """One cell as it was typed."""

    text: str
    source: Source
    span: Span
    claim: tree.Claim | None = None
    """Its first claim."""

    @property
    def location(self) -> Location:
        return self.source.locate(self.span)


Grid = list[list[Written]]
"""The header, then the rows. They may differ in length."""


def page_grid(table: tree.Table, source: Source) -> Grid:
    """A cell that spans several places stands in each of them."""
    cells = [(cell, cell.span if cell.span.end else row.span) for row in table.children for cell in row.children]
    check_size(sum(cell.colspan * cell.rowspan for cell, _ in cells), source.locate(table.span))
    typed = {
        id(cell): Written(plain_text(cell.children), source, span, next(find(cell, tree.Claim), None))
        for cell, span in cells
    }
    return [
        [typed.get(id(one.cell if isinstance(one, Covered) else one)) or Written("", source, row.span) for one in line]
        for line, row in zip(grid_of(table), table.children, strict=True)
    ]


def yaml_grid(data: Data) -> Grid:
    if not isinstance(data.value, tuple) and not data.is_empty:
        raise data.refusal("yaml-wrong-value", _("Expected a list of rows here."), _(_ROW_SHAPE))
    rows = data.items()
    if not rows or isinstance(rows[0].value, tuple):
        return [[_written(cell) for cell in row.items()] for row in rows]
    if not isinstance(rows[0].value, dict):
        raise rows[0].refusal("yaml-wrong-value", _("Expected a row here."), _(_ROW_SHAPE))
    titles = {text_key(title): title for title in rows[0].entries()}
    check_size(len(titles) * len(rows), data.location)
    return [[_written(rows[0].keys[title]) for title in titles.values()], *(_by_title(row, titles) for row in rows)]


def _by_title(row: Data, titles: dict[str, str]) -> list[Written]:
    cells: dict[str, Written] = {}
    for title, cell in row.entries().items():
        if text_key(title) not in titles:
            hint = suggestion(title, titles.values(), _("The first row names all columns."))
            raise row.keys[title].refusal(
                "table-unknown-column", _("The first row has no column `{title}`.", title=title), hint
            )
        if text_key(title) in cells:
            raise row.keys[title].refusal(
                "yaml-duplicate-key", _("The column `{title}` stands twice.", title=title), _("Keep one of them.")
            )
        cells[text_key(title)] = _written(cell)
    return [cells.get(key) or Written("", row.source, row.span) for key in titles]


def _written(cell: Data) -> Written:
    return _plain(cell.text(), cell.source, cell.span)


def _plain(text: str, source: Source, span: Span) -> Written:
    if "]{=" in text:
        message = _("Cells in `rows:` and in files are plain text, so this claim would not be worked out.")
        raise refusal(
            "table-wrong-cell", source.locate(span), message, _("Write the table in the page, below its block.")
        )
    return Written(" ".join(text.split()), source, span)


def csv_grid(source: Source) -> Grid:
    """As spreadsheets save it: with any usual separator, empty rows and columns, and a title above the header."""
    declared = re.match(r'"?sep=(.)"?\n', source.text)
    separator = declared[1] if declared else _separator(source.text)
    unquoted = re.sub(r'"[^"]*"', "", source.text)
    check_size(unquoted.count(separator) + unquoted.count("\n"), Location(source.path))
    rows = [row for row in _csv_rows(source, separator, declared.end() if declared else 0) if _filled(row)]
    margin = min((_filled(row)[0] for row in rows), default=0)
    first = next((number for number, row in enumerate(rows) if len(_filled(row)) > 1), 0)
    has_empty_corner = first and _filled(rows[first - 1]) == [margin + 1] and len(_filled(rows[first])) == 2
    rows = rows[first - bool(has_empty_corner) :]
    margin = min((_filled(row)[0] for row in rows), default=0)
    return [row[margin : _filled(row)[-1] + 1] for row in rows]


def _filled(row: list[Written]) -> list[int]:
    return [number for number, cell in enumerate(row) if cell.text]


def _separator(text: str) -> str:
    """A comma comes last, since in a file with semicolons it may stand in every line as a decimal comma."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text[:100_000]).split("\n") if line.strip()]
    counts = {separator: sum(separator in line for line in lines) for separator in "\t;,"}
    return next(
        (separator for separator in "\t;" if 2 * counts[separator] > len(lines)), max(counts, key=counts.__getitem__)
    )


def _csv_rows(source: Source, separator: str, offset: int) -> Iterator[list[Written]]:
    """Python's csv module would do, if it told where each cell stands."""
    sign = re.escape(separator)
    field = re.compile(rf'(?: *"(?P<quoted>(?:[^"]++|"")*+)" *|(?! *")(?P<bare>[^{sign}\n]*))(?P<end>{sign}|\n|\Z)')
    row: list[Written] = []
    while offset < len(source.text) or row:
        if not (found := field.match(source.text, offset)):
            hint = _('End the cell with `"`, and write a quote mark inside it twice.')
            raise refusal("table-csv-syntax", source.locate(offset), _("This cell's quote marks do not match."), hint)
        text = found["bare"] if found["quoted"] is None else found["quoted"].replace('""', '"')
        row.append(_plain(text, source, Span(offset, found.start("end"))))
        offset = found.end()
        if found["end"] != separator:
            yield row
            row = []


def as_tree(grid: Grid) -> tree.Table:
    def cell(written: Written, header: bool) -> tree.Cell:
        if bold := re.fullmatch(r"\*\*([^*]+)\*\*", written.text):
            return tree.Cell((tree.Styled("strong", (tree.Text(bold[1]),)),), header)
        return tree.Cell((tree.Text(written.text),) if written.text else (), header)

    return tree.Table(tuple(tree.Row(tuple(cell(one, row is grid[0]) for one in row)) for row in grid))
