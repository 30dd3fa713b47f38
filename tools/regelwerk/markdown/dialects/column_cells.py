"""The cells of pandoc's tables to nodes. A cell holds only running text, so its paragraphs and items become lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import joined
from regelwerk.markdown.dialects.columns import LaidCell, LaidRow
from regelwerk.markdown.inlines import Context, read_inlines

_ITEM = re.compile(r"([-*+])[ \t]+|\d{1,3}[.)] ")


def read_column_table(context: Context, rows: Sequence[LaidRow], span: Span) -> tree.Table:
    has_blocks = context.source.text.startswith("+", span.start)
    read = (tree.Row(tuple(_cell(context, cell, has_blocks) for cell in row.cells), row.span) for row in rows)
    return tree.Table(tuple(read), span)


def _cell(context: Context, cell: LaidCell, has_blocks: bool) -> tree.Cell:
    text = context.source.text
    lines = [_trimmed(text, line) for line in cell.lines]
    nodes: list[tree.Inline] = []
    for run in _runs(text, lines, has_blocks):
        nodes += [tree.LineBreak()] if nodes else []
        if has_blocks and (item := _ITEM.match(text, *run[0])) and item[1]:
            nodes.append(tree.Text("• "))
            run[0] = Span(item.end(), run[0].end)
        offsets, position = [], 0
        for line in run:
            offsets.append((position, line.start))
            position += line.end - line.start + 1
        nodes += read_inlines(context, "\n".join(text[slice(*line)] for line in run), offsets)
    filled = [line for line in lines if line.start < line.end] or lines[:1] or [Span(0, 0)]
    return tree.Cell(joined(nodes), cell.header, cell.align, cell.colspan, cell.rowspan, filled[0])


def _runs(text: str, lines: Sequence[Span], has_blocks: bool) -> Iterator[list[Span]]:
    run: list[Span] = []
    for line in lines:
        starts_item = run and _ITEM.match(text, *line) and _ITEM.match(text, *run[0])
        if run and has_blocks and (line.start == line.end or starts_item):
            yield run
            run = []
        run += [line] if line.start < line.end else []
    yield from [run] if run else ()


def _trimmed(text: str, span: Span) -> Span:
    share = text[slice(*span)]
    start = span.start + len(share) - len(share.lstrip(" \t"))
    return Span(start, start + len(share.strip(" \t")))
