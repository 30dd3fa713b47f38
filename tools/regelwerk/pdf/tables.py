"""How a table fits its room: the size of its text, the width of each column, and where it is cut if nothing helps.

Typst's own columns let long words run into each other, and cannot tell that a table needs the whole page.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.grid import EMPTY_CELL, Covered, Place, grid_of, is_header_row
from regelwerk.document.walk import plain_text
from regelwerk.pdf.markup import CUT, Code, Markup, call, expression, joined, may_hyphenate, points, spaced
from regelwerk.pdf.paper import Paper

_SCALES = (0.92, 0.84, 0.76)
_PADDING = 0.85
"""Of both sides of a cell together. This and the following lengths are in ems."""
_HYPHENATED = 5.5
_LONGEST_WORD = 8.5
_READABLE = 10.0
_MANY_COLUMNS = 5
_PICTURE = "m" * 7
_PAGE_NUMBER = " (S.\u00a0000)"
_BOLDER = 1.12
_ROW, _LINE = 1.56, 1.16
_FLOAT = 0.85
"""Of the page's height. A wide table that is taller floats in two halves, or gets pages of its own."""
_BREAK = re.compile(r"[ \u200b]+|(?<=\w[-/–])(?=[^\W\d])")


class _Need(NamedTuple):
    tight: float
    """With hyphens in most words."""
    readable: float
    body: float
    """With line breaks only in headers."""
    whole: float
    """Without a line break."""


_NO_NEED = _Need(_PADDING, _PADDING, _PADDING, _PADDING)


@dataclass(frozen=True)
class Measured:
    paper: Paper
    grid: Sequence[Sequence[Place]]
    head: int
    """The number of rows that each page repeats."""
    needs: Sequence[Sequence[_Need]]
    columns: Sequence[_Need]

    def fits(self, room: float) -> bool:
        """Many columns do not, if much of their text would have to wrap."""
        _tight, readable, body, _whole = map(sum, zip(*self.columns, strict=True))
        ems = room / (self.paper.size * _SCALES[1])
        return bool(readable <= ems and (len(self.columns) < _MANY_COLUMNS or body <= 1.4 * ems))

    def height(self, room: float) -> float:
        """An estimate."""
        size, band = self.paper.size * _SCALES[0], [*range(len(self.columns))]
        widths = _shared(self.columns, room / size, labelled=False)
        return size * sum(self._height(row, band, widths) for row in range(len(self.grid)))

    def written(self, room: float, content: Callable[[tree.Cell], Markup], look: str, floats: bool) -> Markup:
        """One that is too wide even in small type is cut into several, each with the first column."""
        bands = [*self._bands(room / (self.paper.size * _SCALES[-1]))]
        return joined((self._band(band, room, content, look, floats) for band in bands), CUT if floats else "\n")

    def _bands(self, ems: float) -> Iterator[list[int]]:
        columns = self.columns
        if sum(one.tight for one in columns) <= ems:
            yield [*range(len(columns))]
            return
        first = [0] if columns[0].readable < ems / 2.5 else []
        ems -= columns[0].readable * len(first)
        total = sum(one.readable for one in columns[len(first) :])
        share, used = total / math.ceil(total / ems), 0.0
        band: list[int] = []
        for at in range(len(first), len(columns)):
            if band and (used >= share or used + columns[at].readable > ems):
                yield first + band
                band, used = [], 0.0
            band.append(at)
            used += columns[at].readable
        yield first + band

    def _band(
        self, band: list[int], room: float, content: Callable[[tree.Cell], Markup], look: str, floats: bool
    ) -> Markup:
        columns = [self.columns[at] for at in band]
        readable = sum(one.readable for one in columns) * self.paper.size
        size = self.paper.size * next((scale for scale in _SCALES if readable * scale <= room), _SCALES[-1])
        whole = sum(one.whole for one in columns) * size
        is_narrow = look != "card" and room > 30 * self.paper.size and whole < 0.6 * room
        width = max(0.5 * room, 1.2 * whole) if is_narrow else room
        widths = _shared(columns, width / size, labelled=look == "card")
        heights = [size * self._height(row, band, widths) for row in range(len(self.grid))]

        def written(rows: Sequence[int]) -> Markup:
            breaks = sum(heights) > self.paper.height / 4
            keeps_two = breaks and len(rows) > 3 and sum(heights[row] for row in rows[-2:]) < self.paper.height / 8
            end = len(rows) - 2 * keeps_two
            head, body, last = (
                [cell for row in some for cell in self._cells(row, band, content, heights[row])]
                for some in (range(self.head), rows[:end], rows[end:])
            )
            return call(
                "cells",
                [Code(f"{one:.2f}fr") for one in widths],
                head,
                body,
                last,
                look=look,
                size=points(size),
                width=Code(f"{100 * width / room:.1f}%"),
                heads=self.head,
                repeats=sum(heights[: self.head]) < self.paper.height / 5,
                breaks=breaks,
            )

        rows, pages = range(self.head, len(self.grid)), sum(heights) / self.paper.height
        if not floats or pages < _FLOAT / 2:
            return written(rows)
        middle = next(at for at, done in enumerate(accumulate(heights)) if done >= sum(heights) / 2)
        halves = groupby(rows, lambda row: _FLOAT < pages < 2 * _FLOAT and row > middle)
        return Markup(CUT + joined((written([*half]) for _is_second, half in halves), CUT))

    def _height(self, row: int, band: list[int], widths: Sequence[float]) -> float:
        spans = (getattr(self.grid[row][column], "colspan", 1) for column in band)
        rooms = (sum(widths[at : at + span]) for at, span in enumerate(spans))
        lines = max(self.needs[row][column].whole / room for column, room in zip(band, rooms, strict=True))
        return _ROW + _LINE * (math.ceil(lines * 1.1) - 1 if lines > 1.001 else 0)

    def _cells(
        self, row: int, band: list[int], content: Callable[[tree.Cell], Markup], height: float
    ) -> Iterator[Markup | Code]:
        places = [self.grid[row][at] for at in band]
        for at, place in enumerate(places):
            span = 1
            while at + span < len(places) and _is_left(places[at + span]):
                span += 1
            if at and _is_left(place):
                continue
            cell = place if isinstance(place, tree.Cell) else place.cell if _is_left(place) else EMPTY_CELL
            body = content(cell)
            body = call("key", body) if cell.header and body and row >= self.head else body
            is_tall = height > self.paper.height / 6 and bool(body)
            if span == 1 and not is_tall and cell.align in ("", "left") and not _is_above(place):
                yield body
            else:
                yield expression(
                    "table.cell",
                    body,
                    colspan=span if span > 1 else None,
                    align=Code(cell.align) if cell.align else None,
                    breakable=is_tall or None,
                    stroke=Code("(top:0pt)") if _is_above(place) else None,
                )


