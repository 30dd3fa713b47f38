"""Lines as a terminal shows them, for tables whose cells are told apart by where they stand."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it.rules_block import StateBlock

from regelwerk.document.source import Span
from regelwerk.document.tree import Alignment

_TAB = 4


class LaidCell(NamedTuple):
    lines: list[Span]
    """Its share of each line, blanks included."""
    header: bool
    align: Alignment
    colspan: int = 1
    rowspan: int = 1


class LaidRow(NamedTuple):
    span: Span
    cells: list[LaidCell]


class Line:
    def __init__(self, state: StateBlock, number: int) -> None:
        self.span = Span(state.bMarks[number] + state.tShift[number], state.eMarks[number])
        """Without its indent, and the marks of lists and quotes."""
        self._first = state.src.rfind("\n", 0, self.span.start) + 1
        self._source = state.src
        self.text = state.src[slice(*self.span)].rstrip()
        self._columns = _columns(state.src[self._first : self.span.end])

    def column(self, index: int) -> int:
        """That of a character of `text`."""
        return self._columns[self.span.start - self._first + index]

    def offset(self, column: int) -> int:
        return max(min(self._first + bisect_left(self._columns, column), self.span.end), self.span.start)

    def outline(self, start: int, stop: int) -> str:
        """A character for each of these columns, up to the last that holds text."""
        end = self.offset(start) + len(self._source[self.offset(start) : self.offset(stop)].rstrip())
        width = self._columns[end - self._first] - start if end > self.offset(start) else 0
        return self.at(start).ljust(width, "x") if width > 0 else ""

    def at(self, column: int) -> str:
        index = bisect_left(self._columns, column + 1) - 1
        is_there = self._columns[index] == column and self.span.start <= self._first + index < self.span.end
        return self._source[self._first + index] if is_there else " "


def _columns(text: str) -> Sequence[int]:
    """Where each character starts, and where the last one ends."""
    if text.isascii() and "\t" not in text:
        return range(len(text) + 1)
    columns = [0]
    for character in text:
        columns.append(columns[-1] + (_TAB - columns[-1] % _TAB if character == "\t" else _width(character)))
    return columns


def _width(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Mn", "Me"):
        return 0
    return 2 if category != "Cn" and unicodedata.east_asian_width(character) in "WF" else 1
