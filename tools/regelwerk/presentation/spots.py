"""A place in a file, as readers would point to it: by its section, its example and its sentence."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from regelwerk.blocks.texts import texts_of
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.presentation.blocks import Presenter

_HERE = "\ue000"
_SENTENCE_END = re.compile(r"(?:(?<=\w\w\w)|(?<=[A-Z\d)\]%]))[.!?][“”\"]? (?=[„“\"]?[A-ZÄÖÜ])")
"""Not the stop of „z. B.“ or „ca.“."""
_REACH = 70
"""How many characters of a sentence are quoted on either side of a value."""


class Spot(NamedTuple):
    page: str
    anchor: str = ""
    section: str = ""
    title: str = ""
    """Of its block, or else of the box around it."""
    sentence: str = ""
    """In running text."""
    labels: tuple[str, ...] = ()
    """In a table: its row and column."""


def spot_of(book: Book, names: Iterable[str], place: Location) -> Spot | None:
    """On the first of these pages that holds text from that place."""
    readers = (book.derived(_PageReader, book.pages[name]) for name in names if name in book.pages)
    return next(filter(None, (reader.spot(place) for reader in readers)), None)


class _PageReader:
    def __init__(self, book: Book, page: Page) -> None:
        self.page, self.presenter, self.language = page, Presenter(book, page), book.settings.language
        self.pieces = page.source.typed(Span(0, len(page.source.text)))
        self.titles: dict[Span, str] = {}

    def spot(self, place: Location) -> Spot | None:
        if (offset := self.offset(place)) is None:
            return None
        sections = self.page.outline.sections
        above = bisect_right(sections, offset, key=lambda one: one.start)
        spot = Spot(self.page.name, *((sections[above - 1].anchor, sections[above - 1].title) if above else ()))
        for node in _around(self.page.document, offset):
            match node:
                case tree.Admonition(title=title) if title:
                    spot = spot._replace(title=self.read(title, self.page.source))
                case tree.Executable():
                    spot = spot._replace(title=self.title(node) or spot.title, sentence=self.in_block(node, place))
                case tree.Table():
                    spot = spot._replace(labels=self.labels(node, offset))
                case tree.Paragraph(children):
                    earlier = self.page.source.text[node.span.start : offset]
                    spot = spot._replace(sentence=self.sentence(children, self.page.source, place, earlier))
        return spot

    def offset(self, place: Location) -> int | None:
        start = 0
        for text, file, offset in self.pieces:
            if file.path == place.path and 0 < place.line <= len(file.line_starts):
                within = file.line_starts[place.line - 1] + place.column - 1 - offset
                if 0 <= within < len(text):
                    return start + within
            start += len(text)
        return None

    def title(self, node: tree.Executable) -> str:
        if node.span not in self.titles:
            self.titles[node.span] = self.presenter.shown(node).title
        return self.titles[node.span]

    def labels(self, table: tree.Table, offset: int) -> tuple[str, ...]:
        row, head = _child_at(table, offset), table.children[0]
        if not isinstance(row, tree.Row) or row is head:
            return ()
        column = bisect_right(row.children, offset, key=lambda one: one.span.start) - 1
        cells = (*row.children[:1], *(head.children[column : column + 1] if column > 0 else ()))
        return tuple(filter(None, (self.read(cell.children, self.page.source) for cell in cells)))

    def in_block(self, node: tree.Executable, place: Location) -> str:
        for source, reading in texts_of(self.page, node, self.language):
            for paragraph in find(reading.document, tree.Paragraph):
                if any(_stands_at(claim, source, place) for claim in find(paragraph, tree.Claim)):
                    return self.sentence(paragraph.children, source, place, "")
        return ""

    def sentence(self, inlines: tuple[tree.Inline, ...], source: Source, place: Location, earlier: str) -> str:
        """That of the claim at this place, or else of the word there. `earlier` is typed before it."""
        text = self.read(inlines, source, place)
        if (at := text.find(_HERE)) < 0:
            word = re.compile(rf"(?<!\w){re.escape(place.marked)}(?!\w)")
            if not (found := [*word.finditer(text)]):
                return ""
            at = found[min(len(word.findall(re.sub(r"\{=[^}]*\}", "", earlier))), len(found) - 1)].start()
        text = text.replace(_HERE, "")
        ends = [0, *(one.end() for one in _SENTENCE_END.finditer(text)), len(text)]
        following = min(bisect_right(ends, at), len(ends) - 1)
        before, after = text[ends[following - 1] : at], text[at : ends[following]].rstrip()
        before = "… " + before[-_REACH:].partition(" ")[2] if len(before) > _REACH else before
        return before + (after[:_REACH].rpartition(" ")[0] + " …" if len(after) > _REACH else after)

    def read(self, inlines: tuple[tree.Inline, ...], source: Source, marked: Location | None = None) -> str:
        def shown(node: tree.Node) -> Iterable[tree.Node] | None:
            if not isinstance(node, tree.Claim):
                return None
            mark = _HERE if marked and _stands_at(node, source, marked) else ""
            return tree.Text(mark), *self.presenter.claim(node, source)

        return re.sub(r"[ \n]+", " ", plain_text([rewrite(tree.Paragraph(inlines), shown)]))


def _stands_at(claim: tree.Claim, source: Source, place: Location) -> bool:
    return place in map(source.locate, (claim.span, claim.text_span, claim.formula_span))


def _around(parent: tree.Node, offset: int) -> Iterator[tree.Node]:
    """The blocks that hold an offset, from the outside in."""
    if node := _child_at(parent, offset):
        yield node
        if not isinstance(node, tree.Paragraph | tree.Heading | tree.Table):
            yield from _around(node, offset)


def _child_at(parent: tree.Node, offset: int) -> tree.Node | None:
    children = getattr(parent, "children", ())
    place = bisect_right(children, offset, key=lambda one: one.span.start)
    return children[place - 1] if place and offset < children[place - 1].span.end else None
