"""A page's blocks as HTML, straight from the tree that the checker saw."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from itertools import groupby, takewhile

from regelwerk.blocks.shown import Shown
from regelwerk.book.book import Book
from regelwerk.book.includes import Included, Includes, only_includes, wrap_anchors
from regelwerk.book.left_out import without_secrets
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import Page
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import warning
from regelwerk.document.dialect import EMBEDDED
from regelwerk.document.grid import is_header_row
from regelwerk.document.source import Location
from regelwerk.document.walk import find, plain_text
from regelwerk.dokuwiki.fallback import shown_blocks
from regelwerk.messages import _
from regelwerk.presentation.blocks import card_rows
from regelwerk.presentation.embeds import embedded, embeds_a_secret
from regelwerk.presentation.words import EXAMPLE_KINDS, RULING_KINDS, admonition_kind, admonition_title
from regelwerk.proposals.questions import QUESTION_KINDS
from regelwerk.site.html import frames
from regelwerk.site.html.inlines import InlineWriter
from regelwerk.site.html.links import Linker
from regelwerk.site.html.pictures import picture_html
from regelwerk.site.html.sanitizer import MAX_OPEN_TAGS, is_free_id, is_too_deep, sanitized
from regelwerk.site.html.step_tables import step_table
from regelwerk.site.html.tags import TAG_LISTING, UNSEARCHED, tag
from regelwerk.site.html.wiki_tags import include_link
from regelwerk.site.stage import Stage

MAX_HIGHLIGHTED_CHARACTERS = 20_000
_LOOKS = {
    **dict.fromkeys(RULING_KINDS, "rw-ruling"),
    **dict.fromkeys(QUESTION_KINDS, "rw-question"),
    **dict.fromkeys(EXAMPLE_KINDS, "example"),
}
_TASK = re.compile(r"\[([ xX])\] ")
_LONG_CELL = 32  # characters; a phone must not squeeze more than these into a column one word wide
_TABS_IN_A_SET = 20  # the theme's styles know no more


class Writer(InlineWriter):
    """Writes the blocks of `page`, as `book` has them, for the staged file `here`."""

    def __init__(self, stage: Stage, book: Book, page: Page, here: str, *, excerpt: bool = False) -> None:
        super().__init__(stage, book, page, excerpt=excerpt)
        self.here = here
        self._tab_sets = 0
        self._within: Included | None = None

    def finish(self, parts: Iterable[str]) -> list[str]:
        """Make drafted parts safe and follow their links. Each top-level heading is a part of its own."""
        parts = [part for part in parts if part]
        linker = Linker(self.stage, self.book, self.page, self.here)
        return [linker.follow_all(part) for part in (self._safe(" ".join(parts)) if self.has_foreign_html else parts)]

    def _safe(self, html: str) -> list[str]:
        if not is_too_deep(html):
            return sanitized(html)
        message = _(
            "More than {limit} HTML tags are open at once, so the site shows this page as typed.", limit=MAX_OPEN_TAGS
        )
        self.problems.append(warning("limit-nesting", Location(self.page.path), message, _("Close the tags.")))
        return [_code(tree.CodeBlock(without_secrets(self.page)))]

    def finished(self, parts: Iterable[str]) -> list[str]:
        return self.fill_slots(self.finish(parts))

    def draft(self, blocks: Sequence[tree.Block]) -> list[str]:
        parts: list[str] = []
        for is_tab, run in groupby(blocks, _is_tab):
            if is_tab and not self.excerpt:
                tabs = [block for block in run if isinstance(block, tree.Admonition)]
                parts += (self._tabs(tabs[at : at + _TABS_IN_A_SET]) for at in range(0, len(tabs), _TABS_IN_A_SET))
            else:
                parts += map(self.block, run)
        return parts

    def block(self, node: tree.Block) -> str:
        match node:
            case tree.Executable(hidden=True) | tree.Table(hidden=True) | tree.Admonition(hidden=True):
                return ""
            case tree.Paragraph() if embeds_a_secret(self.book, self.page, node):
                return ""
            case tree.Paragraph((tree.Link() as link,)) if link.attributes == EMBEDDED and not self.excerpt:
                return self._embedded(link)
            case tree.Paragraph(children):
                name = "div" if any(map(self._include_calls, children)) else "p"
                return f"<{name}>{self.inlines(children)}</{name}>"
            case tree.Heading():
                return self._heading(node)
            case tree.Table():
                return tag("div", self.table(node), "rw-table")
            case tree.List():
                return self.item_list(node)
            case tree.Quote(children):
                return tag("blockquote", self.draft(children))
            case tree.Admonition():
                return self._admonition(node)
            case tree.Executable():
                return self._executable(node)
            case tree.CodeBlock():
                return _code(node)
            case tree.FootnoteDefinition(label, children):
                return tag("div", [tag("sup", escape(label)), *self.draft(children)]) if self.excerpt else ""
            case tree.HorizontalRule():
                return "<hr>"
            case tree.RawBlock("html", text) if TAG_LISTING.fullmatch(text):
                return text
            case tree.RawBlock():
                html = self.raw(node)
                return self._wrap_anchors(node) + " ".join(self.draft(shown_blocks(node))) if html is None else html

    def raw(self, node: tree.Raw | tree.RawBlock) -> str | None:
        if calls := self._include_calls(node):
            named = self._includes.named
            return " ".join(self._included(call, page) for call in calls for page in named(call, self.page))
        html = super().raw(node)
        return html if html is None else self._wrap_anchors(node) + html

    def table(self, node: tree.Table, css: str = "rw-cells") -> str:
        head = [*takewhile(lambda row: is_header_row(row) if row.head is None else row.head, node.children)]
        if any(cell.rowspan > len(head) - at for at, row in enumerate(head) for cell in row.children):
            head = []  # a cell cannot reach from the head into the body
        body = node.children[len(head) :]
        parts = (("thead", head), ("tbody", body))
        return tag("table", [tag(name, map(self._row, rows)) for name, rows in parts if rows], css)

    def item_list(self, node: tree.List, css: str = "") -> str:
        items = [self._item(item, node.tight) for item in node.children]
        start = node.start if node.ordered and node.start != 1 else None
        return tag("ol" if node.ordered else "ul", items, css, start=start)

    def footnote_list(self) -> str:
        """After all blocks, since notes are numbered in the order in which the text refers to them."""
        items: dict[str, str] = {}
        while labels := [label for label in self.footnote_numbers if label not in items] or [
            label for label in self.footnotes if label not in items
        ]:
            for label in labels:
                items[label] = self._footnote(label)
        return tag("div", ["<hr>", tag("ol", items.values())], "footnote") if any(items.values()) else ""

    def _executable(self, node: tree.Executable, part: Shown | None = None) -> str:
        shown = part or self.presenter.shown(node)
        match shown.frame, shown.blocks:
            case "formulas", (tree.List() as formulas,):
                return self.item_list(formulas, "rw-formulas")
            case "card", (tree.Table() as table,):
                return frames.card(shown, self.table(card_rows(shown, table), "rw-card-rows"))
            case "listing", (tree.CodeBlock(text),):
                return frames.listing(self, node, shown, text)
        parts = [self.slot(picture_html(shown.picture, self.stage.language)) if shown.picture else ""]
        match shown.blocks:
            case (tree.Table() as table,) if shown.picture and shown.picture.steps:
                parts.append(step_table(self, table))
            case _:
                parts += self.draft(shown.blocks)
        parts += [self._executable(node, one) for one in shown.parts]
        if shown.frame == "rows":
            return " ".join([*self.draft(nodes.caption(shown.title)), frames.rows(self, shown, parts)])
        if shown.frame == "fold":
            return tag("details", [tag("summary", self.inlines(nodes.inlines(shown.title))), *parts], "rw-fold")
        if shown.frame == "example":
            return frames.example(self, node, shown, parts)
        return " ".join(filter(None, [*self.draft(nodes.caption(shown.title)), *parts]))

    def _embedded(self, link: tree.Link) -> str:
        """What it embeds in turn stays a link, so that pages may embed each other."""
        title = self.inlines([replace(link, attributes=())])
        if not (part := embedded(self.book, self.page, link)):
            return tag("p", title)
        writer = Writer(self.stage, self.book, part[0], self.here, excerpt=True)
        content = self.slot(" ".join(writer.finished(writer.draft(part[1]))))
        return tag("div", [tag("p", title, "admonition-title"), content], "admonition quote rw-embed")

    @cached_property
    def _includes(self) -> Includes:
        return Includes(self.page, self.book.settings, self.book.derived(pages_by_id))

    def _include_calls(self, node: tree.Node) -> list[re.Match[str]]:
        """In any other excerpt than an included one, they stay links."""
        if isinstance(node, tree.Raw | tree.RawBlock) and node.format == "dokuwiki":
            return only_includes(node.text) if self._within or not self.excerpt else []
        return []

    def _included(self, call: re.Match[str], page: Page) -> str:
        """The search finds its text on the page that it comes from."""
        if not (part := self._includes.shown(call, page, self._within.above if self._within else (self.page,))):
            return include_link(call, self.page, page)
        writer = Writer(self.stage, self.book, page, self.here, excerpt=True)
        writer._within, writer._includes = part, self._includes
        writer._anchors = {section.start: anchor for section, anchor in part.headings}
        blocks = [one for one in page.document.children if type(one) is not tree.FootnoteDefinition and part.shows(one)]
        parts = writer.draft(blocks)
        parts += writer.draft([note for label, note in writer.footnotes.items() if label in writer.footnote_numbers])
        return self.slot(tag("div", writer.finished(parts), "rw-included", **UNSEARCHED))

    def _wrap_anchors(self, node: tree.Raw | tree.RawBlock) -> str:
        names = wrap_anchors(node.text) if node.format == "dokuwiki" and (self._within or not self.excerpt) else ()
        return "".join(tag("span", id=name) for name in names if is_free_id(name))

    def _footnote(self, label: str) -> str:
        if label not in self.footnotes:
            return ""
        back = ""
        if label in self.footnote_numbers:
            title = self.stage.say(_("Back to the text"))
            href = f"#fnref:{self.footnote_numbers[label]}"
            back = self.slot(tag("a", "", "rw-back", href=href, aria_label=title))
        number = self.footnote_numbers.setdefault(label, len(self.footnote_numbers) + 1)
        text = " ".join(self.draft(self.footnotes[label].children))
        text = f"{text.removesuffix('</p>')} {back}</p>" if text.endswith("</p>") else text + back
        return tag("li", text, id=f"fn:{number}", value=number)

    @cached_property
    def _anchors(self) -> dict[int, str]:
        return {section.start: section.anchor for section in self.page.outline.sections}

    def _heading(self, node: tree.Heading) -> str:
        content = self.inlines(node.children, explain=False)
        if self.excerpt and not self._within:
            return tag("p", content, f"rw-heading rw-level-{node.level}")
        anchor = self._anchors.get(node.span.start)
        level = min(6, node.level + bool(self._within))  # an included title is not this page's
        return tag(f"h{level}", self.anchor(node.id if node.id != anchor else "") + content, id=anchor)

    def _row(self, row: tree.Row) -> str:
        return f"<tr>{' '.join([self._cell(cell) for cell in row.children])}</tr>"

    def _cell(self, cell: tree.Cell) -> str:
        name, content = "th" if cell.header else "td", self.inlines(cell.children)
        is_long = len(content) > _LONG_CELL and len(plain_text(cell.children)) > _LONG_CELL
        if not cell.align and not is_long and cell.colspan == cell.rowspan == 1:
            return f"<{name}>{content}</{name}>"
        spans = {key: value for key, value in (("colspan", cell.colspan), ("rowspan", cell.rowspan)) if value > 1}
        css = " ".join(f"rw-{word}" for word in (cell.align, "long" * is_long) if word)
        return tag(name, content, css, **spans)

    def _item(self, item: tree.Item, tight: bool) -> str:
        blocks, box = item.children, ""
        match blocks:
            case (tree.Paragraph((tree.Text(text), *rest)) as first, *others) if task := _TASK.match(text):
                blocks = (replace(first, children=(tree.Text(text[task.end() :]), *rest)), *others)
                box = tag("span", "☐" if task[1] == " " else "☑", "rw-task")
        if tight and blocks and isinstance(blocks[0], tree.Paragraph):
            return tag("li", [box, self.inlines(blocks[0].children), *self.draft(blocks[1:])])
        return tag("li", [box, *self.draft(blocks)])

    def _admonition(self, node: tree.Admonition) -> str:
        kind = admonition_kind(node)
        css = _LOOKS.get(kind, node.kind)
        title = self.inlines(admonition_title(node, self.stage.language))
        if title and kind in EXAMPLE_KINDS and all(one.hidden for one in find(node, tree.Executable)):
            outcomes = [outcome for claim in find(node, tree.Claim) if (outcome := self.presenter.outcome_of(claim))]
            title += f" {frames.verdict(self, outcomes)}" if outcomes else ""
        if node.marker.startswith("???"):
            summary = tag("summary", title or "…")
            return tag("details", [summary, *self.draft(node.children)], css, open=node.marker == "???+")
        label = title and tag("p", title, "admonition-title")
        return tag("div", [label, *self.draft(node.children)], f"admonition {css}")

    def _tabs(self, tabs: Sequence[tree.Admonition]) -> str:
        self._tab_sets += 1
        name = f"rw-tabs-{self._tab_sets}"
        ids = [f"{name}-{number}" for number in range(len(tabs))]
        chosen = next((one for one, tab in zip(ids, tabs, strict=True) if tab.marker == "===+"), ids[0])
        switches = [tag("input", type="radio", name=name, id=one, checked=one == chosen) for one in ids]
        labels = [
            tag("label", self.inlines(tab.title or (), explain=False), **{"for": one})
            for one, tab in zip(ids, tabs, strict=True)
        ]
        contents = [tag("div", self.draft(tab.children), "tabbed-block") for tab in tabs]
        parts = [*switches, tag("div", labels, "tabbed-labels"), tag("div", contents, "tabbed-content")]
        return tag("div", parts, "tabbed-set tabbed-alternate", data_tabs=f"{self._tab_sets}:{len(tabs)}")


def _is_tab(block: tree.Block) -> bool:
    return type(block) is tree.Admonition and block.marker.startswith("===")


def _code(node: tree.CodeBlock) -> str:
    title = re.search(r'title="([^"]*)"', node.options)
    label = tag("span", escape(title[1]), "filename") if title else ""
    return tag("div", label + tag("pre", tag("code", _highlighted(node))), "highlight")


def _highlighted(node: tree.CodeBlock) -> str:
    if not node.language or len(node.text) > MAX_HIGHLIGHTED_CHARACTERS:
        return escape(node.text)
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(node.language, stripnl=False)
    except ClassNotFound:
        return escape(node.text)
    return str(highlight(node.text, lexer, HtmlFormatter(nowrap=True))).removesuffix("\n")
