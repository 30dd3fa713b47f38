"""The book with proposals applied, in memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.collisions import overtaken_texts, text_clashes
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.steps import Overlay, apply


def select(book: Book, wanted: Iterable[str]) -> list[Proposal]:
    """What `--with` means by these ids, or by `all`: every pending proposal that no rejected one blocks."""
    catalog = catalog_of(book)
    chosen: list[Proposal] = []
    for typed in wanted:
        if typed.strip().lower() == "all":
            chosen += catalog.triable
            if catalog.broken:
                raise BookError(*catalog.problems)
        else:
            chosen.append(catalog.get(typed))
    closure = catalog.closure(chosen)
    for proposal in closure:
        if problems := catalog.broken.get(proposal.number):
            raise BookError(*problems)
        if proposal.status is Status.REJECTED and proposal not in chosen:
            message = _("Proposal {id} is required here, but was rejected.", id=proposal.id)
            hint = _("Name it too, to try it all the same, or run `regelwerk proposal reopen {id}`.", id=proposal.id)
            raise refusal("proposal-blocked", proposal.location_of("status"), message, hint)
    return closure


def with_proposals(book: Book, wanted: Iterable[str]) -> Book:
    """Raises a BookError unless every patch finds its place, and no two edit the same text."""
    base, chosen = book.standing, select(book, [*book.applied, *wanted])
    overlay = apply(base, chosen)
    if problems := obstacles(base, chosen, overlay):
        raise BookError(*problems)
    return overlay.book


def obstacles(book: Book, proposals: Sequence[Proposal], overlay: Overlay) -> list[Diagnostic]:
    """Why these cannot be applied together. A patch that loses its place in a clash is reported as that clash."""
    clashes = [*text_clashes(book, proposals), *(one for each in proposals for one in overtaken_texts(book, each))]
    clashing = {number for clash in clashes for number in clash.proposals}
    unplaced = (found for patch, found in overlay.unplaced.items() if patch.proposal not in clashing)
    return [*(clash.diagnostic for clash in clashes), *(problem for found in unplaced for problem in found)]


def own_overlay(book: Book, proposal: Proposal) -> Overlay:
    """The book with this proposal and what it requires, as far as they are not yet in it."""
    return apply(book, catalog_of(book).brings(proposal))
