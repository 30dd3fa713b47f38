"""Taking what some proposals wrote out of the pages, from under what others have written since."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.history import Entry, Layer, entries_by_page, layers_of, restated, swapped, with_texts
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.record import Change
from regelwerk.proposals.traces import stands_apart
from regelwerk.workflow.draft import Draft


@dataclass(slots=True)
class Undoing:
    lost: list[Entry] = field(default_factory=list)
    """Their text was edited by hand, or their page is gone."""
    covered: dict[Entry, Proposal] = field(default_factory=dict)
    """Each with a later proposal that stays, and has changed its text or its place."""
    restated: dict[Entry, Change] = field(default_factory=dict)
    """The changes that stay, as they would have been recorded without those that go."""


def undo(draft: Draft, leaving: Collection[Proposal]) -> Undoing:
    """The draft is of use only if nothing is lost or covered."""
    undoing = Undoing()
    for name, entries in entries_by_page(catalog_of(draft.original)).items():
        if own := [one for one in entries if one.proposal in leaving]:
            page, first = draft.original.pages.get(name), min(one.change.step for one in own)
            layers = layers_of(page.source.text, (one for one in entries if one.change.step >= first)) if page else []
            found = {layer.entry for layer in layers}
            undoing.lost += [one for one in own if one not in found]
            if page:
                _undo_on(draft, page, layers, leaving, undoing)
    return undoing


def writer_of(book: Book, place: Location) -> Proposal | None:
    """The adopted proposal that last wrote at this place of a page."""
    page = next((one for one in book.pages.values() if one.path == place.path), None)
    if page is None or not 0 < place.line <= len(page.source.line_starts):
        return None
    start = page.source.line_starts[place.line - 1] + place.column - 1
    for layer in layers_of(page.source.text, entries_by_page(catalog_of(book))[page.name]):
        if layer.start < start + place.length and start < layer.span.end:
            return layer.entry.proposal
        start -= layer.growth * (layer.span.end <= start)
    return None


def _undo_on(
    draft: Draft, page: Page, layers: Sequence[Layer], leaving: Collection[Proposal], undoing: Undoing
) -> None:
    staying: list[Layer] = []
    for layer in layers:
        if layer.entry.proposal not in leaving:
            staying.append(layer)
        elif isinstance(raised := _raised(layer, staying, draft.text(page.path)), Proposal):
            undoing.covered[layer.entry] = raised
            return
        else:
            _put_back(draft, page.name, raised[0])
            staying = raised[1]
    before = (one for one in with_texts(page.source.text, layers) if one[0].entry.proposal not in leaving)
    for (old, old_text), (new, text) in zip(before, with_texts(draft.text(page.path), staying), strict=True):
        undoing.restated[old.entry] = restated(old, old_text, text, new.span)


def _raised(layer: Layer, above: Sequence[Layer], text: str) -> tuple[Layer, list[Layer]] | Proposal:
    """The layer as the newest one, and the others beneath it; or the proposal that is in the way."""
    beneath, gaps = [], []
    for later in reversed(above):
        gaps.append((layer.gap_to(later), later.entry.proposal))
        if not (pair := swapped(layer, later)):
            return later.entry.proposal
        layer = pair[0]
        beneath.append(pair[1])
    if gaps and not stands_apart(text, layer.span, layer.entry.change):
        return min(reversed(gaps), key=lambda one: one[0])[1]
    return layer, beneath[::-1]


def _put_back(draft: Draft, name: str, layer: Layer) -> None:
    page, change = draft.book.pages[name], layer.entry.change
    draft.warnings += _left_without_heading(page, layer)
    if change.created:
        draft.put(page.path, None)
        return
    draft.replace(page.path, [(layer.span, change.replaced)], verbatim=change.verbatim)
    if layer.is_guess:
        message = _(
            "The page has changed around the edit of proposal {id}, so its place is not certain. The edit is "
            "undone here.",
            id=layer.entry.proposal.id,
        )
        place = draft.book.pages[name].source.locate(layer.start + len(layer.old) - len(layer.old.lstrip()))
        hint = _("Check that the text is whole, and stands in the right order.")
        draft.warnings.append(warning("proposal-place-unsure", place, message, hint))


def _left_without_heading(page: Page, layer: Layer) -> Iterator[Diagnostic]:
    if not re.search(r"[#=]|--", layer.new):  # no heading, so the page need not be parsed
        return
    written, change = layer.span, layer.entry.change
    below = next((block for block in page.document.children if block.span.start >= written.end), None)
    is_new = below and not isinstance(below, tree.Heading) and re.match(r"\s*(#|$)", change.below)
    headings = [one for one in page.outline.sections if written.start <= one.start < written.end]
    if below and is_new and headings and not re.search(r"(?m)^#", layer.old):
        message = _(
            "This was added below „{title}“. It stays, though that heading is taken out.", title=headings[-1].title
        )
        yield warning("proposal-text-left", page.source.locate(below.span), message, _("Move it or remove it."))
