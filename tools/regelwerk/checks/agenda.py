"""The pending proposals, sorted for a meeting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from regelwerk.checks.board import Board, Entry
from regelwerk.proposals.model import id_order
from regelwerk.proposals.questions import Question


@dataclass(frozen=True, slots=True)
class Group:
    entries: tuple[Entry, ...]
    reason: str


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
    split = (
        one for whole in entries for one in (whole, *whole.items) if one.proposal.patches or not one.proposal.items
    )
    pending = [one for one in split if one.state != "decided"]
    groups: dict[tuple[str, ...], str] = {}
    for entry in (one for one in pending if one.state == "together"):
        needs = f", and need {', '.join(entry.waits_for)} first" if entry.waits_for else ""
        groups[tuple(sorted((entry.proposal.id, *entry.together), key=id_order))] = f"require each other{needs}"
    for clash in board.clashes:
        is_open = all(board.by_id[number].state != "decided" for number in clash.proposals)
        if is_open and any(one.proposal.id in clash.proposals for one in pending):
            how = "they edit the same text" if clash.same_text else "something fails only with both"
            groups.setdefault(clash.proposals, f"clash: {how} ({clash.location.file_and_line})")
    grouped = {number for ids in groups for number in ids}
    waiting = [one for one in pending if one.state == "waiting"]
    questions = (question for whole in entries for one in (whole, *whole.items) for question in one.questions)
    return Agenda(
        ready=tuple(one for one in pending if one.state == "ready" and one.proposal.id not in grouped),
        together=tuple(Group(tuple(board.by_id[one] for one in ids), reason) for ids, reason in groups.items()),
        waiting=tuple(sorted(waiting, key=lambda one: len(one.waits_for))),
        blocked=tuple(one for one in pending if one.state in ("blocked", "faulty")),
        questions=tuple(questions),
    )
