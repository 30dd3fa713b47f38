"""One page of the book as a chapter or section: its headings, and the tables that need the paper's whole width."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.glossary import terms_for
from regelwerk.book.page import Page
from regelwerk.checks.publication import for_readers
from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text
from regelwerk.messages import _, translated
from regelwerk.pdf import markup
from regelwerk.pdf.blocks import Writer, leads_on
from regelwerk.pdf.index import Entry
from regelwerk.pdf.inlines import Findings
from regelwerk.pdf.markup import NOTHING, Markup, call, joined, text
from regelwerk.pdf.paper import Paper
from regelwerk.presentation.proposals import house_rules
from regelwerk.presentation.words import admonition_title

_SMALLEST_TITLE = 2
"""The look of a page's title, however deep it lies. 0 is that of a chapter."""


class Written(NamedTuple):
    source: Markup
    sections: list[Entry]
    """The headings right below its title."""
    found: Findings


def title_line(words: Markup, plain: str, label: markup.Code | None, depth: int, starts_page: bool) -> Markup:
    look = 0 if starts_page else min(max(depth, 1), _SMALLEST_TITLE)
    return call("head", words, label, level=depth + 1, look=look, running=plain)


class PageWriter(Writer):
    def __init__(self, book: Book, page: Page, paper: Paper, title: str, depth: int, starts_page: bool) -> None:
        super().__init__(book, page, paper, Findings(page.name))
        self._title, self._level, self._starts_page = title, depth, starts_page
        self._house = dict(book.derived(house_rules).get(page.name, {}))
        """By anchor, those that are not marked yet."""
        self._section = title
        self._open: list[int] = []
        self._sections: list[Entry] = []

    def written(self) -> Written:
        own, label = self._own_title, self.new_label("")
        with self.keeping_notes() as notes:
            words = joined([self._anchors_of(own), self.inlines(own.children)]) if own else text(self._title)
        title = plain_text(own.children) if own else self._title
        self.found.entries.append(Entry(title, markup.label(self.page.name), is_main=True))
        head = title_line(words, title, label, self._level, self._starts_page)
        body = self._body([block for block in self.document.children if block is not own])
        return Written(
            joined([head, *notes, self._house_rules(*self._house), body, self.unused_notes()], "\n\n"),
            self._sections,
            self.found,
        )

    def heading(self, node: tree.Heading) -> Markup:
        words = plain_text(node.children)
        anchor = self._anchors.get(node.span.start) or f"^{node.span.start}"
        label = self.new_label(anchor)
        content = joined([self.anchor(node.id), self.inlines(node.children)])
        entry = Entry(words, markup.label(self.page.name, anchor))
        self.found.entries.append(entry)
        if self.depth or not words:
            return call("lead", joined([call("mark", label) if label else NOTHING, call("strong", content)]))
        self._section = words
        self._open = [*(level for level in self._open if level < node.level), node.level]
        if len(self._open) == 1:
            self._sections.append(entry)
        top = 0 if self._starts_page else min(max(self._level, 1), _SMALLEST_TITLE)
        look = top + max(len(self._open), min(node.level - 1, len(self._open) + 1))
        head = call("head", content, label, level=self._level + 1 + len(self._open), look=look)
        return joined([head, self._house_rules(anchor)], "\n")

    def cell(self, cell: tree.Cell) -> Markup:
        """The index leads to the row that explains a term."""
        if self._terms and (word := plain_text(cell.children)) in self._terms and id(cell) in self._first_cells:
            self.found.entries.append(Entry(word, markup.label(self.page.name, f"={word}"), is_main=True))
            return joined([self.anchor(f"={word}"), super().cell(cell)])
        return super().cell(cell)

    def _house_rules(self, *anchors: str) -> Markup:
        """The index lists them too. One that the edition keeps back is marked without its name."""
        word, named = translated(_("House rule"), self.book.settings.language), for_readers(self.book).proposal_pages
        proposals = [one for anchor in anchors for one in self._house.pop(anchor, ())]
        marks = []
        for line in dict.fromkeys(f"{word}: {one.title}" if one.page.name in named else word for one in proposals):
            anchor = f"^house^{len(self.found.labels)}"
            self.found.entries.append(Entry(line, markup.label(self.page.name, anchor), is_main=True))
            marks.append(call("badge", joined([self.anchor(anchor), text(line)])))
        return joined(marks, "\n")

    @cached_property
    def _terms(self) -> set[str]:
        return {word for word, term in terms_for(self.book, self.page.name).items() if term.page is self.page}

    @cached_property
    def _first_cells(self) -> set[int]:
        return {id(cell) for row in find(self.document, tree.Row) for cell in row.children[:1]}

    @cached_property
    def _anchors(self) -> dict[int, str]:
        return {section.start: section.anchor for section in self.page.outline.sections}

    @cached_property
    def _own_title(self) -> tree.Heading | None:
        """The heading that stands for the whole page."""
        blocks = self.document.children
        headings = [block for block in blocks if isinstance(block, tree.Heading)]
        if not headings or not (words := plain_text(headings[0].children)):
            return None
        is_only = headings[0].level == 1 and all(one.level > 1 for one in headings[1:])
        is_same = words.casefold() == self._title.casefold()
        return headings[0] if (is_only and is_same) or (headings[0] is blocks[0] and (is_only or is_same)) else None

    def _anchors_of(self, node: tree.Heading) -> Markup:
        return joined(map(self.anchor, (self._anchors.get(node.span.start, ""), node.id)))

    def _body(self, blocks: Sequence[tree.Block]) -> Markup:
        """Tables in a row that have the same columns float together, or not at all."""
        parts: list[Markup] = []
        above: tree.Block | None = None
        for run in ([*run] for _kind, run in groupby(blocks, _kind_of_table)):
            if self.paper.columns > 1 and any(self.is_wide(block, self.paper.column) for block in run):
                parts.append(self._float(run, above))
            elif isinstance(run[0], tree.HorizontalRule) and isinstance(above, tree.Heading | None):
                parts.append(call("underscore") if above else NOTHING)  # a title has its line already
            else:
                parts.append(self.blocks(run))
            above = run[-1]
        return joined(parts, "\n\n")

    def _float(self, run: Sequence[tree.Block], above: tree.Block | None) -> Markup:
        """A wide block floats across both columns. A table then repeats its caption, or the heading above it."""
        block, language, caption = run[0], self.book.settings.language, NOTHING
        name = translated(_("Table"), language)
        if isinstance(block, tree.Admonition):
            name = plain_text(admonition_title(block, language)) or name
        elif isinstance(block, tree.Executable):
            name = self.shown(block).title or translated(_(kind_of(block.kind).noun), language)
        else:
            is_caption = isinstance(above, tree.Heading) or (above and leads_on(above))
            words = plain_text([above]).rstrip(":") if above and is_caption else self._section
            caption = call("lead", call("strong", text(words)))
        self.room, self.floats = self.paper.width, True
        with self.keeping_notes() as notes:
            content = joined(map(self.block, run), markup.CUT)
        first, *others = markup.pieces(joined([content, *notes], "\n\n"))
        self.room, self.floats = self.paper.column, False
        label = self.new_label(f"^float^{len(self.found.labels)}")
        return call("wide", label, text(name), joined([caption, first], "\n\n"), *others)


def _kind_of_table(block: tree.Block) -> object:
    """Any other block is one of a kind."""
    return max((len(row.children) for row in block.children), default=0) if isinstance(block, tree.Table) else object()
