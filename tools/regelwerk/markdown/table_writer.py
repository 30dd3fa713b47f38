"""Tables to pipe tables. What those lack is said in braces, as seldom as possible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.grid import EMPTY_CELL, Covered, Place, grid_of, is_header_row
from regelwerk.markdown.extensions import ABOVE_CONTINUED, LEFT_CONTINUED, widths_mark
from regelwerk.markdown.inline_writer import write_inlines

_WIDEST_PADDED = 140
"""Wider tables are not lined up, since their rows wrap in an editor anyway."""


def write_table(table: tree.Table) -> str:
    grid, heads = grid_of(table), [row.head for row in table.children]
    if not grid:
        return ""
    width = max(1, *map(len, grid))
    first = table.children[0]
    if not (is_header_row(first) and any(cell.children for cell in first.children)):
        grid.insert(0, [replace(EMPTY_CELL, header=True)] * width)
        heads.insert(0, None)
    elif len(grid[0]) < width:
        grid[0] += [EMPTY_CELL] * (width - len(grid[0]))
        heads[0] = heads[0] is not False
    columns = _columns(grid[1:], width)
    alignments = [_alignment(body or _cells(grid[0][column : column + 1])) for column, body in enumerate(columns)]
    headers = [2 * sum(cell.header for cell in body) > max(2, len(body)) for body in columns]
    rows = [
        _row(places or [EMPTY_CELL], alignments, headers, head, number == 0, table.widths * (number == 0))
        for number, (places, head) in enumerate(zip(grid, heads, strict=True))
    ]
    return _lined_up(rows, alignments)


def _cells(places: Sequence[Place]) -> list[tree.Cell]:
    return [place for place in places if isinstance(place, tree.Cell)]


def _columns(rows: Sequence[Sequence[Place]], width: int) -> list[list[tree.Cell]]:
    columns: list[list[tree.Cell]] = [[] for _ in range(width)]
    for places in rows:
        for column, place in zip(columns, places, strict=False):
            if isinstance(place, tree.Cell):
                column.append(place)
    return columns


def _alignment(cells: Sequence[tree.Cell]) -> tree.Alignment:
    """The commonest one. Left and none look alike, so a column is marked as left only if all of it is."""
    typed = [cell.align for cell in cells if cell.children]
    if set(typed) == {"left"}:
        return "left"
    counts = Counter[tree.Alignment]("" if align == "left" else align for align in typed)
    return max(counts, key=lambda align: (counts[align], not align), default="")


def _row(
    places: Sequence[Place],
    alignments: Sequence[tree.Alignment],
    headers: Sequence[bool],
    head: bool | None,
    is_first: bool,
    widths: str,
) -> list[str]:
    texts = []
    for place, align, header in zip(places, alignments, headers, strict=False):
        if isinstance(place, Covered):
            texts.append(LEFT_CONTINUED if place.side == "left" else ABOVE_CONTINUED)
            continue
        text = write_inlines(place.children, in_cell=True)
        words = ["header" if place.header else "plain"] if place.header != (header or is_first) else []
        if text and (place.align or "left") != (align or "left"):
            words.append(place.align or "left")
        if is_first and header:
            words.append("row-headers")
        if head is not None:
            words.append("head-row" if head else "body-row")
            head = None
        if widths and not texts:
            words.append(widths_mark(widths))
        text = "\\" + text if text in (LEFT_CONTINUED, ABOVE_CONTINUED) else text
        texts.append(f"{text} {{{' '.join(words)}}}".lstrip(" ") if words else text)
    return texts


def _lined_up(rows: Sequence[Sequence[str]], alignments: Sequence[tree.Alignment]) -> str:
    widths = [3] * len(alignments)
    for row in rows:
        for column, text in enumerate(row):
            widths[column] = max(widths[column], len(text))
    padded = sum(widths) + 3 * len(widths) <= _WIDEST_PADDED
    ruler = [
        (":" if align in ("left", "center") else "-")
        + "-" * (width - 2 if padded else 1)
        + (":" if align in ("right", "center") else "-")
        for align, width in zip(alignments, widths, strict=True)
    ]
    lines = []
    for row in (rows[0], ruler, *rows[1:]):
        cells = (
            text if not padded else text.rjust(width) if align == "right" else text.ljust(width)
            for text, width, align in zip(row, widths, alignments, strict=False)
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
