"""The block rules for a mask that has a line to itself, for lists of definitions, and for kramdown's tables."""

from __future__ import annotations

import re
from itertools import takewhile

from markdown_it.rules_block import StateBlock

from regelwerk.markdown.dialects.column_tables import column_table
from regelwerk.markdown.dialects.columns import LaidCell, LaidRow, Line
from regelwerk.markdown.tables import split_row, table

_RULER = re.compile(r"[|: +]*+[-=][-=|: +]*+")
_DEFINITION = re.compile(r":[ \t]{1,7}(?=\S)")


def mark_line(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """It comes out as a paragraph. Between two rows it is a row, or it would cut their table in two."""
    mark = state.env["masked"].only_mark(text := _line(state, first))
    if not (mark and mark.block) or state.is_code_block(first):
        return False
    if silent:
        return not (first + 1 < end and _line(state, first - 1)[:1] == _line(state, first + 1)[:1] == "|")
    state.line = first + 1
    state.push("paragraph_open", "p", 1).map = [first, state.line]
    state.tokens[-1].hidden = True  # so that it does not make its list a loose one
    inline = state.push("inline", "", 0)
    inline.content, inline.map = text.strip(), [first, state.line]
    state.push("paragraph_close", "p", -1)
    return True


def definition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """`: text` below a term comes out as a quote. Beside a table it is a caption, and stays a paragraph."""
    start = state.bMarks[first] + state.tShift[first]
    if not (mark := _DEFINITION.match(state.src, start, state.eMarks[first])) or state.is_code_block(first):
        return False
    if silent:
        return True
    last = state.tokens[-1] if state.tokens else None
    if not last or not (last.type == "paragraph_close" or (last.nesting < 0 and last.markup == ":")):
        return False
    if state.isEmpty(first - 1) and _table_follows(state, first, end):
        return False
    opening = state.push("blockquote_open", "blockquote", 1)
    outer = state.blkIndent, state.tShift[first], state.sCount[first]
    state.tShift[first] += len(mark[0])
    state.blkIndent = state.sCount[first] = state.sCount[first] + min(len(mark[0].expandtabs(4)), 4)
    state.md.block.tokenize(state, first, end)
    state.blkIndent, state.tShift[first], state.sCount[first] = outer
    opening.markup, opening.map = ":", [first, state.line]
    state.push("blockquote_close", "blockquote", -1).markup = ":"
    return True


def bare_table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """kramdown needs no ruler below the first row, and allows one anywhere. What stands above the first is the head."""
    if not _line(state, first).startswith("|") or state.is_code_block(first):
        return False
    numbers = takewhile(
        lambda at: state.sCount[at] >= state.blkIndent and _line(state, at)[:1] == "|", range(first, end)
    )
    lines = [Line(state, number) for number in numbers]
    rulers = [at for at, line in enumerate(lines) if _RULER.fullmatch(line.text)]
    head_end, rows = next((at for at in rulers if 0 < at < len(lines) - 1), 0), []
    for at, line in enumerate(lines):
        if not _RULER.fullmatch(line.text) and (cells := split_row(state.src, line.span)):
            rows.append(LaidRow(line.span, [LaidCell([cell], at < head_end, "") for cell in cells]))
    if rows and not silent:
        token = state.push("column_table", "table", 0)
        token.meta, state.line = {"rows": rows, "start": lines[0].span.start}, first + len(lines)
        token.map = [first, state.line]
    return bool(rows)


def _table_follows(state: StateBlock, line: int, end: int) -> bool:
    line = next((one for one in range(line, min(line + 9, end)) if state.isEmpty(one)), end) + 1
    return line < end and (table(state, line, end, True) or column_table(state, line, end, True))


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
