"""Finding a page's fields in its tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from regelwerk.book.fields.lines import (
    Line,
    after_bold_labels,
    after_colons,
    as_one,
    in_stat_line,
    label_in,
    lines_of,
)
from regelwerk.book.fields.model import Field
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text
from regelwerk.document.yaml_reader import read_yaml

MAX_FIELD_ROWS = 60
"""A longer table is a list of things, and no description of one."""

_BARE_ENTRY = re.compile(r"^([\w-]+): *(.*(?:\n {4}.*)*)", re.MULTILINE)
_MAY_HOLD_FIELDS = re.compile(r"\*\*|__|<[bs]|:|\A\W*(?:\w+ \W?\d|\d\S* \w)")
_AMOUNT = re.compile(r"\W*(?:[WwDd]?\d|[½¼¾])|[-−–—]\Z")
_JUST_A_HEADER = re.compile(r"(?i)(?:werte?|values?|scores?|rang|ranks?|beschreibung|description|details?|)")


def find_fields(document: tree.Document, source: Source) -> list[Field]:
    finder = _Finder(source.text)
    if span := document.front_matter:
        is_bare = not span.start
        finder.marked += _bare_front_matter(source.text[: span.end]) if is_bare else _front_matter(source, span)
    finder.read(document.children, in_list=False)
    return finder.marked + finder.plain


def _bare_front_matter(text: str) -> Iterator[Field]:
    """MkDocs' kind is no YAML: each indented line is one more value."""
    for found in _BARE_ENTRY.finditer(text):
        entries = [line.strip() for line in found[2].split("\n") if line.strip()]
        if len(entries) == 1 and entries[0].startswith("[") and entries[0].endswith("]"):
            entries, is_list = [one.strip() for one in entries[0][1:-1].split(",") if one.strip()], True
        else:
            is_list = len(entries) > 1
        start = found.start(2)
        yield Field(found[1], ", ".join(entries), start, start + len(found[2].rstrip()), entries if is_list else None)


def _front_matter(source: Source, span: Span) -> Iterator[Field]:
    with suppress(BookError):  # that is reported with the page
        yield from _entries(read_yaml(source.excerpt(*span)), span.start)


def _entries(data: Data, shift: int) -> Iterator[Field]:
    for label, one in data.value.items() if isinstance(data.value, dict) else ():
        if isinstance(one.value, str):
            quote = one.style in ("'", '"')
            yield Field(
                label, " ".join(one.value.split()), one.span.start + shift + quote, one.span.end + shift - quote
            )
        elif isinstance(one.value, tuple) and all(isinstance(entry.value, str) for entry in one.value):
            entries = [str(entry.value).strip() for entry in one.value]
            yield Field(label, ", ".join(entries), *one.span.moved(shift), entries)
        else:
            for part in one.value if isinstance(one.value, tuple) else (one,):
                yield from _entries(part, shift)


class _Finder:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.marked: list[Field] = []
        self.plain: list[Field] = []
        """Those that might be a sentence or a list of things. They count only where a page has no other."""

    def read(self, blocks: Iterable[tree.Node], *, in_list: bool) -> None:
        for block in blocks:
            if type(block) is tree.Paragraph:
                self.read_lines(block.children, block.span, in_list)
            elif type(block) is tree.Table:
                self.read_table(block)
            elif type(block) is tree.Item:
                self.read_item(block)
            elif type(block) in (tree.List, tree.Quote, tree.Admonition):
                self.read(getattr(block, "children", ()), in_list=False)

    def read_item(self, item: tree.Item) -> None:
        """A label with nothing after it has the short items below it as its value."""
        count = len(self.marked)
        self.read(item.children[:1], in_list=True)
        if len(self.marked) == count + 1 and not self.marked[-1].text and len(item.children) == 2:
            below = item.children[1]
            entries = [plain_text(one.children) for one in below.children] if type(below) is tree.List else []
            if entries and all(len(one) < 80 for one in entries):
                self.marked[-1] = Field(self.marked[-1].label, ", ".join(entries), *below.span, entries)
        self.read(item.children[1:], in_list=False)

    def read_lines(self, nodes: Sequence[tree.Inline], span: Span, in_list: bool) -> None:
        if not _MAY_HOLD_FIELDS.search(self.typed[span.start : span.end]) and len(nodes) < 3:
            return
        lines = lines_of(nodes, self.typed, span)
        for number, line in enumerate(lines):
            if rest := [*takewhile(_runs_on, lines[number + 1 : number + 20])]:
                line = line if line.text.rstrip()[-1:].isdigit() and rest[0].text[0] != "(" else as_one([line, *rest])
            if found := [*after_bold_labels(line)]:
                self.marked += found
            elif found := [*after_colons(line)]:
                if in_list or line.bold:
                    self.marked += found
                else:
                    self.plain += (one for one in found if one.text or one.claim)
            else:
                self.plain += in_stat_line(line)

    def read_table(self, table: tree.Table) -> None:
        if len(table.children) > MAX_FIELD_ROWS:
            return
        rows = [[_Cell(cell, row) for cell in row.children] for row in table.children]
        rows = [row for row in rows if any(cell.is_filled for cell in row)]
        if len(rows) > 1 and (len(rows[0]) == 1 or not any(cell.is_filled for cell in rows[0][1:])):
            rows = rows[len(rows[1]) > 1 and not rows[0][0].text.endswith(":") :]  # a title
        if len({len(row) for row in rows}) == 1:
            rows = _without_spacers(rows)
        filled = [cell for row in rows for cell in row if cell.is_filled]
        if all(cell.has_both for cell in filled):
            for cell in filled:
                self.read_lines(cell.node.children, cell.span, True)
            return
        beside, is_sure = _side_by_side(rows)
        if sure := _above_one_another(rows, strictly=True) or (beside if is_sure else _above_one_another(rows)):
            self.marked += self.fields(sure)
        if not is_sure and not _above_one_another(rows, strictly=True):
            self.plain += self.fields(beside)

    def fields(self, pairs: _Pairs) -> Iterator[Field]:
        for label, value in pairs:
            if name := label_in(label.text):
                yield as_one(lines_of(value.node.children, self.typed, value.span)).field(name)


