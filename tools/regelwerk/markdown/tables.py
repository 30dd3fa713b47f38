"""The block rule for pipe tables.

markdown-it's own rule drops the cells that a row has beyond its header, and forgets where cells stand. This one keeps
both. As in MkDocs, a pipe inside a code span does not end the cell.
"""

from __future__ import annotations

import re

from markdown_it.rules_block import StateBlock

from regelwerk.document.source import Span
from regelwerk.document.tree import Alignment

_RULER_CELL = re.compile(r"(:?)-+(:?)")
_ALIGNMENTS: dict[tuple[str, ...], Alignment] = {
    ("", ""): "",
    (":", ""): "left",
    ("", ":"): "right",
    (":", ":"): "center",
}
_CELL_SYNTAX = re.compile(r"\\.|`+|\|")


def table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Pushes one token, whose `meta` has the columns' alignments and, for each row, its span and its cells' spans."""
    if first + 2 > end or state.sCount[first + 1] < state.blkIndent:
        return False
    ruler = _line(state, first + 1)
    if not state.src.startswith(("|", "-", ":"), ruler.start) or state.src.startswith("- ", ruler.start):
        return False
    head = _line(state, first)
    marks = [_RULER_CELL.fullmatch(state.src, *cell) for cell in split_row(state.src, ruler)]
    if not marks or not all(marks) or "|" not in state.src[ruler.start : ruler.end]:
        return False
    if "|" not in state.src[head.start : head.end] or state.is_code_block(first) or state.is_code_block(first + 1):
        return False
    if silent:
        return True

    lines = [head]
    line = first + 2
    while line < end and _continues(state, line, end):
        lines.append(_line(state, line))
        line += 1
    token = state.push("table", "table", 0)
    token.map = [first, line]
    token.meta = {
        "alignments": [_ALIGNMENTS[mark.groups()] for mark in marks if mark],
        "rows": [(span, split_row(state.src, span)) for span in lines],
    }
    state.line = line
    return True


def split_row(text: str, line: Span) -> list[Span]:
    """The spans of a row's cells, without the blanks around them."""
    row = text[line.start : line.end].rstrip(" \t")
    parts = _split_around_code(row) if "`" in row or "\\" in row else row.split("|")
    cells = []
    offset = line.start
    for part in parts:
        content = part.strip(" \t")
        start = offset + (part.find(content) if content else len(part))
        cells.append(tuple.__new__(Span, (start, start + len(content))))  # twice as fast as `Span(…)`
        offset += len(part) + 1
    return cells[not parts[0] : len(cells) - (not parts[-1])]


def _split_around_code(row: str) -> list[str]:
    marks = list(_CELL_SYNTAX.finditer(row))
    last_of = {mark[0]: index for index, mark in enumerate(marks)}
    parts, start, open_ticks = [], 0, ""
    for index, mark in enumerate(marks):
        if open_ticks:
            open_ticks = "" if mark[0] == open_ticks else open_ticks
        elif mark[0] == "|":
            parts.append(row[start : mark.start()])
            start = mark.end()
        elif mark[0][0] == "`" and last_of[mark[0]] > index:
            open_ticks = mark[0]
    return [*parts, row[start:]]


def _line(state: StateBlock, line: int) -> Span:
    return Span(state.bMarks[line] + state.tShift[line], state.eMarks[line])


def _continues(state: StateBlock, line: int, end: int) -> bool:
    if state.isEmpty(line) or state.sCount[line] < state.blkIndent or state.is_code_block(line):
        return False
    if state.src[state.bMarks[line] + state.tShift[line]] == "|":
        return True
    return not any(starts(state, line, end, True) for starts in state.md.block.ruler.getRules("blockquote"))
