"""Applying patches to a book's pages, one step at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.passages import PatchedPage
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, suggestion
from regelwerk.document.source import Piece, Source, Span
from regelwerk.messages import _
from regelwerk.proposals.bodies import telling_line
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.operations import Replacement, heading_level, replacements
from regelwerk.proposals.places import Target, find_target
from regelwerk.proposals.presence import stands


@dataclass(frozen=True, slots=True)
class Step:
    """One patch, applied."""

    patch: Patch
    before: Page
    after: Page
    target: Target
    replacements: tuple[Replacement, ...]
    """Their spans are those of `before`."""
    level: int
    """What the patch's highest heading became."""
    stood: bool = False
    """Its text was on the page already, so nothing was replaced."""


@dataclass(frozen=True, slots=True)
class Overlay:
    book: Book
    steps: tuple[Step, ...]
    unplaced: dict[Patch, tuple[Diagnostic, ...]]
    """The patches that found no place, and why. The book holds all others."""


def apply(book: Book, proposals: Sequence[Proposal]) -> Overlay:
    """Apply exactly these, in this order. A patch whose place another one brings waits for that one."""
    return book.derived(_overlay, tuple(proposal for proposal in proposals if proposal.id not in book.applied))


def _overlay(book: Book, proposals: tuple[Proposal, ...]) -> Overlay:
    if not proposals:
        return Overlay(book, (), {})
    patches = [patch for proposal in proposals for patch in proposal.patches]
    return apply_patches(book, tuple(proposal.id for proposal in proposals), patches)


def apply_patches(book: Book, ids: tuple[str, ...], waiting: list[Patch]) -> Overlay:
    changed: dict[str, Page] = {}
    steps: list[Step] = []
    while True:
        unplaced: dict[Patch, tuple[Diagnostic, ...]] = {}
        for patch in waiting:
            name = patch.place.page
            try:
                steps.append(_shared_step(book, patch, changed.get(name) or book.pages.get(name)))
                changed[name] = steps[-1].after
            except BookError as problem:
                unplaced[patch] = problem.diagnostics
        if len(unplaced) in (0, len(waiting)):
            break
        waiting = list(unplaced)
    applied = replace(book, pages={**book.pages, **changed}, applied=book.applied + ids, base=book.standing)
    return Overlay(applied, tuple(steps), unplaced)


def _shared_step(book: Book, patch: Patch, page: Page | None) -> Step:
    """Overlays that apply the same patch to the same text share the resulting page, and so parse it once."""
    if patch.do == "create":
        return book.standing.derived(_create, patch, page)
    if page is None:
        hint = suggestion(patch.place.page, book.pages, _("`do: create` makes a new page."))
        if patch.place.page in book.media:
            hint = _(
                "A patch changes only pages. Replace the `table` block that names this file with one that has `rows:`."
            )
        raise refusal(
            "patch-no-place", patch.location_of("page"), _("There is no page `{name}`.", name=patch.place.page), hint
        )
    return book.standing.derived(_step, patch, page)


def _step(book: Book, patch: Patch, page: Page) -> Step:
    catalog = catalog_of(book)
    if (own := catalog.by_id.get(patch.proposal)) and own.record:  # accepted once, and its status set back by hand
        return _standing(page, patch, Target("page", (), 0))
    try:
        target = find_target(page, patch, catalog.part(patch))
    except BookError:
        if stands(catalog, page, patch, None):
            return _standing(page, patch, Target("page", (), 0))
        raise
    if stands(catalog, page, patch, target):
        return _standing(page, patch, target)
    rivals = [one for one in _maybe_present(book, page) if one is not patch and _way(one) == _way(patch)]
    changes = replacements(page.source, patch, target, rivals)
    return Step(patch, page, _patched(page, changes), target, tuple(changes), heading_level(patch, target))


def _maybe_present(book: Book, page: Page) -> list[Patch]:
    """The patches for this page whose text may stand on it already."""
    added = []
    while isinstance(page, PatchedPage):
        added.append(page)
        page = page.before
    found = [patch for one in (page, *added) for patch in book.derived(_present_in, one)]
    return list(dict.fromkeys(found))


def _present_in(book: Book, page: Page) -> list[Patch]:
    """Of a patched page, only its new text counts."""
    text = (page.added[0] if isinstance(page, PatchedPage) else page).source.text
    return [patch for patch, line in book.derived(_telling_lines, page.name) if line in text]


def _telling_lines(book: Book, name: str) -> list[tuple[Patch, str]]:
    patches = catalog_of(book).patches_by_page.get(name, ())
    return [(one, telling_line(one)) for one in patches if one.do not in ("replace", "substitute", "create")]


def _standing(page: Page, patch: Patch, target: Target) -> Step:
    return Step(patch, page, page, target, (), heading_level(patch, target), stood=True)


def _way(patch: Patch) -> tuple[str, bool]:
    """Patches that add text in the same way can end up at one spot. After a section is also at its end."""
    by_block = bool(patch.place.block or patch.place.part)
    return "end" if patch.do == "after" and not by_block else patch.do, by_block


def _create(book: Book, patch: Patch, page: Page | None) -> Step:
    name, body = patch.place.page, patch.body
    if page is not None:
        if stands(catalog_of(book), page, patch, None):
            return _standing(page, patch, Target("page", (), 0))
        message = _("The page `{name}` exists already.", name=name)
        raise refusal("patch-no-place", patch.location_of("page"), message, _("Choose another name."))
    if not name.endswith(".md") or any(part.startswith(".") for part in name.split("/")):
        raise refusal(
            "patch-invalid",
            patch.location_of("page"),
            _("`{name}` is no page's name.", name=name),
            _("Write it like `finte.md`."),
        )
    empty = book.blank_page(name)
    text = Source.joined(body.path, [body.piece(0, len(body.text)), Piece("\n", body, len(body.text))])
    changes = (Replacement(Span(0, 0), text),)
    return Step(patch, empty, _patched(empty, changes), Target("page", (), 0), changes, 1)


def _patched(page: Page, changes: Sequence[Replacement]) -> Page:
    pieces, done = [], 0
    for change in changes:
        pieces += [page.source.piece(done, change.span.start), change.text.piece(0, len(change.text.text))]
        done = change.span.end
    pieces.append(page.source.piece(done, len(page.source.text)))
    return PatchedPage(page, Source.joined(page.path, pieces), Span(changes[0].span.start, done))
