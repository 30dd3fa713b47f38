"""What a proofreading check is: it gathers facts from each page, learns from all of them, and judges each page's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.shown import Shown
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Span

Fact = Sequence[Any]
"""Where it starts and ends in the page's source, then what it says. It is cached as JSON, so it holds no message.

One that is only there to be learnt from starts and ends at 0, and is not judged.
"""
FactsByPage = Mapping[Page, Sequence[Fact]]


class Finding(NamedTuple):
    diagnostic: Diagnostic
    mend: Edit | None = None
    """Only where there is one sure answer."""


class Check(NamedTuple):
    name: str
    gather: Callable[[Shown], Iterable[Fact]]
    """Sees one page and nothing else, since it runs in a worker and its result is kept by the page's content."""
    judge: Callable[[Any, Page, Sequence[Fact]], Iterable[Finding]]
    """Takes what was learnt, and a page with its facts. It must not parse the page."""
    learn: Callable[[Book, FactsByPage], Any] | None = None
    reads_headings: bool = False
    """Whether it also learns from the pages' outlines, so that a new heading may change its findings."""
    reads_fields: Callable[[Book, Page, Sequence[Fact]], Iterable[Page]] | None = None
    """The pages by whose fields it judges these facts, so that a patch to one of them may change its findings."""


def replacing(page: Page, span: Span, old: str, new: str) -> Edit | None:
    """None unless exactly this text is typed there, in one piece of one file."""
    origin = page.source.origin(span) if page.source.text[span.start : span.end] == old else None
    return Edit(*origin, new) if origin else None
