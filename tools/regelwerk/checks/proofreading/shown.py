"""A page's words as readers see them, as one text that patterns can search, with the way back to the source."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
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

_Placed = tree.Paragraph | tree.Heading | tree.Admonition | tree.Cell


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


class Shown:
    def __init__(self, document: tree.Document, source: Source) -> None:
        self.document, self.source = document, source
        self.marks: list[Mark] = []
        """In the order of their ends."""
        self.tables: list[ShownTable] = []
        """Without those whose `table` block says which values they cover."""
        self.headings: list[int] = []
        self._all_tables: list[ShownTable] = []
        self._lines: list[tuple[tuple[tree.Inline, ...], _Placed, tree.Row | None]] = []
        """The paragraphs, headings and cells. There are so many that they are plain tuples."""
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
        return type(self._lines[bisect_right(self._starts, offset) - 1][1]) is tree.Heading

    def column_at(self, offset: int) -> str:
        """In a cell, the text at the top of its column."""
        _, _, row = self._lines[line := bisect_right(self._starts, offset) - 1]
        if row is None:
            return ""
        table = self._all_tables[bisect_right(self._all_tables, offset, key=lambda one: one.start) - 1]
        place = line - bisect_left(
            self._lines, True, max(0, line - len(row.children)), line, key=lambda one: one[2] is row
        )
        return "" if row is table.node.children[0] else "".join(table.texts[0][place : place + 1])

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
                self._add(block.children, block)
            elif type(block) is tree.Heading:
                self.headings.append(self._length)
                self._add(block.children, block)
            elif type(block) is tree.Table:
                self._read_table(block, is_declared)
            else:
                if type(block) is tree.Admonition and block.title:
                    self._add(block.title, block)
                self._read(getattr(block, "children", ()))
            is_declared = type(block) is tree.Executable and bool(re.search(r"(?i)\b(?:roll|domain) *:", block.text))

    def _read_table(self, table: tree.Table, is_declared: bool) -> None:
        start, texts = self._length, []
        for row in table.children:
            texts.append([self._add(cell.children, cell, row) for cell in row.children])
        self._all_tables.append(shown := ShownTable(table, texts, start, self._length))
        if not is_declared:
            self.tables.append(shown)

    def _add(self, nodes: tuple[tree.Inline, ...], node: _Placed, row: tree.Row | None = None) -> str:
        only = nodes[0] if len(nodes) == 1 else None
        text = only.text if type(only) is tree.Text else self._text_of(nodes, self._length)
        self._starts.append(self._length)
        self._lines.append((nodes, node, row))
        self._parts.append(text)
        self._length += len(text) + 1
        return text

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
        nodes, node, row = self._lines[line := bisect_right(self._starts, offset) - 1]
        span = row.span if row and not node.span.end else node.span
        if line not in self._pieces:
            self._pieces[line] = _Alignment(self.source.text, span, self._starts[line]).follow(nodes)
        pieces = self._pieces[line]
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
