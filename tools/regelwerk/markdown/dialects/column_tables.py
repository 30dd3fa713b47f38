"""The block rule for pandoc's simple, multiline and grid tables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from markdown_it.rules_block import StateBlock

from regelwerk.document.source import Span
from regelwerk.document.tree import Alignment
from regelwerk.markdown.dialects.columns import LaidCell, LaidRow, Line
from regelwerk.markdown.dialects.grid_tables import grid_rows

_DASHES = re.compile(r"-[- \t]*+")
_GRID_LINE = re.compile(r"\+[-=:][-=:+]*\+[ \t]*")
_Found = tuple[list[LaidRow], int]
"""The rows, and the line after the table."""


def column_table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Pushes one token, whose `meta` has the rows."""
    if first + 2 >= end or state.isEmpty(first + 1) or state.sCount[first + 1] < state.blkIndent:
        return False
    if _is(_GRID_LINE, state, first):
        found = _grid(state, first, end, silent)
    elif _is(_DASHES, state, first):
        found = _framed(state, first, end)
    else:
        found = _simple(state, first, end) if _is(_DASHES, state, first + 1) else None
    if found and not silent:
        token = state.push("column_table", "table", 0)
        token.meta, state.line = {"rows": found[0], "start": Line(state, first).span.start}, found[1]
        token.map = [first, state.line]
    return bool(found)


def _grid(state: StateBlock, first: int, end: int, silent: bool) -> _Found | None:
    if first < state.env.get("broken_grid_ends", 0):
        return None
    numbers = takewhile(lambda number: _is_inside(state, number), range(first, end))
    lines = [*takewhile(lambda line: line.text[0] in "+|", (Line(state, number) for number in numbers))]
    if rows := grid_rows(lines):
        return rows, first + len(lines)
    if not silent and len(lines) > 2:
        state.env.setdefault("broken_grids", []).append(lines[0].span)
        state.env["broken_grid_ends"] = first + len(lines)
    return None


def _simple(state: StateBlock, first: int, end: int) -> _Found | None:
    """A header, a ruler, and a row a line."""
    head, ruler = Line(state, first), Line(state, first + 1)
    if len(ruler.text.split()) < 2 or head.text.startswith(("# ", "##", "```", "~~~", "> ", "!!!", "???")):
        return None
    numbers = [*takewhile(lambda number: _is_row(state, number), range(first + 2, end))]
    if not numbers or (ruler.text.startswith("- -") and "--" not in ruler.text):
        return None
    stop = numbers[-1] + 1
    rows = _rows(ruler, [head], [[Line(state, number)] for number in numbers])
    return rows, stop + (stop < end and _is(_DASHES, state, stop))


def _framed(state: StateBlock, first: int, end: int) -> _Found | None:
    """Between two lines of dashes. Rows have several lines if there is a header, or an empty line between them."""
    second = next((number for number in range(first + 1, end) if not _is_row(state, number)), end)
    has_head = first + 1 < second < end and _is(_DASHES, state, second) and not _ends_block(state, second, end)
    ruler = second if has_head else first
    if (last := _closing_line(state, ruler + 1, end)) is None or last == ruler + 1:
        return None
    top, middle, bottom = (Line(state, number).text for number in (first, ruler, last))
    if "--" not in middle or (len(middle.split()) < 2 and not (has_head and top == middle == bottom != "---")):
        return None
    lines = [Line(state, number) for number in range(ruler + 1, last)]
    rows = [[*run] for is_text, run in groupby(lines, lambda line: bool(line.text)) if is_text]
    if not has_head and all(line.text for line in lines):
        rows = [[line] for line in lines]
    return _rows(Line(state, ruler), [Line(state, number) for number in range(first + 1, ruler)], rows), last + 1


def _closing_line(state: StateBlock, first: int, end: int) -> int | None:
    for number in range(first, end):
        if _is(_DASHES, state, number):
            return number if _ends_block(state, number, end) else None
        if not state.isEmpty(number) and state.sCount[number] < state.blkIndent:
            break
    return None


def _rows(ruler: Line, head: list[Line], body: list[list[Line]]) -> list[LaidRow]:
    groups = [(ruler.column(one.start()), len(one[0])) for one in re.finditer("-+", ruler.text)]
    edges = [0, *(start for start, _ in groups[1:]), 1 << 30]
    sample = head or body[0][:1]
    alignments = [_alignment(sample, *group, stop) for group, stop in zip(groups, edges[1:], strict=True)]

    def row(lines: list[Line]) -> LaidRow:
        cells = [
            LaidCell([Span(line.offset(start), line.offset(stop)) for line in lines], lines is head, align)
            for (start, stop), align in zip(pairwise(edges), alignments, strict=True)
        ]
        return LaidRow(Span(lines[0].span.start, lines[-1].span.end), cells)

    return [row(lines) for lines in (head, *body) if lines]


def _alignment(lines: Sequence[Line], start: int, width: int, stop: int) -> Alignment:
    """By where the header's shortest line stands above the dashes."""
    shares = (line.outline(start, stop) for line in lines)
    shortest = min(filter(None, shares), key=len, default="")
    if shortest.startswith(" "):
        return "center" if len(shortest) < width else "right"
    return "left" if 0 < len(shortest) < width else ""


def _is(pattern: re.Pattern[str], state: StateBlock, line: int) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    return bool(pattern.fullmatch(state.src, start, state.eMarks[line])) and not state.is_code_block(line)


def _is_inside(state: StateBlock, line: int) -> bool:
    return not state.isEmpty(line) and state.sCount[line] >= state.blkIndent


def _is_row(state: StateBlock, line: int) -> bool:
    return _is_inside(state, line) and not _is(_DASHES, state, line) and not _is_mark(state, line)


def _ends_block(state: StateBlock, line: int, end: int) -> bool:
    return line + 1 >= end or not _is_inside(state, line + 1) or _is_mark(state, line + 1)


def _is_mark(state: StateBlock, line: int) -> bool:
    """Such as the end of a div."""
    mark = state.env["masked"].only_mark(state.src[state.bMarks[line] : state.eMarks[line]])
    return bool(mark and mark.block)
