"""Each pending proposal on its own overlay: its place, its links and its examples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.links import check_links
from regelwerk.checks.outcomes import Outcome
from regelwerk.checks.pages import check_examples, new_findings
from regelwerk.checks.results import results_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay


def check_proposals(book: Book) -> Iterator[Diagnostic]:
    catalog = catalog_of(book)
    yield from catalog.problems
    for page in book.proposal_pages.values():
        yield from _check_prose(book, page)
    for proposal in catalog.pending:
        if blockers := catalog.blockers(proposal):
            listed = ", ".join(one.id for one in blockers)
            message = f"Proposal {proposal.id} is blocked: it requires {listed}, which was rejected."
            yield warning(
                "proposal-blocked",
                proposal.location_of("requires"),
                message,
                "Rework or reject it, or reopen the other.",
            )
    for proposal in _to_try(book):
        yield from _check_overlay(book, proposal)


def proposal_outcomes(book: Book) -> Iterator[Outcome]:
    """The examples in the patches of pending proposals, and in their prose."""
    for proposal in _to_try(book):
        overlay = own_overlay(book, proposal).book
        for name in dict.fromkeys(patch.place.page for patch in proposal.patches):
            outcomes = results_of(overlay, overlay.pages[name]).outcomes if name in overlay.pages else ()
            yield from (outcome for outcome in outcomes if is_in_patches(outcome.location, proposal))
    for proposal in catalog_of(book).proposals:
        if _is_undecided(book, proposal):
            yield from results_of(prose_book(book, proposal), proposal.page).outcomes


def prose_book(book: Book, proposal: Proposal) -> Book:
    """The book that a proposal's own links and examples refer to: the rules with that proposal in them."""
    return own_overlay(book, proposal).book


def is_in_patches(location: Location, proposal: Proposal) -> bool:
    source = proposal.page.source
    return location.path == source.path and any(
        patch.location.line <= location.line <= source.locate(patch.node.span.end).line for patch in proposal.patches
    )


def _to_try(book: Book) -> list[Proposal]:
    catalog = catalog_of(book)
    return [one for one in catalog.pending if one.id not in book.applied and one.patches and not catalog.blockers(one)]


def _is_undecided(book: Book, proposal: Proposal) -> bool:
    return any(one.status.is_pending for one in (proposal, *proposal.items)) and not catalog_of(book).blockers(proposal)


def _check_overlay(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """What is wrong in its own text is an error. What it would break elsewhere is a warning until it is applied."""
    catalog, overlay = catalog_of(book), own_overlay(book, proposal)
    if overlay.unplaced or any(one.id.partition(".")[0] in catalog.broken for one in catalog.closure([proposal])):
        yield from (found for patch in proposal.patches for found in overlay.unplaced.get(patch, ()))
        return
    others = [one for one in catalog.closure([proposal]) if one is not proposal]
    for found in new_findings(book, overlay.book):
        if is_in_patches(found.location, proposal):
            yield found
        elif not any(
            found in new_findings(book, own_overlay(book, one).book) and _reports(book, one, proposal, found)
            for one in others
        ):
            hint = f"Add a patch that mends it. `regelwerk proposal impact {proposal.id}` shows all effects."
            yield replace(found.as_warning(), message=f"With proposal {proposal.id}: {found.message}", hint=hint)


def _reports(book: Book, other: Proposal, proposal: Proposal, found: Diagnostic) -> bool:
    """Of two proposals that require each other, and so have one overlay, only one reports a finding."""
    mutual = proposal in catalog_of(book).closure([other])
    return not mutual or is_in_patches(found.location, other) or other.id < proposal.id


def _check_prose(book: Book, page: Page) -> Iterator[Diagnostic]:
    """The prose of a decided proposal is history: the rules may have moved on, so its findings are only warnings."""
    yield from page.outline.problems
    if (proposal := catalog_of(book).on_page(page)) is None:
        return
    for node in find(page.document, tree.Executable):
        if node.kind in ("rules", "table", "action"):
            message = f"A `{node.kind}` block outside a patch never becomes part of the rules."
            yield error(
                "proposal-rule-outside-patch", page.source.locate(node.span), message, "Move it into a `patch` block."
            )
    if not page.outline.references and not page.derived(_has_own_examples):
        return
    overlay = own_overlay(book, proposal)
    if not overlay.unplaced:
        for found in (*check_links(overlay.book, page), *check_examples(overlay.book, page)):
            yield found if _is_undecided(book, proposal) else found.as_warning()


def _has_own_examples(page: Page) -> bool:
    return any(node.kind != "patch" for node in find(page.document, tree.Executable)) or any(
        find(page.document, tree.Claim)
    )
