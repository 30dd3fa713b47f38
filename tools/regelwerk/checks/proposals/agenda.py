"""The pending proposals, sorted for a meeting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from regelwerk.checks.proposals.board import Board, Entry
from regelwerk.proposals.collisions import Clash
from regelwerk.proposals.model import id_order
from regelwerk.proposals.questions import Question


@dataclass(frozen=True, slots=True)
class Group:
    entries: tuple[Entry, ...]
    clash: Clash | None = None
    """None for those that require each other."""
    waits_for: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Agenda:
    ready: tuple[Entry, ...]
    together: tuple[Group, ...]
    """Those that require each other, and those that clash."""
    waiting: tuple[Entry, ...]
    """Each after all that it needs."""
    blocked: tuple[Entry, ...]
    questions: tuple[Question, ...]


def agenda_of(board: Board, entries: Sequence[Entry]) -> Agenda:
    """For these entries of the board. A proposal that only holds items is decided item by item."""
    split = (one for whole in entries for one in whole.with_items if one.proposal.patches or not one.proposal.items)
    pending = [one for one in split if one.state != "decided"]
    groups = _groups(board, pending)
    grouped = {one.proposal for group in groups for one in group.entries}
    waiting = [one for one in pending if one.state == "waiting"]
    questions = (question for whole in entries for one in whole.with_items for question in one.questions)
    return Agenda(
        ready=tuple(one for one in pending if one.state == "ready" and one.proposal not in grouped),
        together=groups,
        waiting=tuple(sorted(waiting, key=lambda one: len(one.waits_for))),
        blocked=tuple(one for one in pending if one.state in ("blocked", "faulty")),
        questions=tuple(questions),
    )


def _groups(board: Board, pending: Sequence[Entry]) -> tuple[Group, ...]:
    def entries(ids: Sequence[str]) -> tuple[Entry, ...]:
        return tuple(board.by_id[number] for number in ids)

    groups: dict[tuple[str, ...], Group] = {}
    for entry in (one for one in pending if one.state == "together"):
        ids = tuple(sorted((entry.proposal.id, *entry.together), key=id_order))
        groups[ids] = Group(entries(ids), waits_for=entry.waits_for)
    for clash in board.clashes:
        is_open = all(one.state != "decided" for one in entries(clash.proposals))
        if is_open and any(one.proposal.id in clash.proposals for one in pending):
            groups.setdefault(clash.proposals, Group(entries(clash.proposals), clash))
    return tuple(groups.values())
