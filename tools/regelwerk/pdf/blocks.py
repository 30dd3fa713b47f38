"""A page's blocks as Typst. The functions that they call are in `book.typ`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.shown import Picture, Shown
from regelwerk.book.book import Book
from regelwerk.book.includes import Included, Includes, only_includes, wrap_anchors
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.dialect import EMBEDDED
from regelwerk.document.walk import find, plain_text, rewrite, walk
from regelwerk.dokuwiki.fallback import shown_blocks
from regelwerk.markdown.html import lift_all
from regelwerk.messages import _, translated
from regelwerk.pdf import markup
from regelwerk.pdf.inlines import Findings, InlineWriter
from regelwerk.pdf.markup import NOTHING, Markup, call, joined, points, text
from regelwerk.pdf.paper import Paper
from regelwerk.pdf.tables import Measured, measured
from regelwerk.presentation.blocks import Presenter, card_rows
from regelwerk.presentation.embeds import embedded, embeds_a_secret
from regelwerk.presentation.plain_pages import is_left_out
from regelwerk.presentation.wiki_tags import said_by
from regelwerk.presentation.words import EXAMPLE_KINDS, RULING_KINDS, admonition_kind, admonition_title
from regelwerk.proposals.questions import QUESTION_KINDS

_LOOKS = {
    **dict.fromkeys(RULING_KINDS, "ruling"),
    **dict.fromkeys(QUESTION_KINDS, "question"),
    **dict.fromkeys(EXAMPLE_KINDS, "example"),
    **dict.fromkeys(("tip", "success"), "tip"),
    **dict.fromkeys(("warning", "failure", "danger", "danger_caution", "bug"), "warning"),
    "quote": "quote",
}
_TASK = re.compile(r"\[([ xX])\] ")
_INDENT = 1.5
"""In ems: what a box, list or quote takes of the width."""
_DEEPEST = 6
"""Whatever lies deeper is not indented further. Typst has a limit, and a column has no room."""
_SHORT = 350
"""Characters. A box with fewer is not broken."""
_FIGURE_TEXT = 0.068
"""A drawing's pixel, in ems."""