def _runs_on(line: Line) -> bool:
    first = line.text[:1]
    return line.is_wrapped and not line.bold[:1] and (first.islower() or first == "(") and ":" not in line.text


class _Cell:
    __slots__ = ("node", "span", "text")

    def __init__(self, node: tree.Cell, row: tree.Row) -> None:
        self.node, self.text, self.span = node, plain_text(node.children), node.span if node.span.end else row.span

    @property
    def is_filled(self) -> bool:
        return bool(self.text or self.node.children)

    @property
    def is_amount(self) -> bool:
        return bool(_AMOUNT.match(self.text)) or any(type(one) is tree.Claim for one in self.node.children)

    @property
    def is_label(self) -> bool:
        return bool(label_in(self.text)) and not self.is_amount

    @property
    def starts_bold(self) -> bool:
        return any(type(one) is tree.Styled and one.style == "strong" for one in self.node.children[:1])

    @property
    def has_both(self) -> bool:
        """A label and its value."""
        return ": " in self.text or (self.starts_bold and len(self.node.children) > 1 and self.text[-1:] != ":")

    @property
    def is_marked(self) -> bool:
        return self.node.header or self.text.endswith(":") or (self.starts_bold and len(self.node.children) == 1)


_Rows = list[list[_Cell]]
_Pairs = list[tuple[_Cell, _Cell]]


def _without_spacers(rows: _Rows) -> _Rows:
    """Empty columns between the pairs, but not a pair's empty values."""
    kept: list[int] = []
    for place in range(len(rows[0])):
        if len(kept) % 2 or any(row[place].is_filled for row in rows):
            kept.append(place)
    return [[row[place] for place in kept] for row in rows]


def _above_one_another(rows: _Rows, *, strictly: bool = False) -> _Pairs:
    """A header above its only row. Where the values are numbers, several such pairs of rows may follow each other."""
    if len(rows) % 2 or not (strictly or len(rows) == 2):
        return []
    pairs = [pair for at in range(0, len(rows), 2) for pair in zip(rows[at], rows[at + 1], strict=False)]
    named = [(label, value) for label, value in pairs if label.text]
    if strictly:
        return named if all(label.is_label and (value.is_amount or not value.text) for label, value in named) else []
    return named if not any(label.is_amount for label, _ in named) else []


def _side_by_side(rows: _Rows) -> tuple[_Pairs, bool]:
    """With whether that reading is sure. `Art ¦ Tier ¦ Ort ¦ Wald` may as well be the header of a list of things."""
    by_row = [[*zip(row[::2], row[1::2], strict=False)] for row in rows]
    if not by_row or any(len(row) % 2 and len(row) > 1 and row[-1].text for row in rows):
        return [], False
    first, body = by_row[0], [pair for row in by_row[1:] for pair in row if pair[0].text]
    if sum(not label.is_label for label, _ in body) > len(body) // 5:
        return [], False
    if body and all(_JUST_A_HEADER.fullmatch(value.text) for _, value in first):
        return body, True
    if not all(label.is_label or not label.text for label, _ in first):
        return [], False
    has_amounts = 2 * sum(value.is_amount for _, value in body) >= len(body) > 0
    signs = (
        any(value.is_amount or (value.text[:1].islower() and label.text[:1].isupper()) for label, value in first),
        all(label.is_marked and not value.is_marked for label, value in body or first),
        has_amounts and all(label.text.isupper() for label, _ in body),
        len(first) == 1 and (len(rows) > 2 or (len(rows) == 1 and not rows[0][0].node.header)),
    )
    is_possible = has_amounts and all(label.text[0].isupper() for label, _ in body)
    return [*first, *body] if any(signs) or is_possible else [], any(signs)
