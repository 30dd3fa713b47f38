"""The tokens of a table to rows and cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from regelwerk.document import tree
from regelwerk.document.grid import EMPTY_CELL
from regelwerk.document.source import Span
from regelwerk.dokuwiki.inline_reader import InlineReader, Irregular
from regelwerk.dokuwiki.lexer import Token
from regelwerk.dokuwiki.plugins import COLUMN_WIDTHS, ends_carried_cell
from regelwerk.dokuwiki.table_writer import head_size, layout, looks_like_head
from regelwerk.dokuwiki.targets import alignment
from regelwerk.messages import _

_ABOVE = tree.Raw("dokuwiki", ":::")


@dataclass(slots=True)
class _Slot:
    """A delimiter, and all up to the next one."""

    delimiter: str
    start: int
    tokens: list[Token] = field(default_factory=list)


class _UnevenSpan(Exception):
    """Cells are joined to something other than a rectangle."""


def read_table(table: Token, inlines: InlineReader) -> tree.Table:
    if not table.closed:
        raise Irregular(_("This block stays DokuWiki markup, because a style in it is never closed."))
    lines = _lines(table)
    widths = COLUMN_WIDTHS.match(inlines.text, table.start) if len(lines) > 1 else None
    lines = lines[1:] if widths else lines
    delimiters = ["".join(slot.delimiter for slot in slots) for slots in lines]
    if all(len(slots) == 1 for slots in lines):
        raise Irregular(_("This block stays DokuWiki markup, because it starts like a table, but has no cells."))
    contents = [_contents(slots, inlines) for slots in lines]
    try:
        rows = _joined(contents, 0 if widths else head_size(delimiters))
    except _UnevenSpan:
        rows = _joined(contents, None)
    ends = (slots[-1].tokens[-1].end if slots[-1].tokens else slots[-1].start + 1 for slots in lines)
    read = (
        tree.Row(_with_unseen(cells, slots[-1], inlines), Span(slots[0].start, end))
        for cells, slots, end in zip(rows, lines, ends, strict=True)
    )
    return _with_head(tree.Table(tuple(read), Span(table.start, table.end), widths[1] if widths else ""), delimiters)


def _lines(table: Token) -> list[list[_Slot]]:
    lines = [[_Slot(table.text[-1], table.start)]]
    for token in table.children:
        if token.kind == "row":
            lines.append([])
        if token.kind in ("row", "cell"):
            lines[-1].append(_Slot(token.text[-1], token.start))
        else:
            lines[-1][-1].tokens.append(token)
    return lines


def _contents(slots: Sequence[_Slot], inlines: InlineReader) -> list[tree.Cell | None]:
    """None stands for a place that continues the cell on its left."""
    ignored = list(
        takewhile(lambda slot: not slot.tokens, slots[:-1])
    )  # at a row's start they have nothing to continue
    cells: list[tree.Cell | None] = [
        tree.Cell((tree.Raw("dokuwiki", slot.delimiter),), slot.delimiter == "^") for slot in ignored
    ]
    cells += (_cell(slot, inlines) if slot.tokens else None for slot in slots[len(ignored) : -1])
    return cells or [EMPTY_CELL]


def _joined(contents: Sequence[Sequence[tree.Cell | None]], head: int | None) -> list[list[tree.Cell]]:
    """No cell reaches from the head into the body. Without a `head`, `:::` stays raw markup in a cell of its own."""
    rows: list[list[tree.Cell]] = []
    above: list[tuple[int, int]] = []  # for each column, in which row and at which index its cell is found
    for number, line in enumerate(contents):
        above = [] if number == head else above
        origins: list[tuple[int, int]] = []
        rows.append([])
        for column, cell in enumerate(line):
            continues = cell is not None and head is not None and cell.children == (_ABOVE,)
            if cell is not None and not (continues and column < len(above)):
                origins.append((number, len(rows[-1])))
                rows[-1].append(replace(cell, children=()) if continues else cell)
                continue
            origins.append(above[column] if continues else origins[-1])
            row, index = origins[-1]
            origin = rows[row][index]
            rows[row][index] = replace(origin, colspan=origin.colspan + (row == number), rowspan=number - row + 1)
        if continued := {origin for origin in origins if origin[0] < number}:
            now, before = ([one for one in enumerate(row) if one[1] in continued] for row in (origins, above))
            if now != before:
                raise _UnevenSpan
        above = origins
    return rows


def _with_unseen(cells: list[tree.Cell], last: _Slot, inlines: InlineReader) -> tuple[tree.Cell, ...]:
    """The wiki hides what stands behind a row's last delimiter. It is kept, as raw markup in the last cell."""
    if not (rest := [token for token in last.tokens if token.text.strip()]):
        return tuple(cells)
    if not cells:
        raise Irregular(_("This block stays DokuWiki markup, because text stands behind a row's last delimiter."))
    unseen = inlines.raw(Token("raw", "", last.start, rest[-1].end - rest[-1].text.endswith("\n")))
    return (*cells[:-1], replace(cells[-1], children=(*cells[-1].children, unseen)))


def _cell(slot: _Slot, inlines: InlineReader) -> tree.Cell:
    header, tokens = slot.delimiter == "^", slot.tokens
    span = Span(slot.start + 1, tokens[-1].end)
    if tokens[0].kind == "above":
        return tree.Cell((_ABOVE,), header, span=span)
    if len(tokens) > 1 and tokens[-1].kind == "above" and tokens[-2].kind not in ("text", "blank"):
        raise Irregular(_("This block stays DokuWiki markup, because `:::` shares a cell with other markup."))
    children = inlines.line(tokens)
    typed = inlines.text[slice(*span)]
    if typed.endswith(" ") and ends_carried_cell(typed.rstrip(" ")) and isinstance(closer := children[-1], tree.Raw):
        children = (*children[:-1], replace(closer, text=closer.text + " "))
    before, after = (token.kind == "blank" and token.text != " " for token in (tokens[0], tokens[-1]))
    return tree.Cell(children, header, alignment(before, after) if children else "", span=span)


def _with_head(table: tree.Table, typed: Sequence[str]) -> tree.Table:
    """Mark the rows for which the usual choice of delimiters would give another head than the author's did."""
    usual = [delimiters for _, delimiters in layout(table)]
    if head_size(usual) == head_size(typed):
        return table
    size = len(list(takewhile(looks_like_head, typed)))
    rows = (
        replace(row, head=number < size)
        if number <= size and looks_like_head(usual[number]) != (number < size)
        else row
        for number, row in enumerate(table.children)
    )
    table = replace(table, children=tuple(rows))
    if head_size(delimiters for _, delimiters in layout(table)) != head_size(typed):
        raise Irregular(_("This block stays DokuWiki markup, because a row of its head has no cells."))
    return table
