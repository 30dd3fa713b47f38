"""A patch's rule text and the sections that it changes, as readers see them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.differences import differences
from regelwerk.document.source import Source
from regelwerk.presentation.unseen_edits import edits_unseen
from regelwerk.proposals.bodies import shifted
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import find_part
from regelwerk.proposals.steps import Step, apply


def step_of(book: Book, patch: Patch) -> Step | None:
    """How the patch changes its page on its proposal's own overlay. None once it is adopted, or if it has no place."""
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal])
    return next((step for step in overlay.steps if step.patch is patch), None)


def rule_text(book: Book, patch: Patch) -> tuple[Book, Page]:
    """The patch's text with the heading levels of its place, as a page of its own, and the book to present it in.

    The page has the target page's name and path, so its links and names resolve as they will there.
    """
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal]).book
    level = step.level if (step := step_of(base, patch)) else _adopted_level(base, patch)
    try:
        body = patch.body if level is None or patch.do == "substitute" else shifted(patch, level)
    except BookError:
        body = patch.body
    length = 0 if edits_unseen(base, patch) else len(body.text)
    source = Source.joined(base.settings.path_of(patch.place.page), [body.piece(0, length)])
    return overlay, Page(patch.place.page, source, base.settings.wiki.naming)


def book_before(book: Book, patch: Patch) -> Book:
    """The book whose values the text before a patch shows."""
    catalog = catalog_of(book)
    own = catalog.by_id[patch.proposal]
    return apply(book.standing, [one for one in catalog.closure([own]) if own not in catalog.brings(one)]).book


def changed_blocks(before: Page, after: Page) -> list[tuple[slice, slice]]:
    """Changes with at most one unchanged block between them are shown as one."""
    old, new = ([page.source.text[slice(*one.span)] for one in page.document.children] for page in (before, after))
    hunks: list[tuple[slice, slice]] = []
    for removed, added in differences(old, new):
        first = hunks.pop() if hunks and removed.start - hunks[-1][0].stop <= 1 else (removed, added)
        hunks.append((slice(first[0].start, removed.stop), slice(first[1].start, added.stop)))
    return hunks


def pending_changes(book: Book) -> dict[str, dict[str, list[Proposal]]]:
    """By page and anchor, the pending proposals that would change a section. The top of a page has no anchor."""
    changes: dict[str, dict[str, list[Proposal]]] = defaultdict(dict)
    for proposal in catalog_of(book).pending:
        for patch in proposal.patches if proposal.id not in book.applied else ():
            if patch.place.page in book.pages and (step := step_of(book, patch)):
                for anchor in _changed_sections(step, book.pages[patch.place.page]):
                    if proposal not in (listed := changes[patch.place.page].setdefault(anchor, [])):
                        listed.append(proposal)
    return dict(changes)


def house_rules(book: Book) -> dict[str, dict[str, list[Proposal]]]:
    """The same for the proposals that an edition has applied. Some of them may be kept back from readers."""
    if (whole := book.whole) is None or not whole.applied:
        return {}
    changes: dict[str, dict[str, list[Proposal]]] = defaultdict(dict)
    applied = [catalog_of(whole).by_id[number] for number in whole.applied]
    for step in apply(whole.standing, applied).steps:
        page, proposal = book.pages[step.after.name], catalog_of(whole).by_id[step.patch.proposal]
        is_removal = not (step.patch.body.text or step.stood)
        for anchor in _changed_sections(step, page) if is_removal else _sections_with(step.patch, page):
            if proposal not in (listed := changes[page.name].setdefault(anchor, [])):
                listed.append(proposal)
    return dict(changes)


def _sections_with(patch: Patch, page: Page) -> Iterator[str]:
    """Those in which its text is shown."""
    for block in (one for one in page.document.children if not tree.is_hidden(one)):
        origins = page.source.origins(block.span)
        if any(path == patch.location.path and span.start in range(*patch.node.span) for path, span in origins):
            above = [one.anchor for one in page.outline.sections if one.start <= block.span.start]
            yield above[-1] if above else ""


def _changed_sections(step: Step, standing: Page) -> Iterator[str]:
    """A section that only another proposal brings counts as the standing one above it."""
    known = {section.anchor for section in standing.outline.sections}
    if step.patch.do == "substitute" or not step.target.blocks:
        positions = [change.span.start for change in step.replacements]
    else:
        positions = [step.target.blocks[0].span.start]
    for position in positions:
        above = [one.anchor for one in step.before.outline.sections if one.start <= position and one.anchor in known]
        yield above[-1] if above else ""


def _adopted_level(book: Book, patch: Patch) -> int | None:
    blocks = find_part(book.pages[patch.place.page], patch) if patch.place.page in book.pages else ()
    return min((block.level for block in blocks if isinstance(block, tree.Heading)), default=None)
