"""All checks of the proposals. Each pending one is tried on its own overlay of the book as it stands on disk."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import Outcome
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, differences
from regelwerk.checks.links import check_links
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.proposals.process import awaits_unwritten, check_process
from regelwerk.checks.proposals.requirements import with_missing_requirements
from regelwerk.checks.proposals.trials import has_own_examples, is_in_patches, own_breaks, trial_of
from regelwerk.checks.results import results_of, verdicts_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.collisions import overtakers
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay


def check_proposals(book: Book) -> Iterator[Diagnostic]:
    yield from check_each(book, book.standing.proposal_pages.values())
    yield from _check_clashes(book)


def check_each(book: Book, pages: Collection[Page]) -> Iterator[Diagnostic]:
    """The statuses of all, and these files. It leaves out the clashes, which take longest."""
    base, asked = book.standing, set(pages)
    yield from catalog_of(base).problems
    yield from check_process(base)
    for page in pages:
        yield from _check_file(base, page)
    for proposal in (one for one in catalog_of(base).triable if one.page in asked):
        yield from _check_pending(book, proposal)


def proposal_outcomes(book: Book) -> Iterator[Outcome]:
    """The examples in the patches of pending proposals, and in their prose. What fails in a clash is left to that."""
    for proposal, overlay, page, _passages in _pages_with_examples(book):
        outcomes = results_of(overlay, page).outcomes
        yield from (one for one in outcomes if _counts(book, proposal, page, one.location, one.passed))


def proposal_tests(book: Book) -> Iterator[bool]:
    """Whether each of the tests among those holds."""
    for proposal, overlay, page, passages in _pages_with_examples(book):
        for verdict in verdicts_of(overlay, page, passages):
            tests = (*((place, True) for place in verdict.passed), *((one.location, False) for one in verdict.failed))
            yield from (holds for place, holds in tests if _counts(book, proposal, page, place, holds))


def _pages_with_examples(book: Book) -> Iterator[tuple[Proposal, Book, Page, Sequence[Passage] | None]]:
    for proposal in catalog_of(book).triable:
        if not (trial := trial_of(book.standing, proposal)).is_complete:
            continue
        overlay = trial.overlay.book
        for name in dict.fromkeys(patch.place.page for patch in proposal.patches if proposal.id not in book.applied):
            if difference := differences(overlay).get(name):
                yield proposal, overlay, overlay.pages[name], difference.added
        if not proposal.is_item and has_own_examples(proposal.page):
            yield proposal, overlay, proposal.page, None


def _counts(book: Book, proposal: Proposal, page: Page, location: Location, passed: bool) -> bool:
    is_own = page is proposal.page or is_in_patches(location, proposal)
    return is_own and (passed or not any(overtakers(book.standing, proposal)))


def _check_pending(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """What is wrong in its own text is an error. What it would break elsewhere is a warning until it is applied."""
    base = book.standing
    faults = trial_of(base, proposal).faults
    if any(overtakers(base, proposal)):
        faults = tuple(one for one in faults if one.severity != "error")  # they are reported as that clash
    if proposal.id in book.applied:  # its patches are checked as part of the rules
        yield from (one for one in faults if not is_in_patches(one.location, proposal))
        return
    if not awaits_unwritten(base, proposal):
        yield from with_missing_requirements(base, proposal, faults)
    for found in own_breaks(base, proposal):
        hint = _("Add a patch that mends it. `regelwerk proposal impact {id}` shows all effects.", id=proposal.id)
        yield replace(
            found.as_warning(),
            message=_("With proposal {id}: {message}", id=proposal.id, message=found.message),
            hint=hint,
        )


def _check_clashes(book: Book) -> Iterator[Diagnostic]:
    failing = {one.location for one in new_findings(book.base, book)} if book.base else set()
    catalog = catalog_of(book)
    for clash in clashes_of(book):
        pair = [catalog.by_id[number] for number in clash.proposals]
        if not all(one.id in book.applied or not one.status.is_pending for one in pair):
            yield clash.diagnostic.as_warning()
        elif clash.location in failing or any(_is_in_prose(clash.diagnostic, one) for one in pair):
            yield clash.diagnostic  # otherwise a third proposal has mended it


def _is_in_prose(found: Diagnostic, proposal: Proposal) -> bool:
    return found.location.path == proposal.page.path and not is_in_patches(found.location, proposal)


def _check_file(book: Book, page: Page) -> Iterator[Diagnostic]:
    """The prose of a decided proposal is history: its examples no longer run, and a dead link is only a warning."""
    yield from page.outline.problems
    catalog = catalog_of(book)
    if (proposal := catalog.on_page(page)) is None:
        return
    for node in find(page.document, tree.Executable) if has_own_examples(page) else ():
        if kind_of(node.kind).defines:
            message = _("A `{kind}` block outside a patch never becomes part of the rules.", kind=node.kind)
            hint = _("Move it into a `patch` block.")
            yield error("proposal-rule-outside-patch", page.source.locate(node.span), message, hint)
    is_tried = proposal.status.is_pending and not catalog.blockers(proposal)
    if not is_tried and page.outline.references and not (overlay := own_overlay(book, proposal)).unplaced:
        yield from (found.as_warning() for found in check_links(overlay.book, page))
