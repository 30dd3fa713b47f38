"""The cells of a pipe table to nodes, with their spans, headers and alignment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.markdown.extensions import ABOVE_CONTINUED, CELL_MARKS, LEFT_CONTINUED, widths_in
from regelwerk.markdown.inlines import Context, read_inlines
from regelwerk.messages import _

_ALIGNMENTS: tuple[tree.Alignment, ...] = ("left", "center", "right")
_Origin = tuple[int, int, int]
"""The row and column in which a cell starts, and its index among that row's cells."""


def read_table(
    context: Context, alignments: Sequence[tree.Alignment], lines: Sequence[tuple[Span, list[Span]]], end: int
) -> tree.Table:
    reader = _Reader(context, alignments)
    width = len(lines[0][1])
    for __, spans in lines:
        reader.add_row(spans)
        if any(span.start < span.end for span in spans[width:]):
            message = _(
                "This row has {cells} cells, the header only {width}. All of them are kept.",
                cells=len(spans),
                width=width,
            )
            hint = _("Add a column to the header, or write `\\|` for a pipe inside a cell.")
            context.problems.append(warning("markdown-extra-cells", context.source.locate(spans[width]), message, hint))
    rows = [
        tree.Row(tuple(cells), line[0], reader.heads.get(number))
        for number, (cells, line) in enumerate(zip(reader.rows, lines, strict=True))
    ]
    no_header = len(rows) > 1 and not any(cell.children or cell.rowspan > 1 for cell in rows[0].children)
    return tree.Table(tuple(rows[no_header:]), Span(rows[0].span.start, end), reader.widths)


class _Reader:
    def __init__(self, context: Context, alignments: Sequence[tree.Alignment]) -> None:
        self.context, self.alignments = context, alignments
        self.rows: list[list[tree.Cell]] = []
        self.heads: dict[int, bool] = {}
        self.header_columns: set[int] = set()
        self.above: list[_Origin] = []
        self.widths = ""

    def add_row(self, spans: Sequence[Span]) -> None:
        number, text = len(self.rows), self.context.source.text
        cells: list[tree.Cell] = []
        origins: list[_Origin] = []
        self.rows.append(cells)
        for column, span in enumerate(spans):
            typed = text[span.start : span.end]
            if typed == LEFT_CONTINUED and origins:
                origins.append(self.stretch(origins[-1], number, column))
            elif typed == ABOVE_CONTINUED and column < len(self.above):
                origins.append(self.stretch(self.above[column], number, column))
            else:
                origins.append((number, column, len(cells)))
                cells.append(self.cell(typed, span, number, column))
        self.above = origins

    def stretch(self, origin: _Origin, row: int, column: int) -> _Origin:
        first_row, first_column, index = origin
        cell = self.rows[first_row][index]
        if row == first_row:
            self.rows[first_row][index] = replace(cell, colspan=column - first_column + 1)
        else:
            self.rows[first_row][index] = replace(cell, rowspan=row - first_row + 1)
        return origin

    def cell(self, typed: str, span: Span, row: int, column: int) -> tree.Cell:
        header = row == 0 or column in self.header_columns
        align = self.alignments[column] if column < len(self.alignments) else ""
        if typed.endswith("}") and (marks := CELL_MARKS.search(typed)):
            words, typed = marks[1].split(), typed[: marks.start()].rstrip(" ")
            span = Span(span.start, span.start + len(typed))
            header = "header" in words or (header and "plain" not in words)
            align = next((word for word in _ALIGNMENTS if word in words), align)
            self.widths = widths_in(marks[1]) or self.widths
            if "row-headers" in words:
                self.header_columns.add(column)
            if "head-row" in words or "body-row" in words:
                self.heads[row] = "head-row" in words
        return tree.Cell(read_inlines(self.context, typed, [(0, span.start)], True), header, align, 1, 1, span)
