"""Where each proposal stands: what it waits for, what blocks it, and what is still open about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from regelwerk.book.book import Book
from regelwerk.book.typed_names import name_in_rules, page_named
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.proposals.process import (
    awaits_unwritten,
    check_items,
    check_unplaced,
    check_withdrawn,
    check_written,
)
from regelwerk.checks.proposals.requirements import with_missing_requirements
from regelwerk.checks.proposals.trials import own_breaks, trial_of
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.document.ids import clean_id
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.collisions import Clash, overtaken_texts
from regelwerk.proposals.model import Proposal, Status, id_order
from regelwerk.proposals.presence import with_unwritten
from regelwerk.proposals.questions import Question, questions_of

State = Literal["decided", "ready", "together", "waiting", "blocked", "faulty"]


@dataclass(frozen=True, slots=True)
class Entry:
    proposal: Proposal
    owner: str
    """For an item without one, that of the whole proposal."""
    pages: tuple[str, ...]
    waits_for: tuple[str, ...]
    """The pending proposals that must be adopted before it or with it."""
    together: tuple[str, ...]
    """Those that it requires and that require it."""
    blocked_by: tuple[str, ...]
    """The rejected ones that it requires."""
    needed_by: tuple[str, ...]
    """The pending ones that require it, directly or through others."""
    clashes: tuple[str, ...]
    faults: tuple[Diagnostic, ...]
    """The errors for which `accept` would refuse it; for a decided one, that its status is untrue."""
    breaks: tuple[Diagnostic, ...]
    """Those of the faults that it would cause in other text than its own."""
    questions: tuple[Question, ...]
    items: tuple[Entry, ...]

    @property
    def with_items(self) -> tuple[Entry, ...]:
        return (self, *self.items)

    @property
    def state(self) -> State:
        if not self.proposal.status.is_pending:
            return "decided"
        if self.blocked_by:
            return "blocked"
        if self.faults:
            return "faulty"
        return "together" if self.together else "waiting" if self.waits_for else "ready"


@dataclass(frozen=True)
class Board:
    entries: tuple[Entry, ...]
    clashes: tuple[Clash, ...]
    problems: tuple[Diagnostic, ...]
    """Of the files that cannot be read as they stand."""

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        """Proposals and items."""
        return {one.proposal.id: one for entry in self.entries for one in entry.with_items}


def board_of(book: Book) -> Board:
    return book.standing.derived(_board)


def entries_matching(book: Book, statuses: Collection[Status], owner: str | None, page: str | None) -> list[Entry]:
    """`page` may be a folder. A proposal stays as the heading of those of its items that fit."""
    pages = _pages_meant(book, page) if page else None

    def fits(entry: Entry) -> bool:
        return (
            (not statuses or entry.proposal.status in statuses)
            and (owner is None or is_among(owner, entry.owner))
            and (pages is None or not pages.isdisjoint(entry.pages))
        )

    narrowed = (replace(entry, items=tuple(filter(fits, entry.items))) for entry in board_of(book).entries)
    return [entry for entry in narrowed if entry.items or fits(entry)]


def owners_of(board: Board) -> list[str]:
    """Each person once, in the most frequent spelling. The empty name stands for nobody."""
    names = Counter(name.strip() for entry in board.by_id.values() for name in entry.owner.split(","))
    spellings = sorted(names, key=lambda name: (-names[name], name))
    return [*{clean_id(name): name if clean_id(name) else "" for name in reversed(spellings)}.values()]


def is_among(name: str, owners: str) -> bool:
    """By whole words, so that a first name will do."""
    return any(f"_{clean_id(name)}_" in f"_{clean_id(owner)}_" for owner in owners.split(","))


def needed_by(book: Book, proposals: Sequence[Proposal]) -> tuple[str, ...]:
    """The other pending proposals that cannot be adopted without one of these."""
    catalog, numbers = catalog_of(book), {one.number for one in proposals}
    others = (one for one in catalog.pending if one.number not in numbers)
    return outermost([one for one in others if any(each in proposals for each in catalog.brings(one))])


def outermost(proposals: Sequence[Proposal]) -> tuple[str, ...]:
    """Their ids in order, without the items of a proposal that is among them."""
    ids = {one.id for one in proposals}
    return tuple(sorted({one.id for one in proposals if not one.is_item or one.number not in ids}, key=id_order))


def _board(book: Book) -> Board:
    catalog = catalog_of(book)
    return Board(tuple(_entry(book, one) for one in catalog.proposals), clashes_of(book), catalog.problems)


def _entry(book: Book, proposal: Proposal) -> Entry:
    catalog, own = catalog_of(book), proposal.with_items
    is_pending = proposal.status.is_pending
    missing = with_unwritten(book, [proposal]) if is_pending else []
    required = [one for one in dict.fromkeys((*catalog.brings(proposal), *missing)) if is_pending and one not in own]
    required = [one for one in required if one.status is not Status.REJECTED]
    ids = {one.id for one in own}
    rivals = {one for clash in clashes_of(book) if ids & {*clash.proposals} for one in clash.proposals} - ids
    items = tuple(_entry(book, item) for item in proposal.items)
    faults = tuple(dict.fromkeys((*_faults(book, proposal), *(one for item in items for one in item.faults))))
    return Entry(
        proposal=proposal,
        owner=proposal.owner or catalog.by_id[proposal.number].owner,
        pages=tuple(dict.fromkeys(patch.place.page for one in own for patch in one.patches)),
        waits_for=outermost([one for one in required if proposal not in catalog.brings(one)]),
        together=outermost([one for one in required if proposal in catalog.brings(one)]),
        blocked_by=outermost(catalog.blockers(proposal) if is_pending else []),
        needed_by=needed_by(book, [proposal]) if is_pending else (),
        clashes=tuple(sorted(rivals, key=id_order)),
        faults=faults,
        breaks=tuple(one for one in faults if one.location.path != proposal.page.path),
        questions=questions_of(proposal) if is_pending else (),
        items=items,
    )


def _faults(book: Book, proposal: Proposal) -> list[Diagnostic]:
    catalog = catalog_of(book)
    found = [
        *catalog.broken.get(proposal.number, ()),
        *(one for check in (check_written, check_withdrawn, check_items) for one in check(book, proposal)),
        *(replace(one, severity="error") for one in check_unplaced(book, proposal)),
    ]
    if proposal.status.is_pending and not catalog.blockers(proposal) and not awaits_unwritten(book, proposal):
        found += [clash.diagnostic for clash in overtaken_texts(book, proposal)] or [
            *with_missing_requirements(book, proposal, trial_of(book, proposal).faults),
            *own_breaks(book, proposal),
        ]
    return errors_in(found)


def _pages_meant(book: Book, typed: str) -> set[str]:
    name = name_in_rules(book, typed).rstrip("/")
    known = {*book.pages, *(page for entry in board_of(book).entries for page in entry.pages)}
    return {one for one in known if one == name or one.startswith(f"{name}/")} or {page_named(book, typed).name}
