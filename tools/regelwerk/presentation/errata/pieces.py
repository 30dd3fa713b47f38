"""A page as the things that a reader would point to: headings, sentences, tables and pictures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import unescape
from typing import Literal

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.links import ToMedia, resolve
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.grid import EMPTY_CELL, Covered, grid_of, is_header_row
from regelwerk.document.walk import find, plain_text, rewrite, walk
from regelwerk.messages import _, translated
from regelwerk.presentation.plain_pages import is_generated, plain_blocks
from regelwerk.presentation.words import admonition_title

Row = tuple[str, ...]
Checksums = Mapping[str, str]
"""Of media, by their paths in the book."""

_SENTENCE_END = re.compile(r"(?:(?<=\w{4})|(?<=[A-Z)\]%]))([.!?][“”\"]?) (?=[„“\"]?[A-ZÄÖÜ])")
"""Not the stop of „z. B.“ or „bzw.“. A miss only makes a quotation longer."""
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|template)\b.*?(?:</\1>|\Z)|<[^<>]*>|~~[A-Z_]+~~", re.DOTALL | re.I
)
_LONGEST_LABEL = 60


@dataclass(frozen=True, eq=False)
class Piece:
    kind: Literal["heading", "sentence", "code", "grid", "picture"]
    text: str
    section: str
    label: str
    """What it stands under: a caption, a box's title, the bold words that start its paragraph."""
    leaf: tree.Block
    top: tree.Block
    """The block of the page that holds `leaf`. Both can be quoted on any page."""
    bullet: str = ""
    head: Row = ()
    rows: tuple[Row, ...] = ()
    checksum: str = ""

    @property
    def key(self) -> object:
        """Two pieces with the same read the same."""
        return self.kind, self.checksum or self.text, self.head, self.rows

    @cached_property
    def words(self) -> Counter[str]:
        return words_in(self.text)


@dataclass(eq=False)
class Section:
    """Up to the next heading of any level."""

    page: Page
    trail: tuple[str, ...]
    """The headings above it, and its own. The page's title is not among them."""
    pieces: list[Piece] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.trail[-1] if self.trail else ""

    @property
    def words(self) -> Counter[str]:
        return Counter(word for piece in self.pieces for word in piece.words.elements())


