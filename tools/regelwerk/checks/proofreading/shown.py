"""A page's words as readers see them, as one text that patterns can search, with the way back to the source."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain
from typing import Any, NamedTuple, TypeVar, cast

from regelwerk.document import tree
from regelwerk.document.source import Source, Span

T = TypeVar("T")

DASHES = "-−–‒‑—"
"""Those of `expression`, which is too dear to import for a check from the cache."""
HIDDEN = "\ufffc"
"""Stands for what is not to be proofread: claims, which are tested anyway, and struck or raised text."""
_MASKED_STYLES = ("strike", "sup", "sub")
_LONGEST_MARKUP = 300
_NEARBY = 500


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    """A style, `link` or `code`."""


class ShownTable(NamedTuple):
    node: tree.Table
    texts: list[list[str]]
    """Those of each row's cells."""
    start: int
    end: int


_Block = tree.Paragraph | tree.Heading | tree.Admonition | ShownTable


class Shown:
    def __init__(self, document: tree.Document, source: Source) -> None:
        self.document, self.source = document, source
        self.marks: list[Mark] = []
        """In the order of their ends."""
        self.tables: list[ShownTable] = []
        """Without those whose `table` block says which values they cover."""
        self.headings: list[int] = []
        self._blocks: list[_Block] = []
        self._cells: dict[int, list[tuple[int, int, int]]] = {}
        self._starts: list[int] = []
        self._parts: list[str] = []
        self._length = 0
        self._pieces: dict[int, list[tuple[int, int]]] = {}
        self._derived: dict[object, Any] = {}
        self._read(document.children)
        self.text = "\n".join(self._parts)

    def derived(self, compute: Callable[[Shown], T]) -> T:
        """For what several checks read."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(T, self._derived[compute])

    def is_heading(self, offset: int) -> bool:
        return type(self._blocks[bisect_right(self._starts, offset) - 1]) is tree.Heading

    def column_at(self, offset: int) -> str:
        """In a cell, the text at the top of its column."""
        line = bisect_right(self._starts, offset) - 1
        if not isinstance(table := self._blocks[line], ShownTable):
            return ""
        _, row, place = self._cell_at(line, table, offset)
        return "".join(table.texts[0][place : place + 1]) if row else ""

    def before(self, offset: int, length: int) -> str:
        """At most so many characters, and none from the line above."""
        return self.text[max(0, offset - length) : offset].rpartition("\n")[2]

    def after(self, offset: int, length: int) -> str:
        return self.text[offset : offset + length].partition("\n")[0]

    def marks_around(self, start: int, end: int) -> list[Mark]:
        first = bisect_left(self.marks, end, key=lambda mark: mark.end)
        return [mark for mark in self.marks[first : first + 4] if mark.start <= start]

    def above(self, table: ShownTable) -> str:
        """The text that leads up to a table, from its heading on."""
        at = bisect_right(self.headings, table.start)
        return self.text[max(self.headings[at - 1] if at else 0, table.start - _NEARBY) : table.start]

    def below(self, table: ShownTable) -> str:
        at = bisect_left(self.headings, table.end)
        return self.text[table.end : min([table.end + _NEARBY, *self.headings[at : at + 1]])]

    def span(self, start: int, end: int) -> Span:
        """Where these characters are typed, with any markup between them."""
        first = self._typed_at(start)
        return Span(first, max(first, self._typed_at(end - 1)) + 1)

    def _read(self, blocks: Iterable[tree.Block | tree.Item]) -> None:
        is_declared = False
        for block in blocks:
            if type(block) is tree.Paragraph:
                self._add(block, self._text_of(block.children, self._length))
            elif type(block) is tree.Heading:
                self.headings.append(self._length)
                self._add(block, self._text_of(block.children, self._length))
            elif type(block) is tree.Table:
                self._read_table(block, is_declared)
            else:
                if type(block) is tree.Admonition and block.title:
                    self._add(block, self._text_of(block.title, self._length))
                self._read(getattr(block, "children", ()))
            is_declared = type(block) is tree.Executable and bool(re.search(r"(?i)\b(?:roll|domain) *:", block.text))

    def _read_table(self, table: tree.Table, is_declared: bool) -> None:
        """Each cell is a line. Most are plain text and are never asked for again, so nothing else is noted of them."""
        at, texts = self._length, []
        for row in table.children:
            in_row = []
            for cell in row.children:
                nodes = cell.children
                text = nodes[0].text if len(nodes) == 1 and type(nodes[0]) is tree.Text else self._text_of(nodes, at)
                in_row.append(text)
                at += len(text) + 1
            texts.append(in_row)
        shown = ShownTable(table, texts, self._length, at)
        if at > self._length:
            self._add(shown, "\n".join(chain(*texts)))
        if not is_declared:
            self.tables.append(shown)

    def _add(self, block: _Block, text: str) -> None:
        self._starts.append(self._length)
        self._blocks.append(block)
        self._parts.append(text)
        self._length += len(text) + 1

    def _cell_at(self, line: int, table: ShownTable, offset: int) -> tuple[int, int, int]:
        """Where it starts, its row, and its place in that."""
        if line not in self._cells:
            starts = accumulate((len(text) + 1 for text in chain(*table.texts)), initial=table.start)
            places = ((row, place) for row, texts in enumerate(table.texts) for place in range(len(texts)))
            self._cells[line] = [(start, *place) for start, place in zip(starts, places, strict=False)]
        return self._cells[line][bisect_left(self._cells[line], (offset + 1,)) - 1]

    def _text_of(self, nodes: Iterable[tree.Inline], start: int) -> str:
        text = ""
        for node in nodes:
            if type(node) is tree.Text:
                text += node.text
                continue
            at = start + len(text)
            if type(node) is tree.Link or (type(node) is tree.Styled and node.style not in _MASKED_STYLES):
                text += self._text_of(node.children, at)
                self.marks.append(Mark(at, start + len(text), getattr(node, "style", "link")))
            else:
                text += _leaf_text(node)
                if type(node) is tree.Code:
                    self.marks.append(Mark(at, start + len(text), "code"))
        return text

    def _typed_at(self, offset: int) -> int:
        block = self._blocks[line := bisect_right(self._starts, offset) - 1]
        if isinstance(block, ShownTable):
            start, number, place = self._cell_at(line, block, offset)
            cell = (row := block.node.children[number]).children[place]
            nodes, span = cell.children, cell.span if cell.span.end else row.span
        else:
            start, span = self._starts[line], block.span
            nodes = block.title or () if isinstance(block, tree.Admonition) else block.children
        if start not in self._pieces:
            self._pieces[start] = _Alignment(self.source.text, span, start).follow(nodes)
        pieces = self._pieces[start]
        shown, typed = pieces[bisect_left(pieces, (offset + 1,)) - 1]
        return min(typed + offset - shown, max(span.start, span.end - 1))


def _leaf_text(node: tree.Inline) -> str:
    match node:
        case tree.Text(text) | tree.Code(text):
            return text
        case tree.SoftBreak():
            return " "
        case tree.LineBreak():
            return "\n"
        case tree.Anchor() | tree.Raw("html"):
            return ""
    return HIDDEN


class _Alignment:
    """Plain text has no positions in the tree, so it is looked for in the source, piece after piece."""

    def __init__(self, typed: str, span: Span, start: int) -> None:
        self.typed, self.end = typed, span.end
        self.shown_at, self.typed_at = start, span.start
        self.pieces = [(self.shown_at, self.typed_at)]

    def follow(self, nodes: Iterable[tree.Inline]) -> list[tuple[int, int]]:
        """Where each piece starts, as shown and as typed."""
        for node in nodes:
            if type(node) is tree.Link or (type(node) is tree.Styled and node.style not in _MASKED_STYLES):
                self.follow(node.children)
            else:
                text = _leaf_text(node)
                if isinstance(node, tree.Text | tree.Code) and not self.find(text, 0):
                    for at, word in _words(text):  # it holds an escape or an entity
                        self.find(word, at)
                self.shown_at += len(text)
            self.typed_at = max(self.typed_at, getattr(node, "span", (0, 0))[1])
        return self.pieces

    def find(self, text: str, at: int) -> bool:
        found = self.typed.find(text, self.typed_at, min(self.end, self.typed_at + len(text) + _LONGEST_MARKUP))
        if found >= 0:
            self.pieces.append((self.shown_at + at, found))
            self.typed_at = found + len(text)
        return found >= 0


def _words(text: str) -> Iterator[tuple[int, str]]:
    return ((word.start(), word[0]) for word in re.finditer(r"[A-Za-z0-9]+|[()]", text))
