"""One set of pending proposals that `accept` would take together, and why each other one is not in it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from regelwerk.book.book import Book
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proposals.board import board_of, outermost
from regelwerk.checks.proposals.trials import trial_of
from regelwerk.document.diagnostics import has_errors
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.overlay import obstacles
from regelwerk.proposals.presence import with_unwritten
from regelwerk.proposals.steps import Overlay, apply

Reason = Literal["blocked", "unplaced", "failing", "faulty", "unwritten", "needs", "same text", "clash", "joint"]


class Omission(NamedTuple):
    reason: Reason
    others: tuple[str, ...] = ()
    """The ids of the proposals that it is about."""


@dataclass(frozen=True, slots=True)
class Adoptable:
    proposals: Sequence[Proposal]
    overlay: Overlay
    left_out: Mapping[Proposal, Omission]


def adoptable(book: Book) -> Adoptable:
    """Of two rivals, it takes the one that is applied to this book, or else the one with the lower number."""
    base, catalog = book.standing, catalog_of(book)
    pending = sorted(catalog.pending, key=lambda one: one.id not in book.applied)
    banned: set[Proposal] = set()
    while True:
        taken, omissions = _chosen(base, pending, banned)
        if not _is_refused(base, taken):
            break
        # What fails only with three or more is no clash of a pair, so it must be found by trying.
        first = bisect_left(range(len(taken)), True, key=lambda last: _is_refused(base, taken[: last + 1]))
        banned.add(taken[first])
    proposals = catalog.closure(taken)
    left_out = {one: omissions[one] for one in catalog.pending if one not in proposals}
    return Adoptable(proposals, apply(base, proposals), left_out)


def _chosen(
    book: Book, pending: Sequence[Proposal], banned: Collection[Proposal]
) -> tuple[list[Proposal], dict[Proposal, Omission]]:
    catalog = catalog_of(book)
    taken: list[Proposal] = []
    ids: set[str] = set()
    omissions: dict[Proposal, Omission] = {}
    for proposal in pending:
        if proposal.id in ids:
            continue
        omission = _own_fault(book, proposal) or _inherited_fault(book, proposal) or _rivalry(book, proposal, ids)
        if not omission and (failing := [one for one in catalog.brings(proposal) if one in banned]):
            omission = Omission("joint") if proposal in banned else Omission("needs", outermost(failing))
        if omission:
            omissions[proposal] = omission
        else:
            taken.append(proposal)
            ids.update(one.id for one in catalog.brings(proposal))
    return taken, omissions


def _own_fault(book: Book, proposal: Proposal) -> Omission | None:
    entry = board_of(book).by_id[proposal.id]
    if entry.blocked_by:
        return Omission("blocked", entry.blocked_by)
    if codes := {one.code for one in entry.faults}:
        if codes == {"proposal-unplaced"}:
            return Omission("unplaced")
        return Omission("failing" if any(code.endswith("-failed") for code in codes) else "faulty")
    unwritten = [one for one in with_unwritten(book, [proposal]) if one.status is Status.ADOPTED]
    return Omission("unwritten", outermost(unwritten)) if unwritten else None


def _inherited_fault(book: Book, proposal: Proposal) -> Omission | None:
    """It may mend what a required one breaks elsewhere, and then the two can be adopted together."""
    entries = (board_of(book).by_id[one.id] for one in catalog_of(book).brings(proposal))
    still_breaks = has_errors(trial_of(book, proposal).breaks)
    faulty = [one.proposal for one in entries if one.faults and (still_breaks or one.faults != one.breaks)]
    return Omission("needs", outermost(faulty)) if faulty else None


def _rivalry(book: Book, proposal: Proposal, taken: set[str]) -> Omission | None:
    catalog = catalog_of(book)
    brought = {one.id for one in catalog.brings(proposal)}
    found = [
        (catalog.by_id[own], catalog.by_id[rival], clash.same_text)
        for clash in board_of(book).clashes
        for own, rival in (clash.proposals, clash.proposals[::-1])
        if own in brought and own not in taken and rival in taken and rival not in brought
    ]
    if direct := {rival: same_text for own, rival, same_text in found if own in proposal.with_items}:
        return Omission("same text" if all(direct.values()) else "clash", outermost([*direct]))
    return Omission("needs", outermost([own for own, _rival, _same_text in found])) if found else None


def _is_refused(book: Book, proposals: Sequence[Proposal]) -> bool:
    if not (closure := catalog_of(book).closure(proposals)):
        return False
    overlay = apply(book, closure)
    return has_errors(obstacles(book, closure, overlay) or new_findings(book, overlay.book))
