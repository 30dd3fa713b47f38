"""What a proposal changes and what it relies on, to tell without trying which others it can interact with."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, anchors_of, resolve
from regelwerk.book.page import Page
from regelwerk.checks.links import references_of
from regelwerk.checks.outcomes import Outcome
from regelwerk.checks.pages import touched_pages
from regelwerk.checks.proposals.trials import has_own_examples, is_in_patches
from regelwerk.checks.results import results_of
from regelwerk.document import tree
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.proposals.applying import Step
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay

Thing = tuple[str, str]
"""`("name", key)`, `("page", id)`, `("scenes", page)`, or a page's name and one of its anchors."""


@dataclass(frozen=True, slots=True)
class Footprint:
    adds: set[Thing] = field(default_factory=set)
    """Or changes."""
    removes: set[Thing] = field(default_factory=set)
    reads: set[Thing] = field(default_factory=set)
    """All that its own text relies on, and all that the examples rely on which it affects."""
    examples: set[Location] = field(default_factory=set)
    """Where those stand, and its own."""

    @property
    def writes(self) -> set[Thing]:
        return self.adds | self.removes


def footprint_of(book: Book, proposal: Proposal) -> Footprint:
    return book.derived(_footprint, proposal)


def _footprint(book: Book, proposal: Proposal) -> Footprint:
    overlay, found = own_overlay(book, proposal), Footprint()
    steps = [step for step in overlay.steps if step.patch.proposal == proposal.id and not step.stood]
    for step in steps:
        before, after = _offers(book, step.before), _offers(book, step.after)
        found.adds.update(thing for thing, _ in after - before)
        found.removes.update(thing for thing, _ in before - after)
        found.adds.update([("page", step.after.id)] if step.patch.do == "create" else [])
        found.reads.update(_mentioned(book, step, proposal))
    pages = [overlay.book.pages[name] for name in {step.after.name for step in steps}]
    for page in (*pages, proposal.page):
        found.reads.update(_linked(overlay.book, page, proposal))
    writes = found.writes
    for page, outcome in _outcomes(book, overlay.book, proposal) if steps and not overlay.unplaced else ():
        needed = _needed(page, outcome)
        if outcome.location.path == proposal.page.path or not needed.isdisjoint(writes):
            found.reads.update(needed)
            found.examples.add(outcome.location)
    return found


def _offers(book: Book, page: Page) -> set[tuple[Thing, object]]:
    """Each thing on the page, with what tells whether it has changed."""
    offers: set[tuple[Thing, object]] = {((page.name, anchor), "") for anchor in page.derived(anchors_of)}
    if page.outline.executable:
        from regelwerk.book.names import page_definitions

        offers.update((("name", one.key), (one.kind, one.text)) for one in page_definitions(book, page))
        scenes = tuple(node.text for node in find(page.document, tree.Executable) if node.kind == "scene")
        offers.update([(("scenes", page.name), scenes)] if scenes else [])
    return offers


def _mentioned(book: Book, step: Step, proposal: Proposal) -> Iterator[Thing]:
    if step.after.outline.executable:
        from regelwerk.book.names import page_definitions

        own = (one for one in page_definitions(book, step.after) if is_in_patches(one.location, proposal))
        yield from (("name", key) for one in own for key in one.mentions)


def _linked(overlay: Book, page: Page, proposal: Proposal) -> Iterator[Thing]:
    for source, reference in references_of(overlay, page):
        if "#" in reference.target and source.locate(reference.span).path == proposal.page.path:
            destination = resolve(overlay, page, reference.target)
            if isinstance(destination, ToPage | MissingAnchor):
                yield destination.page.name, destination.anchor


def _outcomes(book: Book, overlay: Book, proposal: Proposal) -> Iterator[tuple[Page, Outcome]]:
    """With and without the proposal, since an example no longer uses what was taken from it."""
    for page in touched_pages(overlay):
        yield from ((page, outcome) for outcome in results_of(overlay, page).outcomes)
        if page.name in book.pages:
            yield from ((page, outcome) for outcome in results_of(book, book.pages[page.name]).outcomes)
    if has_own_examples(proposal.page):
        yield from ((proposal.page, outcome) for outcome in results_of(overlay, proposal.page).outcomes)


def _needed(page: Page, outcome: Outcome) -> set[Thing]:
    needed = {("name", key) for key in (*(use.definition.key for use in outcome.uses), *outcome.missed)}
    return needed | {("scenes", page.name)} if outcome.kind in ("claim", "example") else needed
