"""The tokens of a table to rows and cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.dokuwiki.inline_reader import InlineReader, Irregular
from regelwerk.dokuwiki.lexer import Token
from regelwerk.dokuwiki.table_writer import COLUMN_WIDTHS, head_size, layout, looks_like_head
from regelwerk.dokuwiki.targets import alignment


@dataclass(slots=True)
class _Slot:
    """A delimiter, and all up to the next one."""

    delimiter: str
    start: int
    tokens: list[Token] = field(default_factory=list)


def read_table(table: Token, inlines: InlineReader) -> tree.Table:
    if not table.closed:
        raise Irregular("a style in it is never closed")
    lines = _lines(table)
    delimiters = ["".join(slot.delimiter for slot in slots) for slots in lines]
    head = head_size(delimiters)
    rows: list[list[tree.Cell]] = []
    above: list[tuple[int, int]] = []
    for number, slots in enumerate(lines):
        above = _add_row(rows, slots, above if number != head else [], inlines)
    spans = (
        Span(slots[0].start, (slots[-1].tokens[-1].end if slots[-1].tokens else slots[-1].start + 1)) for slots in lines
    )
    read = tree.Table(tuple(map(tree.Row, map(tuple, rows), spans)), Span(table.start, table.end))
    return _with_head(read, delimiters)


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


def _add_row(
    rows: list[list[tree.Cell]], slots: Sequence[_Slot], above: Sequence[tuple[int, int]], inlines: InlineReader
) -> list[tuple[int, int]]:
    """`above` and the result say, for each column, in which row and at which index its cell is found."""
    number, cells = len(rows), list[tree.Cell]()
    rows.append(cells)
    origins: list[tuple[int, int]] = []
    if len(slots) == 1 or not slots[0].tokens:
        raise Irregular("a row does not start with a cell")
    for column, slot in enumerate(slots[:-1]):
        continues = bool(slot.tokens) and slot.tokens[0].kind == "above"
        if slot.tokens and not (continues and column < len(above)):
            origins.append((number, len(cells)))
            cells.append(_cell(slot, [] if continues else slot.tokens, inlines))
            continue
        origins.append(above[column] if continues else origins[-1])
        row, index = origins[-1]
        cell = rows[row][index]
        rows[row][index] = replace(cell, colspan=cell.colspan + (row == number), rowspan=number - row + 1)
    _refuse_uneven_spans(origins, above, number)
    if rest := [token for token in slots[-1].tokens if token.text.strip()]:
        if origins[-1][0] != number or not slots[-2].tokens:
            raise Irregular("text stands behind a row's last delimiter")
        unseen = inlines.raw(Token("raw", "", slots[-1].start, rest[-1].end))
        cells[-1] = replace(cells[-1], children=(*cells[-1].children, unseen))
    return origins


def _refuse_uneven_spans(origins: Sequence[tuple[int, int]], above: Sequence[tuple[int, int]], number: int) -> None:
    continued = {origin for origin in origins if origin[0] < number}
    now = [(column, origin) for column, origin in enumerate(origins) if origin in continued]
    if continued and now != [(column, origin) for column, origin in enumerate(above) if origin in continued]:
        raise Irregular("its joined cells form no rectangle")


def _cell(slot: _Slot, tokens: Sequence[Token], inlines: InlineReader) -> tree.Cell:
    header = slot.delimiter == "^"
    span = Span(slot.start + 1, slot.tokens[-1].end)
    if len(tokens) > 1 and tokens[-1].kind == "above" and tokens[-2].kind not in ("text", "blank"):
        raise Irregular("`:::` shares a cell with other markup")
    if tokens and tokens[0].text.startswith("<") and COLUMN_WIDTHS.fullmatch(typed := inlines.text[slice(*span)]):
        return tree.Cell((tree.Raw("dokuwiki", typed, span),), header, span=span)
    children = inlines.line(tokens)
    before, after = (token.kind == "blank" and token.text != " " for token in (slot.tokens[0], slot.tokens[-1]))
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
    return replace(table, children=tuple(rows))