def measured(table: tree.Table, paper: Paper) -> Measured | None:
    """None for a table without cells. A cell that spans rows stands in the first, with no line below it."""
    grid = grid_of(table)
    if not (width := max(map(len, grid), default=0)):
        return None
    grid = [row + [EMPTY_CELL] * (width - len(row)) for row in grid]
    is_head = (is_header_row(row) if row.head is None else row.head for row in table.children)
    head = next((at for at, one in enumerate(is_head) if not one), 0)
    if head == 1 and not any(cell.children for cell in table.children[0].children):  # Markdown demands a header
        return measured(replace(table, children=table.children[1:]), paper)
    needs = [[_need(place, paper) for place in row] for row in grid]
    return Measured(paper, grid, head, needs, _columns(grid, needs))


def _columns(grid: Sequence[Sequence[Place]], needs: Sequence[Sequence[_Need]]) -> list[_Need]:
    """A cell that spans columns asks only for what they lack together, and the wide ones take most of that."""
    columns = [_NO_NEED] * len(grid[0])
    cells = [
        (place.colspan, at, need)
        for places, row in zip(grid, needs, strict=True)
        for at, (place, need) in enumerate(zip(places, row, strict=True))
        if isinstance(place, tree.Cell)
    ]
    for span, at, need in sorted(cells):
        spanned = columns[at : at + span]
        factors = [max(1, wanted / sum(given)) for wanted, *given in zip(need, *spanned, strict=True)]
        grown = ((width * factor for width, factor in zip(one, factors, strict=True)) for one in spanned)
        columns[at : at + span] = (_Need(*accumulate(one, max)) for one in grown)
    return columns


def _need(cell: Place, paper: Paper) -> _Need:
    if not isinstance(cell, tree.Cell):
        return _NO_NEED
    lines = [*map(spaced, _lettering(cell.children).split("\n"))]
    words = [(word, paper.ems_of(word)) for line in lines for word in _BREAK.split(line)]
    tight, longest = (
        max(min(ems, most) if may_hyphenate(word) else ems for word, ems in words)
        for most in (_HYPHENATED, _LONGEST_WORD)
    )
    widest = max(map(paper.ems_of, lines))
    readable = max(longest, min(widest / (3 if cell.header else 2.5), _READABLE))
    body = readable if cell.header else widest
    weight = _BOLDER if cell.header else 1.03
    return _Need(*(_PADDING + weight * one for one in (tight, readable, body, widest * len(lines))))


def _lettering(nodes: Sequence[tree.Inline]) -> str:
    """Text that is about as wide as these nodes will be."""
    parts = []
    for node in nodes:
        match node:
            case tree.Text(words):
                parts.append(words)
            case tree.LineBreak():
                parts.append("\n")
            case tree.SoftBreak():
                parts.append(" ")
            case tree.Image():
                parts.append(_PICTURE)
            case tree.Link(_, children):
                parts.append(_lettering(children) + _PAGE_NUMBER)
            case tree.Code() | tree.Styled("monospace"):
                parts.append(re.sub(r"\S", "0", plain_text([node])) + "0")
            case tree.Styled(_, children):
                parts.append(_lettering(children) + ".")
    return "".join(parts)


def _shared(columns: Sequence[_Need], ems: float, labelled: bool) -> list[float]:
    """Each need is met for all columns before the next. A card's labels are not broken, and get no more."""
    if labelled:
        columns = [columns[0]._replace(body=columns[0].whole), *columns[1:]]
    for less, more in pairwise(zip(*columns, strict=True)):
        if ems < sum(more):
            return _grown(less, more, max(0, ems - sum(less)))
    kept = labelled and len(columns) > 1
    extra = (ems - sum(one.whole for one in columns)) / (len(columns) - kept)
    return [one.whole + extra * (at >= kept) for at, one in enumerate(columns)]


def _grown(less: Sequence[float], more: Sequence[float], ems: float) -> list[float]:
    """Short columns get all that they ask before long ones do."""
    widths, weights = [*less], [*map(math.sqrt, more)]
    waiting = sum(weights)
    for at in sorted(range(len(less)), key=lambda at: (more[at] - less[at]) / weights[at]):
        given = min(ems * weights[at] / waiting, more[at] - less[at])
        widths[at], ems, waiting = less[at] + given, ems - given, waiting - weights[at]
    return widths


def _is_left(place: Place) -> bool:
    return isinstance(place, Covered) and place.side == "left"


def _is_above(place: Place) -> bool:
    return isinstance(place, Covered) and place.side == "above"
