"""One pending proposal, tried on its own overlay: what is wrong with it, and what it would break."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.links import check_links
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proofreading.patches import new_mistakes
from regelwerk.checks.results import Verdict, verdicts_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.fences import fence_of
from regelwerk.document.source import Location
from regelwerk.document.walk import walk
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.steps import Overlay


@dataclass(frozen=True, slots=True)
class Trial:
    overlay: Overlay
    is_complete: bool
    """Whether all of it, and of what it requires, could be read and placed."""
    faults: tuple[Diagnostic, ...]
    """In its own patches and prose."""
    breaks: tuple[Diagnostic, ...] = ()
    """New findings anywhere else, also those that are owed to what it requires."""


def trial_of(book: Book, proposal: Proposal) -> Trial:
    return book.derived(_try, proposal)


def prepare_trials(book: Book) -> None:
    """Do the part that needs no other page than those patched, so that it can run while the rest is being read."""
    for proposal in catalog_of(book).triable:
        own_overlay(book, proposal)


def own_breaks(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """What it would break that those it requires do not. Of two that require each other, the first has it."""
    catalog = catalog_of(book)
    for found in trial_of(book, proposal).breaks:
        for other in catalog.brings(proposal):
            trial = trial_of(book, other)
            goes_first = proposal not in catalog.brings(other) or id_order(other.id) < id_order(proposal.id)
            if _holds(trial.faults, found) or (goes_first and _holds(trial.breaks, found)):
                break
        else:
            yield found


def prose_findings(overlay: Book, page: Page) -> list[Diagnostic]:
    """Those of the links and examples in a proposal's prose."""
    return [*check_links(overlay, page), *(found for one in prose_verdicts(overlay, page) for found in one.diagnostics)]


def prose_verdicts(overlay: Book, page: Page) -> list[Verdict]:
    return verdicts_of(overlay, page) if has_own_examples(page) else []


def has_own_examples(page: Page) -> bool:
    return page.derived(_has_own_examples)


def is_in_patches(location: Location, proposal: Proposal) -> bool:
    source = proposal.page.source
    return location.path == source.path and any(
        patch.location.line <= location.line <= source.locate(patch.node.span.end).line for patch in proposal.patches
    )


def _try(book: Book, proposal: Proposal) -> Trial:
    overlay = own_overlay(book, proposal)
    if overlay.unplaced or not catalog_of(book).is_readable(proposal):
        return Trial(
            overlay, False, tuple(one for patch in proposal.patches for one in overlay.unplaced.get(patch, ()))
        )
    found = [*new_findings(book, overlay.book), *new_mistakes(overlay.book)] if overlay.steps else []
    faults = [one for one in found if is_in_patches(one.location, proposal)]
    breaks = tuple(one for one in found if not is_in_patches(one.location, proposal))
    faults += [] if proposal.is_item else prose_findings(overlay.book, proposal.page)
    return Trial(overlay, True, tuple(dict.fromkeys(faults)), breaks)


def _holds(findings: tuple[Diagnostic, ...], found: Diagnostic) -> bool:
    return any(one.key == found.key for one in findings)


def _has_own_examples(page: Page) -> bool:
    return any(
        isinstance(node, tree.Claim) or (isinstance(node, tree.Executable) and not fence_of(node.kind).is_patch)
        for node in walk(page.document)
    )
