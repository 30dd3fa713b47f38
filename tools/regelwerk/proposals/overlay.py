"""The book with proposals applied, in memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, suggestion
from regelwerk.document.source import Piece, Source, Span
from regelwerk.proposals.catalog import Catalog, catalog_of
from regelwerk.proposals.model import Patch, Proposal, Status
from regelwerk.proposals.operations import Replacement, heading_level, replacements
from regelwerk.proposals.places import Target, find_target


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


@dataclass(frozen=True, slots=True)
class Overlay:
    book: Book
    steps: tuple[Step, ...]
    unplaced: dict[Patch, tuple[Diagnostic, ...]]
    """The patches that found no place, and why. The book holds all others."""


def select(book: Book, wanted: Iterable[str]) -> list[Proposal]:
    """What `--with` means by these ids, or by `all`: every pending proposal that no rejected one blocks."""
    catalog = catalog_of(book)
    chosen: list[Proposal] = []
    for typed in wanted:
        if typed.strip().lower() == "all":
            chosen += [proposal for proposal in catalog.pending if not catalog.blockers(proposal)]
            if catalog.broken:
                raise BookError(*catalog.problems)
        else:
            chosen.append(catalog.get(typed))
    closure = catalog.closure(chosen)
    for proposal in closure:
        if problems := catalog.broken.get(proposal.id.partition(".")[0]):
            raise BookError(*problems)
        if proposal.status is Status.REJECTED and proposal not in chosen:
            message = f"Proposal {proposal.id} is required here, but was rejected."
            hint = f"Name it too, to try it all the same, or run `regelwerk proposal reopen {proposal.id}`."
            raise refusal("proposal-blocked", proposal.location_of("status"), message, hint)
    return closure


def with_proposals(book: Book, wanted: Iterable[str]) -> Book:
    """Raises a BookError unless every patch finds its place."""
    overlay = apply(book.base or book, select(book, [*book.applied, *wanted]))
    if overlay.unplaced:
        raise BookError(*(problem for problems in overlay.unplaced.values() for problem in problems))
    return overlay.book


def own_overlay(book: Book, proposal: Proposal) -> Overlay:
    """The book with this proposal and what it requires, as far as they are not yet in it."""
    return apply(book, catalog_of(book).closure([proposal]))


def apply(book: Book, proposals: Sequence[Proposal]) -> Overlay:
    """Apply exactly these, in this order. A patch whose place another one brings waits for that one."""
    proposals = [proposal for proposal in proposals if proposal.id not in book.applied]
    known, ids = book.derived(_overlays), tuple(proposal.id for proposal in proposals)
    if ids not in known:
        known[ids] = _apply(book, ids, [patch for proposal in proposals for patch in proposal.patches])
    return known[ids]


def _overlays(book: Book) -> dict[tuple[str, ...], Overlay]:
    return {(): Overlay(book, (), {})}


def _apply(book: Book, ids: tuple[str, ...], waiting: list[Patch]) -> Overlay:
    catalog = catalog_of(book)
    changed: dict[str, Page] = {}
    steps: list[Step] = []
    while True:
        unplaced: dict[Patch, tuple[Diagnostic, ...]] = {}
        for patch in waiting:
            try:
                steps.append(
                    _shared_step(
                        book, catalog, patch, changed.get(patch.place.page) or book.pages.get(patch.place.page)
                    )
                )
                changed[patch.place.page] = steps[-1].after
            except BookError as problem:
                unplaced[patch] = problem.diagnostics
        if len(unplaced) in (0, len(waiting)):
            break
        waiting = list(unplaced)
    applied = replace(book, pages={**book.pages, **changed}, applied=book.applied + ids, base=book.base or book)
    return Overlay(applied, tuple(steps), unplaced)


def _steps(book: Book) -> dict[tuple[Patch, Page | None], Step]:
    return {}


def _shared_step(book: Book, catalog: Catalog, patch: Patch, page: Page | None) -> Step:
    """Overlays that apply the same patch to the same text share the resulting page, and so parse it once."""
    known = (book.base or book).derived(_steps)
    if (patch, page) not in known:
        known[patch, page] = _create(book, patch, page) if patch.do == "create" else _step(book, catalog, patch, page)
    return known[patch, page]


def _step(book: Book, catalog: Catalog, patch: Patch, page: Page | None) -> Step:
    if page is None:
        hint = suggestion(patch.place.page, book.pages, "`do: create` makes a new page.")
        raise refusal("patch-no-place", patch.location_of("page"), f"There is no page `{patch.place.page}`.", hint)
    target = find_target(page, patch, catalog.part(patch))
    rivals = [
        one
        for one in catalog.patches_by_page[page.name]
        if (one.place, one.do) == (patch.place, patch.do) and one is not patch
    ]
    changes = replacements(page.source, patch, target, rivals)
    return Step(patch, page, _patched(page, changes), target, tuple(changes), heading_level(patch, target))


def _create(book: Book, patch: Patch, page: Page | None) -> Step:
    name, body = patch.place.page, patch.body
    if page is not None:
        raise refusal(
            "patch-no-place", patch.location_of("page"), f"The page `{name}` exists already.", "Choose another name."
        )
    if not name.endswith(".md") or any(part.startswith(".") for part in name.split("/")):
        raise refusal(
            "patch-invalid", patch.location_of("page"), f"`{name}` is no page's name.", "Write it like `finte.md`."
        )
    empty = Page(name, Source(f"{book.settings.rules}/{name}", ""), book.settings.wiki.naming)
    text = Source.joined(body.path, [body.piece(0, len(body.text)), Piece("\n", body, len(body.text))])
    changes = (Replacement(Span(0, 0), text),)
    return Step(patch, empty, _patched(empty, changes), Target("page", (), 0), changes, 1)


def _patched(page: Page, changes: Sequence[Replacement]) -> Page:
    pieces, done = [], 0
    for change in changes:
        pieces += [page.source.piece(done, change.span.start), change.text.piece(0, len(change.text.text))]
        done = change.span.end
    pieces.append(page.source.piece(done, len(page.source.text)))
    return Page(page.name, Source.joined(page.path, pieces), page.naming)
