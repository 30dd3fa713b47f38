"""Executable blocks and claims as ordinary nodes."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import CLAIM, Outcome, PageResults
from regelwerk.blocks.shown import Origin, Shown, View
from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import page_definitions
from regelwerk.book.page import Page
from regelwerk.checks.results import results_of, scope_page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import plain_text, rewrite
from regelwerk.markdown.reader import read_inline_markdown


@dataclass(frozen=True)
class Presenter:
    book: Book
    page: Page

    @cached_property
    def results(self) -> PageResults:
        return results_of(self.book, self.page)

    def shown(self, node: tree.Executable) -> Shown:
        """A block with an error is shown as typed."""
        shown = None
        with suppress(BookError):
            shown = kind_of(node.kind).show(self._view(node))
        shown = shown or Shown((tree.CodeBlock(node.text),))
        return replace(shown, blocks=tuple(replace(one, span=node.span) for one in shown.blocks))

    def origin(self, node: tree.Executable) -> Origin | None:
        with suppress(BookError):
            return kind_of(node.kind).origin(self._view(node))
        return None

    def claim(self, node: tree.Claim, source: Source | None = None) -> tuple[tree.Inline, ...]:
        if node.children:
            return node.children
        outcome = self.outcome_of(node, source)
        return (tree.Text(outcome.value),) if outcome and outcome.value else (tree.Code(node.formula),)

    def outcome_of(self, claim: tree.Claim, source: Source | None = None) -> Outcome | None:
        """`source` is the text that holds the claim, if that is not the page."""
        return self._claims.get((source or self.page.source).locate(claim.span))

    def _view(self, node: tree.Executable) -> View:
        outcomes = self.results.by_block.get(node.span, ()) if kind_of(node.kind).runs(node.text) else ()
        language, definitions = self.book.settings.language, self._definitions[node.span]
        return View(node, self.page, language, self._abbreviations, definitions, outcomes, self._inlines)

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return abbreviations_for(self.book, scope_page(self.book, self.page) or "")

    @cached_property
    def _definitions(self) -> dict[Span, list[Definition]]:
        by_block = defaultdict(list)
        for definition in page_definitions(self.book, self.page):
            by_block[definition.span].append(definition)
        return by_block

    @cached_property
    def _claims(self) -> dict[Location, Outcome]:
        return {outcome.location: outcome for outcome in self.results.outcomes if outcome.kind == CLAIM}

    def _inlines(self, source: Source) -> tuple[tree.Inline, ...]:
        paragraph = read_inline_markdown(source).document.children[0]
        shown = rewrite(paragraph, lambda node: self.claim(node, source) if isinstance(node, tree.Claim) else None)
        return shown.children if isinstance(shown, tree.Paragraph) else ()


def card_rows(shown: Shown, table: tree.Table) -> tree.Table:
    """Without a first row that only says what the card's head does."""
    first, *others = table.children
    is_repeated = shown.badge[1] and plain_text(first.children[1:]) == shown.badge[1]
    return replace(table, children=tuple(others)) if is_repeated else table
