"""Which pages must not reach readers, because of the errors that touch them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts
from regelwerk.book.definitions import Definition
from regelwerk.book.page import Page
from regelwerk.checks.pages import check_page
from regelwerk.checks.publication import published_pages
from regelwerk.checks.results import results_of
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.merge.hunks import units_of
from regelwerk.wiki.merge.translation import Translation, looks
from regelwerk.wiki.report.causes import Causes, key_of
from regelwerk.wiki.report.faults import faults_of, offset_in, pages_by_path
from regelwerk.wiki.sync.comparison import Changed, Entry


def stopping_errors(book: Book, findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The errors that readers must not get to see.

    A wiki lives with links to missing pages, and a conflict keeps its page out of the sync by itself.
    """
    unsettled = {found.location.path for found in conflicts(book)}
    return [
        one for one in errors_in(findings) if not one.code.startswith("link-") and one.location.path not in unsettled
    ]


def held_back(book: Book, entries: Sequence[Entry], errors: Sequence[Diagnostic], causes: Causes) -> set[Entry]:
    """While any page waits, nothing is deleted: it may still show that picture, or be that page under a new name."""
    if not errors:
        return set()
    pages, paths, placeless = pages_by_path(book), {one.location.path for one in errors}, set(errors)
    for page in book.pages.values():
        if shown := set(errors).intersection(check_page(book, page)):
            paths.add(page.path)
            placeless -= shown
    if any(
        one.location.path not in pages and book.settings.name_of(one.location.path) not in book.media
        for one in placeless
    ):
        return set(entries)
    held = {one for one in entries if one.place.path in paths and not one.is_proposals_page}
    faults = faults_of(book, paths & {page.path for page in published_pages(book)})
    # Where an edit in the wiki has made an example wrong, the wiki has that rule already.
    failed = [one.outcome for one in faults if one.outcome and one.found in errors and key_of(one) not in causes]
    held |= _of_proposals(book, entries, paths) | {*_with_unsent_rules(book, entries, failed)}
    is_waiting = any(one.changed is Changed.IN_BOOK for one in held)
    return held | {one for one in entries if is_waiting and one.ours is None}


def _of_proposals(book: Book, entries: Sequence[Entry], paths: set[str]) -> set[Entry]:
    """One that cannot be read would vanish from the overview, so that holds back all their pages.

    Any other error holds none back: a proposal is no rule, and its page is where co-authors mend it.
    """
    faulty = (page for page in book.proposal_pages.values() if page.path in paths)
    is_unreadable = any(catalog_of(book).on_page(page) is None for page in faulty)
    return {one for one in entries if is_unreadable and one.is_proposals_page}


def _with_unsent_rules(book: Book, entries: Sequence[Entry], failed: Sequence[Outcome]) -> Iterator[Entry]:
    """Sending a changed rule would make the wiki contradict its example. The values that it changes wait with it."""
    outgoing = {
        one.name: one for one in entries if one.is_page and one.changed is Changed.IN_BOOK and one.name in book.pages
    }
    unsent: set[Definition] = set()
    for rule in {use.definition for outcome in failed for use in outcome.uses if use.definition.page in outgoing}:
        if _is_new(book, outgoing[rule.page], rule.span.start):
            unsent.add(rule)
            yield outgoing[rule.page]
    for name, entry in outgoing.items() if unsent else ():
        page = book.pages[name]
        readers = (one for one in results_of(book, page).outcomes if any(use.definition in unsent for use in one.uses))
        if any(_is_new(book, entry, offset_in(page, one.location)) for one in readers):
            yield entry


def _is_new(book: Book, entry: Entry, offset: int | None) -> bool:
    """Whether the wiki lacks what the block at that offset shows."""
    spans = book.derived(_new_blocks, book.pages[entry.name], entry.theirs or "")
    return offset is not None and any(offset in span for span in spans)


def _new_blocks(book: Book, page: Page, theirs: str) -> list[range]:
    translation = Translation(book, page.name)
    there = set(looks(translation.parts(theirs)))
    units = units_of(book, page, translation)
    return [range(one.start, one.span.end) for one in units if not there.issuperset(looks(one.parts))]
