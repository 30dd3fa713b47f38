"""A list as tables, one for each group."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from regelwerk.blocks.list.selection import Column, Selection, order
from regelwerk.blocks.shown import Shown
from regelwerk.book.links import relative_target
from regelwerk.document import nodes, tree
from regelwerk.messages import _, translated

_LONG = 10
_TITLE = 1
"""The place of that column in a table of pages."""


def laid_out(selection: Selection, here: str, language: str) -> Shown:
    """Without columns, it is a list of links."""
    blocks: list[tree.Block] = []
    for heading, rows in selection.groups.items():
        blocks += nodes.caption(heading)
        if rows and not selection.columns:
            blocks.append(nodes.bullets(_linked(selection, row, selection.table.rows[row].title, here) for row in rows))
        elif rows:
            head = [_header(selection, one, language) for one in selection.columns]
            blocks.append(nodes.table(head, ([*_cells(selection, row, here)] for row in rows)))
    is_long = sum(map(len, selection.groups.values())) >= _LONG
    return Shown(tuple(blocks), "rows", selection.title, ranks=partial(_ranks, selection) if is_long else None)


def _ranks(selection: Selection) -> list[list[list[int]]]:
    tables = []
    for rows in selection.groups.values():
        columns = [[order(selection.value(one, row)) for row in rows] for one in selection.columns]
        places = [{key: rank for rank, key in enumerate(sorted(set(column)))} for column in columns]
        ranks = ([ranked[key] for key in column] for column, ranked in zip(columns, places, strict=True))
        tables.append([[*row] for row in zip(*ranks, strict=True)])
    return tables


def _header(selection: Selection, column: Column, language: str) -> str:
    if column.header != (selection.table.columns[column.place] if column.place is not None else ""):
        return column.header
    if selection.table.of_pages and column.place == _TITLE:
        return translated(_("Name"), language)
    return column.header[:1].upper() + column.header[1:]


def _cells(selection: Selection, row: int, here: str) -> Iterator[nodes.Content]:
    """The title links to the row's page, or else the first column does."""
    texts = [selection.text(one, row) for one in selection.columns]
    linking = next((at for at, one in enumerate(selection.columns) if one.place == _TITLE), 0)
    for at, text in enumerate(texts):
        yield _linked(selection, row, text, here) if at == linking else text


def _linked(selection: Selection, row: int, text: str, here: str) -> nodes.Content:
    page = selection.table.rows[row].page
    return (tree.Link(relative_target(here, page.path), nodes.inlines(text or "…")),) if page else text
