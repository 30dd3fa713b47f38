"""Writing a page so that each word can be traced to its source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from regelwerk.blocks.shown import Shown
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Span
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import opening
from regelwerk.site.review.marks.elements import SIGN, Element, Origin, parse
from regelwerk.site.rule_pages import draft_page
from regelwerk.site.stage import Stage


def traced(stage: Stage, book: Book, page: Page, here: str) -> Element:
    writer = _TracingWriter(stage, book, page, here)
    return parse(" ".join(writer.finished([*draft_page(writer), writer.footnote_list()])), writer.origins)


class _TracingWriter(Writer):
    def __init__(self, stage: Stage, book: Book, page: Page, here: str) -> None:
        super().__init__(stage, book, page, here)
        self.origins = [Origin(book.base is not None, Span(0, len(page.source.text)))]
        self._current = 0
        self._is_sealed = False

    def block(self, node: tree.Block) -> str:
        return self._signed(node, partial(super().block, node))

    def _claim(self, node: tree.Claim, explain: bool) -> str:
        write = partial(super()._claim, node, explain)
        return write() if node.children else self._signed(node, write)

    def _executable(self, node: tree.Executable, part: Shown | None = None) -> str:
        """No picture of the standing page is shown, so none is drawn."""
        shown = part or self.presenter.shown(node)
        return super()._executable(node, shown if self.book.base else replace(shown, picture=None))

    def _tabs(self, tabs: Sequence[tree.Admonition]) -> str:
        """As boxes, since a tab would hide its marks."""
        return " ".join(map(self.block, tabs))

    def _signed(self, node: tree.Block | tree.Claim, write: Callable[[], str]) -> str:
        if self._is_sealed or node.span == NOWHERE:
            return write()
        is_computed = isinstance(node, tree.Executable | tree.Claim)
        outer, own = self._current, len(self.origins)
        place = self.page.source.locate(node.span) if is_computed else None
        self.origins.append(Origin(self.origins[0].is_new, node.span, place))
        self._current, self._is_sealed = (
            own,
            is_computed or isinstance(node, tree.RawBlock),
        )  # inner spans lie elsewhere
        html = write()
        self._current, self._is_sealed = outer, False
        before, after = (self.slot(opening(SIGN, {"n": number})) for number in (own, outer))
        if html.endswith("</p>"):  # a footnote puts its link in there
            return f"{before}{html.removesuffix('</p>')}{after}</p>"
        return html and before + html + after
