"""How commands speak of proposals."""

from __future__ import annotations

from collections.abc import Iterable

from regelwerk.checks.proposals.board import Entry
from regelwerk.messages import _, all_of, joined
from regelwerk.presentation.faults import faults_in_words


def id_as_json(proposal_id: str) -> int | str:
    """A number for a whole proposal. An item's id stays text, since 12.10 is not 12.1."""
    return proposal_id if "." in proposal_id else int(proposal_id)


def ids_as_json(ids: Iterable[str]) -> list[int | str]:
    return [*map(id_as_json, ids)]


def obstacles_in_words(entry: Entry) -> str:
    """What stands between a proposal and its adoption."""
    parts = [
        _("blocked by {ids} (rejected)", ids=all_of(entry.blocked_by)) if entry.blocked_by else "",
        *faults_in_words(entry),
        _("needs {ids}", ids=all_of(entry.waits_for)) if entry.waits_for else "",
        _("together with {ids}", ids=all_of(entry.together)) if entry.together else "",
        _("clashes with {ids}", ids=all_of(entry.clashes)) if entry.clashes and entry.state != "decided" else "",
    ]
    return joined("; ", filter(None, parts))
