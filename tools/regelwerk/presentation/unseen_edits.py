"""A `substitute` is quoted word for word, and may be aimed at words that readers never see."""

from __future__ import annotations

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import walk
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch
from regelwerk.proposals.operations import occurrences
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.traces import trace_of


def edits_unseen(book: Book, patch: Patch) -> bool:
    """Whether it changes words inside a comment or a hidden block."""
    return patch.do == "substitute" and book.standing.derived(_edits_unseen, patch)


def _edits_unseen(book: Book, patch: Patch) -> bool:
    proposal = catalog_of(book).by_id[patch.proposal]
    steps = own_overlay(book, proposal).steps
    if step := next((one for one in steps if one.patch is patch and not one.stood), None):
        return any(_is_unseen(step.before, one.span) for one in step.replacements)
    if (page := book.pages.get(patch.place.page)) is None:
        return False
    text = page.source.text
    written = (
        trace.span
        for one in (proposal.record.changes if proposal.record else ())
        if one.page == page.name and one.replaced.split() == patch.old.split() and (trace := trace_of(text, one))
    )
    spans = [*written] or [
        span for said in (patch.old, patch.body.text) for span in occurrences(page.source, said, Span(0, len(text)))
    ]
    return any(_is_unseen(page, span) for span in spans)


def _is_unseen(page: Page, span: Span) -> bool:
    """A comment that lies wholly inside the span is taken out of the quotation instead."""
    return any(
        one.start < span.end
        and span.start < one.end
        and not (is_comment and span.start <= one.start < one.end <= span.end)
        for one, is_comment in page.derived(_unseen)
    )


def _unseen(page: Page) -> list[tuple[Span, bool]]:
    blocks = (one for one in walk(page.document) if isinstance(one, tree.Executable | tree.Table) and one.hidden)
    comments = page.source.dialect.comments_in(page.source.text)
    return [*((one.span, False) for one in blocks), *((Span(*one), True) for one in comments)]
