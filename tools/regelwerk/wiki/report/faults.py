"""A book's errors as co-authors meet them: each on its page, and known again when lines have shifted."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts_on
from regelwerk.book.page import Page
from regelwerk.book.passages import PatchedPage
from regelwerk.checks.memory import digest
from regelwerk.checks.pages import check_page
from regelwerk.checks.proposals.pending import check_each
from regelwerk.checks.results import verdicts_of
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.document.source import Location, Span
from regelwerk.messages import translated
from regelwerk.play.comparison import Comparison
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay


@dataclass(frozen=True, eq=False)
class Fault:
    found: Diagnostic
    page: Page
    """Of the rules, or a proposal's. For an error in a data file, one that shows it."""
    outcome: Outcome | None = None
    wrong: Comparison | None = None
    ran_in: Book | None = None
    """For a wrong value: the book, or the overlay of the proposal that brings it."""
    status_of: Proposal | None = None
    """The proposal or item whose status does not tell the truth."""

    @property
    def is_conflict(self) -> bool:
        return self.found.code == "wiki-conflict"

    @property
    def offset(self) -> int | None:
        return offset_in(self.page, self.found.location)

    @property
    def about(self) -> str:
        """It stays the same while only the values change."""
        if self.wrong:
            return str(translated(self.wrong.subject, "en"))
        if self.status_of:
            return f"{self.found.code} {self.status_of.id}"
        if self.is_conflict:
            return f"{self.found.code} {digest(self.page.source.text[slice(*self.wiki_side or (0, 0))])}"
        return f"{self.found.code} {self.found.missing or self.found.location.marked[:80]}"

    @property
    def values(self) -> str:
        return str(translated(self.wrong.expected + " → " + self.wrong.actual, "en")) if self.wrong else ""

    @property
    def wiki_side(self) -> Span | None:
        """Of a conflict that a pull has marked."""
        text, line = self.page.source.text, "\n=======\n"
        start = text.find(line, self.offset or 0) + len(line)
        end = text.find("\n>>>>>>> ", start - 1)
        return Span(start, end) if start >= len(line) and text.startswith("\n>>>>>>> wiki", end) else None


def faults_of(book: Book, paths: Collection[str] | None = None) -> list[Fault]:
    """On all pages, or on these. A page with a conflict holds two texts, so its other errors mean nothing yet."""
    pages = pages_by_path(book)
    faults: dict[Diagnostic, Fault] = {}
    for page in book.pages.values():
        if (paths is None or page.path in paths) and (errors := errors_in(check_page(book, page))):
            failed = [outcome for verdict in verdicts_of(book, page) for outcome in verdict.failed]
            for found in errors:
                faults.setdefault(found, _fault(found, pages.get(found.location.path, page), failed, book))
    if asked := [page for page in book.standing.proposal_pages.values() if paths is None or page.path in paths]:
        faults = {one.found: one for one in _in_proposals(book, asked)} | faults
    conflicts = [Fault(found, page) for page in pages.values() for found in conflicts_on(page)]
    unsettled = {one.page for one in conflicts}
    every = [*conflicts, *(one for one in faults.values() if one.page not in unsettled)]
    return sorted((one for one in every if paths is None or one.page.path in paths), key=lambda one: one.found)


def pages_by_path(book: Book) -> dict[str, Page]:
    return {page.path: page for page in (*book.pages.values(), *book.proposal_pages.values())}


def offset_in(page: Page, place: Location) -> int | None:
    """Also on a patched page, whose lines come from several files."""
    starts = page.source.line_starts
    for start in (*starts[place.line - 1 : place.line], *(starts if isinstance(page, PatchedPage) else ())):
        if (line := page.source.locate(start)).file_and_line == place.file_and_line:
            return start + place.column - line.column
    return None


def _in_proposals(book: Book, asked: Collection[Page]) -> Iterator[Fault]:
    catalog, pages = catalog_of(book), pages_by_path(book)
    statuses = {one.location_of("status"): one for one in catalog.by_id.values()}
    for found in errors_in(check_each(book, asked)):
        if page := pages.get(found.location.path):
            tried = (one for one in catalog.triable if one.page is page and found.location not in statuses)
            faults = (_fault(found, page, *book.derived(_failed_with, one)) for one in tried)
            plain = Fault(found, page, status_of=statuses.get(found.location))
            yield next((one for one in faults if one.outcome), plain)


def _failed_with(book: Book, proposal: Proposal) -> tuple[list[Outcome], Book]:
    overlay = own_overlay(book, proposal).book
    names = dict.fromkeys(patch.place.page for patch in proposal.patches)
    pages = [proposal.page, *(overlay.pages[name] for name in names if name in overlay.pages)]
    return [one for page in pages for verdict in verdicts_of(overlay, page) for one in verdict.failed], overlay


def _fault(found: Diagnostic, page: Page, failed: Iterable[Outcome], book: Book) -> Fault:
    for outcome in failed:
        for one in outcome.comparisons if found.code == outcome.failure.code else ():
            if not one.holds and one.location == found.location:
                return Fault(found, page, outcome, one, book)
        if found in outcome.errors:
            return Fault(found, page, outcome)
    return Fault(found, page)