class Writer(InlineWriter):
    def __init__(self, book: Book, page: Page, paper: Paper, found: Findings, *, is_excerpt: bool = False) -> None:
        super().__init__(book, page, found, is_excerpt=is_excerpt)
        self.paper, self.room, self.depth = paper, paper.column, 0
        self.floats = False
        """It writes a block that floats, and may leave `markup.CUT` in it."""
        self._presenter = Presenter(book, page)
        self._within: Included | None = None
        self._shown: dict[int, Shown] = {}
        self._measured: dict[int, tuple[tree.Table, Measured | None]] = {}
        self._noted: set[str] = set()

    @cached_property
    def document(self) -> tree.Document:
        """Without HTML, claims and what readers do not see."""
        return self._plain(self.page.document)

    def blocks(self, blocks: Sequence[tree.Block]) -> Markup:
        return _stacked(map(self.block, blocks))

    def block(self, node: tree.Block) -> Markup:
        match node:
            case tree.Paragraph((tree.Link() as link,)) if link.attributes == EMBEDDED and not self.is_excerpt:
                return self._embedded(link)
            case tree.Paragraph((tree.Image() as image,)):
                return self.image(image, alone=True)
            case tree.Paragraph(children):
                return call("lead", self.inlines(children)) if leads_on(node) else self.inlines(children)
            case tree.Heading():
                return self.heading(node)
            case tree.Table():
                return self._table(node)
            case tree.List():
                return self._list(node)
            case tree.Quote(children):
                return self._framed("quotation", children, NOTHING)
            case tree.Admonition():
                title = self.inlines(admonition_title(node, self.book.settings.language))
                look = _LOOKS.get(admonition_kind(node), "note")
                return self._framed("panel", node.children, title, look=look, breaks=self._is_long(node))
            case tree.Executable():
                return self._executable(node, self.shown(node))
            case tree.CodeBlock(code):
                return call("raw", markup.breakable(code.expandtabs(4), hyphenates=False), block=True)
            case tree.FootnoteDefinition():
                return NOTHING
            case tree.HorizontalRule():
                return call("ornament")
            case tree.RawBlock():
                return self._wiki_markup(node) or self.blocks(shown_blocks(node) if said_by(node) is None else ())

    def heading(self, node: tree.Heading) -> Markup:
        """One that is no part of the book's outline."""
        return call("lead", call("strong", self.inlines(node.children)))

    def raw(self, node: tree.Raw) -> Markup:
        return self._wiki_markup(node) or super().raw(node)

    def is_wide(self, block: tree.Block, room: float) -> bool:
        for node in walk(block):
            if isinstance(node, tree.Table) and (table := self._measure(node)):
                if not table.fits(room - _INDENT * self.paper.size * (node is not block)):
                    return True
            elif isinstance(node, tree.Executable):
                inner = room - _INDENT * self.paper.size * (node is not block or self.shown(node).frame == "example")
                if any(self.is_wide(one, inner) for part in self.shown(node).with_parts() for one in part.blocks):
                    return True
        return False

    def shown(self, node: tree.Executable) -> Shown:
        def plain(shown: Shown) -> Shown:
            blocks = lift_all(tree.Document(shown.blocks), self.page.source)[0].children
            return replace(shown, blocks=blocks, parts=[*map(plain, shown.parts)])

        if node.span.start not in self._shown:
            self._shown[node.span.start] = plain(self._presenter.shown(node))
        return self._shown[node.span.start]

    def footnote(self, name: str) -> Markup:
        """One inside another stands there in brackets."""
        if name in self._marks:
            return self._marks[name]
        if name not in self._notes or (self._is_aside and name in self._noted):
            return call("super", text(name))
        self._noted.add(name)
        if self._is_aside:
            return joined([text(" ("), text(plain_text(self._notes[name].children)), text(")")])
        with self.aside(), self._inside():
            content = self.blocks(self._notes[name].children)
        return self.note(name, content)

    def unused_notes(self) -> Markup:
        """After all blocks: the footnotes to which nothing refers."""
        unused = (note for name, note in self._notes.items() if name not in self._noted)
        with self.aside():
            return joined((call("remark", text(note.label), self.blocks(note.children)) for note in unused), "\n\n")

    def cell(self, cell: tree.Cell) -> Markup:
        return self.inlines(cell.children)

    @cached_property
    def _notes(self) -> dict[str, tree.FootnoteDefinition]:
        if "[^" not in self.page.source.text:
            return {}
        return {note.label: note for note in reversed([*find(self.document, tree.FootnoteDefinition)])}

    def _plain(self, document: tree.Document) -> tree.Document:
        def plain(node: tree.Node) -> Sequence[tree.Node] | None:
            if is_left_out(node) or embeds_a_secret(self.book, self.page, node):
                return ()
            return self._presenter.claim(node) if isinstance(node, tree.Claim) else None

        document = lift_all(document, self.page.source)[0]
        return rewrite(document, plain) if self.page.outline.executable or self.book.whole else document

    @contextmanager
    def _inside(self, *, may_cut: bool = False) -> Iterator[None]:
        before = self.room, self.depth, self.floats
        self.floats &= may_cut
        self.room, self.depth = self.room - _INDENT * self.paper.size * (self.depth < _DEEPEST), self.depth + 1
        yield
        self.room, self.depth, self.floats = before

    def _framed(self, function: str, blocks: Sequence[tree.Block], title: Markup, **named: markup.Value) -> Markup:
        with self._inside(may_cut=True):
            content = self.blocks(blocks)
        return self._frame(function, title, content, **named)

    def _frame(self, function: str, title: Markup, content: Markup, **named: markup.Value) -> Markup:
        if self.depth >= _DEEPEST:
            return joined([title, content], "\n\n")
        parts = enumerate(markup.pieces(content))
        return joined((call(function, NOTHING if at else title, part, **named) for at, part in parts), markup.CUT)

    def _is_long(self, node: tree.Block) -> bool:
        parts = [*walk(node)]
        has_more = any(isinstance(one, tree.Executable | tree.Image | tree.CodeBlock | tree.Raw) for one in parts)
        lines = sum(isinstance(one, tree.Paragraph | tree.Row | tree.LineBreak | tree.Link) for one in parts)
        return has_more or len(plain_text([node])) + 25 * lines > _SHORT * self.room * self.paper.height / 160_000

    def _measure(self, node: tree.Table) -> Measured | None:
        if id(node) not in self._measured:
            self._measured[id(node)] = node, measured(node, self.paper)
        return self._measured[id(node)][1]

    def _table(self, node: tree.Table, look: str = "table") -> Markup:
        table = self._measure(node)
        return table.written(self.room, self.cell, look, self.floats and look != "card") if table else NOTHING

    def _list(self, node: tree.List) -> Markup:
        with self._inside():
            items = [self._item(item, node.tight) for item in node.children]
        if self.depth >= _DEEPEST:
            return joined((joined([text("– "), item]) for item in items), "\n\n")
        if node.ordered:
            return call("enum", *items, tight=node.tight, start=max(0, node.start))
        return call("list", *items, tight=node.tight)

    def _item(self, item: tree.Item, tight: bool) -> Markup:
        match item.children:
            case (tree.Paragraph((tree.Text(words), *rest)), *others) if task := _TASK.match(words):
                box = tree.Text("☐ " if task[1] == " " else "☑ ")
                return self.blocks([tree.Paragraph((box, tree.Text(words[task.end() :]), *rest)), *others])
            case (tree.Paragraph(children), *others) if tight:
                return joined([self.inlines(children), self.blocks(others)], "\n")
        return self.blocks(item.children)

    def _executable(self, node: tree.Executable, shown: Shown) -> Markup:
        match shown.frame, shown.blocks:
            case "formulas", (tree.List() as formulas,):
                return call("formulas", [self.blocks(item.children) for item in formulas.children])
            case "card", (tree.Table() as table,):
                rows = self._table(card_rows(shown, table), "card")
                style, word = shown.badge
                return call("card", text(shown.title), text(word), rows, look=style, breaks=self._is_long_card(table))
            case "example", _ if not self.depth:  # in a box, it needs no frame of its own
                with self._inside(may_cut=True):
                    content = self._contents(node, shown)
                title = shown.title or translated(_(kind_of(node.kind).noun), self.book.settings.language)
                return self._frame("panel", text(title), content, look="example")
        return _stacked([self.blocks(nodes.caption(shown.title)), self._contents(node, shown)])

    def _is_long_card(self, table: tree.Table) -> bool:
        rows = self._measure(table)
        return rows is not None and rows.height(self.room) > self.paper.height / 2

    def _contents(self, node: tree.Executable, shown: Shown) -> Markup:
        parts = (self._executable(node, one) for one in shown.parts)
        return _stacked([self._drawing(shown.picture), self.blocks(shown.blocks), *parts])

    def _drawing(self, picture: Picture | None) -> Markup:
        if not (picture and picture.draw):
            return NOTHING
        pixel = _FIGURE_TEXT * self.paper.size
        drawing = picture.draw(self.room / pixel)
        svg = drawing.standalone(self.book.settings.language).decode()
        scale = min(pixel, self.room / drawing.width, 0.85 * self.paper.height / drawing.height)
        return call("drawing", svg, drawing.title, points(drawing.width * scale))

    def _embedded(self, link: tree.Link) -> Markup:
        """What it embeds in turn stays a link, so that pages may embed each other."""
        title = self.inlines([replace(link, attributes=())])
        if not (part := embedded(self.book, self.page, link)):
            return title
        writer = self._excerpt(part[0])
        return writer._framed("panel", writer._plain(tree.Document(part[1])).children, title, look="quote", breaks=True)

    def _excerpt(self, page: Page) -> Writer:
        writer = Writer(self.book, page, self.paper, self.found, is_excerpt=True)
        writer.room, writer.depth, writer._is_aside = self.room, self.depth, self._is_aside
        writer._kept_notes = self._kept_notes
        return writer

    @cached_property
    def _includes(self) -> Includes:
        return Includes(self.page, self.book.settings, self.book.derived(pages_by_id))

    def _wiki_markup(self, node: tree.Raw | tree.RawBlock) -> Markup:
        """The pages that it includes, or its anchors and the words in its tags."""
        if node.format != "dokuwiki":
            return NOTHING
        if calls := only_includes(node.text):
            named = self._includes.named
            return joined((self._included(one, page) for one in calls for page in named(one, self.page)), "\n\n")
        if (said := said_by(node)) is None:
            return NOTHING
        return joined([*map(self.anchor, wrap_anchors(node.text)), self.inlines(said)])

    def _included(self, include: re.Match[str], page: Page) -> Markup:
        above = self._within.above if self._within else (self.page,)
        is_followed = (self._within or not self.is_excerpt) and len(above) < _DEEPEST
        if not (is_followed and (part := self._includes.shown(include, page, above))):
            return call("see", markup.target(page.name), text(f"→ {page.title}"))
        writer = self._excerpt(page)
        writer._within, writer._includes = part, self._includes
        anchors = (self.anchor(anchor) for _section, anchor in part.headings)
        return joined([*anchors, writer.blocks([one for one in writer.document.children if part.shows(one)])], "\n\n")


def _stacked(blocks: Iterable[Markup]) -> Markup:
    """A float is cut above a caption, not below it."""
    parts = [*filter(None, blocks)]
    for at in reversed(range(1, len(parts))):
        if parts[at].startswith(markup.CUT) and parts[at - 1].startswith("#lead("):
            parts[at - 1 : at + 1] = Markup(markup.CUT + parts[at - 1]), Markup(parts[at][1:])
    return joined(parts, "\n\n")


def leads_on(block: tree.Block) -> bool:
    """A caption, or a line that announces what follows. It stays with that."""
    match block:
        case tree.Paragraph((tree.Styled("strong"),)):
            return len(plain_text(block.children)) < 100
        case tree.Paragraph((*_, tree.Text(last))) if last.endswith(":"):
            return len(plain_text(block.children)) < 100
    return False