def words_in(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def text_of(content: Iterable[tree.Node]) -> str:
    return " ".join(plain_text(content).replace("\xad", "").split())


def sections_of(book: Book, page: Page, checksums: Checksums) -> list[Section]:
    """The first is the text above and directly below the page's title, and may be empty."""
    reader, sections = _Reader(book, page, checksums), [Section(page, ())]
    above: list[tuple[int, str]] = []
    caption, language = "", book.settings.language
    nouns = {one.span: translated(_(kind_of(one.kind).noun), language) for one in find(page.document, tree.Executable)}
    blocks = reader.blocks(_with_notes_in_place(page.document.children))
    first = next((one for one in blocks if isinstance(one, tree.Heading)), None)
    for block in blocks:
        if isinstance(block, tree.Heading):
            if (title := text_of(block.children)) == " ".join(page.title.split()) and block is first:
                continue
            above = [*(one for one in above if one[0] < block.level), (block.level, title)]
            sections.append(Section(page, tuple(title for __, title in above)))
        label = caption or nouns.get(block.span, "")
        place = Piece("sentence", "", sections[-1].title, label, block, reader.quotable(block))
        sections[-1].pieces += reader.pieces(block, place)
        is_under_caption = isinstance(block, tree.Paragraph) and not text_of(block.children)
        caption = _caption(block) or (caption if is_under_caption else "")
    return sections


def _with_notes_in_place(blocks: Iterable[tree.Block]) -> Iterator[tree.Block]:
    """A footnote ends the section that first refers to it, wherever it is typed."""
    sections: list[list[tree.Block]] = [[]]
    notes: list[tuple[tree.FootnoteDefinition, list[tree.Block]]] = []
    homes: dict[str, list[tree.Block]] = {}
    for block in blocks:
        sections += [[]] if isinstance(block, tree.Heading) else []
        if isinstance(block, tree.FootnoteDefinition):
            notes.append((block, sections[-1]))
            continue
        sections[-1].append(block)
        for mark in find(block, tree.FootnoteReference):
            homes.setdefault(mark.label, sections[-1])
    for note, typed_in in notes:
        homes.get(note.label, typed_in).append(note)
    return (block for section in sections for block in section)


def hidden_pieces(book: Book, page: Page) -> Iterator[Piece]:
    """What its `hidden` blocks would show."""
    reader = _Reader(book, page, {})
    typed = (one for one in walk(page.document) if isinstance(one, tree.Executable | tree.Table) and one.hidden)
    for block in reader.blocks(replace(one, hidden=False) for one in typed):
        yield from reader.pieces(block, Piece("sentence", "", "", "", block, block))


@dataclass(frozen=True)
class _Reader:
    book: Book
    page: Page
    checksums: Checksums

    def blocks(self, typed: Iterable[tree.Block]) -> tuple[tree.Block, ...]:
        def seen(node: tree.Node) -> Iterable[tree.Node] | None:
            match node:
                case tree.Link(children=children):
                    return children
                case tree.Raw(text=text):
                    return nodes.inlines(unescape(_UNSEEN.sub("", text)))
                case tree.RawBlock(text=text):
                    return [tree.Paragraph(nodes.inlines(" ".join(unescape(_UNSEEN.sub(" ", text)).split())))]
                case tree.Image(target) if is_generated(target):  # its numbers stand in the table below it
                    return ()
                case tree.Anchor() | tree.FootnoteReference() | tree.HorizontalRule():
                    return ()
            return None

        return rewrite(tree.Document(plain_blocks(self.book, self.page, typed)), seen).children

    def quotable(self, block: tree.Block) -> tree.Block:
        """Without what would count in another page: headings, open questions, footnotes and pictures."""

        def quoted(node: tree.Node) -> Iterable[tree.Node] | None:
            match node:
                case tree.Heading(children=title):
                    return nodes.caption(text_of(title))
                case tree.Admonition(children=children):
                    return [tree.Quote((*nodes.caption(self._title(node)), *children))]
                case tree.FootnoteDefinition(children=children):
                    return [tree.Quote((*nodes.caption(self._said(_("Footnote"))), *children))]
                case tree.Image():
                    return [tree.Text(self._picture(node))]
                case tree.CodeBlock(text):
                    return [tree.CodeBlock(text)]
                case tree.List():
                    return [replace(node, level=0)]
                case tree.Table():
                    return [_plain_table(node)]
                case tree.SoftBreak():
                    return [tree.Text(" ")]
            return None

        return next(iter(rewrite(tree.Document((block,)), quoted).children), tree.Paragraph(()))

    def pieces(self, node: tree.Node, place: Piece) -> Iterator[Piece]:
        """`place` has what they all share."""
        match node:
            case tree.Heading(children=title):
                yield replace(place, kind="heading", text=text_of(title), label="", leaf=self.quotable(node))
            case tree.Paragraph():
                yield from self._sentences(node, replace(place, leaf=self.quotable(node)))
                yield from self._pictures(node, place)
            case tree.CodeBlock(text):
                lines = (" ".join(line.split()) for line in text.split("\n"))
                yield from (replace(place, kind="code", text=one, leaf=tree.CodeBlock(text)) for one in lines if one)
            case tree.Table():
                yield _table(node, replace(place, leaf=self.quotable(node)))
                yield from self._pictures(node, place)
            case tree.List(items):
                for number, item in enumerate(items, node.start):
                    yield from self._inside(item.children, replace(place, bullet=f"{number}." if node.ordered else "-"))
            case tree.Admonition(children=children):
                if label := self._title(node):
                    yield replace(place, text=label, leaf=nodes.caption(label)[0])
                yield from self._inside(children, replace(place, label=label))
            case tree.FootnoteDefinition(children=children):
                yield from self._inside(children, replace(place, label=self._said(_("Footnote"))))
            case tree.Quote(children):
                yield from self._inside(children, place)

    def _inside(self, blocks: Iterable[tree.Block], place: Piece) -> Iterator[Piece]:
        for block in blocks:
            yield from self.pieces(block, place)
            if isinstance(block, tree.Paragraph) and (label := _caption(block, in_item=bool(place.bullet))):
                place = replace(place, label=label)

    def _sentences(self, paragraph: tree.Paragraph, place: Piece) -> Iterator[Piece]:
        """None runs across a line break, as between a monster's values."""
        lines: list[list[tree.Inline]] = [[]]
        for node in rewrite(paragraph, lambda node: () if isinstance(node, tree.Image) else None).children:
            if isinstance(node, tree.LineBreak):
                lines.append([])
            else:
                lines[-1].append(node)
        for line in filter(None, lines):
            lead = text_of(line[:1]).rstrip(".:") if _is_strong(line[0]) else ""
            texts = [*filter(None, _SENTENCE_END.sub("\\1\n", text_of(line)).split("\n"))]
            if texts[:1] == [lead + "."]:
                texts[:2] = [" ".join(texts[:2])]
            for at, text in enumerate(texts):
                yield replace(place, text=text, label=lead if at and 0 < len(lead) <= _LONGEST_LABEL else place.label)

    def _pictures(self, block: tree.Block, place: Piece) -> Iterator[Piece]:
        for image in find(block, tree.Image):
            to, text = resolve(self.book, self.page, image.target), self._picture(image)
            checksum = self.checksums.get(self.book.settings.path_of(to.name)) if isinstance(to, ToMedia) else None
            leaf = tree.Paragraph(nodes.inlines(text))
            yield replace(place, kind="picture", text=text, leaf=leaf, checksum=checksum or image.target)

    def _picture(self, image: tree.Image) -> str:
        return self._said(_("[Picture: {text}]", text=image.alt) if image.alt.strip() else _("[Picture]"))

    def _title(self, box: tree.Admonition) -> str:
        return text_of(admonition_title(box, self.book.settings.language))

    def _said(self, message: str) -> str:
        return translated(message, self.book.settings.language)


def _table(table: tree.Table, place: Piece) -> Piece:
    """The lines of a cell stay apart."""
    table = rewrite(table, lambda node: [tree.Text(" · ")] if isinstance(node, tree.LineBreak) else None)
    rows = [tuple(text_of(cell.children).strip("· ") for cell in row.children) for row in _plain_table(table).children]
    width = max(map(len, rows), default=0)
    rows = [row + ("",) * (width - len(row)) for row in rows]
    head = rows.pop(0) if len(rows) > 1 and is_header_row(table.children[0]) else ("",) * width
    text = " ".join(cell for row in (head, *rows) for cell in row if cell)
    return replace(place, kind="grid", text=text, head=head, rows=tuple(row for row in rows if any(row)))


def _plain_table(table: tree.Table) -> tree.Table:
    """As any Markdown can write it: no header but the first row, and no spans. A cell counts in each of its rows."""
    rows: list[tree.Row] = []
    for row, places in zip(table.children, grid_of(table), strict=True):
        cells = [
            (one.cell if one.side == "above" else EMPTY_CELL) if isinstance(one, Covered) else one for one in places
        ]
        is_head = not rows and is_header_row(row)
        rows.append(tree.Row(tuple(tree.Cell(cell.children, header=is_head) for cell in cells)))
    return tree.Table(tuple(rows))


def _is_strong(node: tree.Inline) -> bool:
    return isinstance(node, tree.Styled) and node.style == "strong"


def _caption(block: tree.Block, in_item: bool = False) -> str:
    """A short paragraph names what follows, if it is bold, ends in a colon or heads a list of its own."""
    if not isinstance(block, tree.Paragraph) or len(text := text_of(block.children)) > _LONGEST_LABEL:
        return ""
    return text.rstrip(":") if in_item or text.endswith(":") or all(map(_is_strong, block.children)) else ""
