"""Tables to DokuWiki markup, and the rule by which the wiki finds a table's head."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from regelwerk.document import tree
from regelwerk.document.grid import EMPTY_CELL, Covered, Place, grid_of, is_blank, is_header_row
from regelwerk.dokuwiki.plugins import ends_carried_cell
from regelwerk.dokuwiki.targets import PADDING
from regelwerk.dokuwiki.typography import SMILEYS

BULLET, TYPED_BULLET = "• ", "\n  * "
"""An item of a list in a cell: as it starts after a line break in the tree, and as it is typed inside `<WRAP>`."""


def write_table(table: tree.Table, write: Callable[[Sequence[tree.Inline]], str]) -> str:
    rows = [_row(places, delimiters, write) for places, delimiters in layout(table)]
    return "\n".join([f"|{table.widths}|", *rows] if table.widths else rows)


def layout(table: tree.Table) -> list[tuple[list[Place], str]]:
    """Each row's places, with the delimiter before each of them and the closing one.

    Those that open no cell are free to choose, and help to decide whether the row is part of the head.
    """
    grid = grid_of(table)
    width = max((len(places) for row, places in zip(table.children, grid, strict=True) if not row.head), default=0)
    rows, free = [], "|"
    for row, places in zip(table.children, grid, strict=True):
        while row.head and 1 < len(places) <= width and is_blank(places[-1]):
            places.pop()  # the wiki fills short rows itself
        places = places or [EMPTY_CELL]
        if row.children:
            free = "^" if (is_header_row(row) if row.head is None else row.head) else "|"
        delimiters = "".join(free if isinstance(one, Covered) else "^" if one.header else "|" for one in places)
        rows.append((places, delimiters + free))
    return rows


def looks_like_head(delimiters: str) -> bool:
    plain = delimiters.count("|")
    return plain <= 2 and delimiters.count("^") >= max(1, 2 * plain)


def head_size(rows: Iterable[str]) -> int:
    """How many rows make the head, given their delimiters. A table that is all head has none."""
    rows = list(rows)
    size = len(list(takewhile(looks_like_head, rows)))
    return 0 if size == len(rows) else size


def _row(places: Sequence[Place], delimiters: str, write: Callable[[Sequence[tree.Inline]], str]) -> str:
    """Without its plugin, the wiki shows the rest of a row behind `</WRAP>|` as text, so it gets no blanks either."""
    parts = []
    closing, tight = delimiters[-1], False
    for place, delimiter in zip(places, delimiters, strict=False):
        if isinstance(place, Covered):
            parts.append(delimiter + ("" if place.side == "left" else " ::: "))
            continue
        content = place.children
        if content and type(last := content[-1]) is tree.Raw and is_unseen(last.text):
            content, closing = content[:-1], last.text
        text = write(content)
        listed = text.replace("\\\\ " + BULLET, TYPED_BULLET)
        text = listed if ends_carried_cell(listed.rstrip(" ")) else text
        padded = _padded(text, place.align)
        padded = padded.lstrip(" ") if tight and text else padded
        tight = ends_carried_cell(text) or (tight and "\n" not in text)
        parts.append(text if text in ("|", "^") else delimiter + (padded.rstrip(" ") if tight and text else padded))
    return "".join(parts) + closing


def is_unseen(raw: str) -> bool:
    """Raw markup that is a delimiter with text behind it ends the row. A delimiter alone stands for its whole cell."""
    return len(raw) > 1 and raw[0] in "|^" and raw not in SMILEYS


def _padded(text: str, align: tree.Alignment) -> str:
    if not text:
        return " "
    before, after = PADDING[align]
    text = text if text.endswith("\\\\ ") else text.rstrip(" ")
    return f" {' ' * before}{text}{' ' * after} "
