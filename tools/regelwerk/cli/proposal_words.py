"""How commands speak of proposals."""

from __future__ import annotations

from collections.abc import Iterable

from regelwerk.checks.proposals.board import Entry
from regelwerk.cli.terminal import counted, listed


def id_as_json(proposal_id: str) -> int | str:
    """A number for a whole proposal. An item's id stays text, since 12.10 is not 12.1."""
    return proposal_id if "." in proposal_id else int(proposal_id)


def ids_as_json(ids: Iterable[str]) -> list[int | str]:
    return [*map(id_as_json, ids)]


def obstacles_in_words(entry: Entry) -> str:
    """What stands between a proposal and its adoption."""
    errors, links = len(entry.faults) - len(entry.breaks), sum(one.code.startswith("link-") for one in entry.breaks)
    broken = [
        counted(count, noun) for count, noun in ((len(entry.breaks) - links, "example"), (links, "link")) if count
    ]
    is_unwritten = any(one.code == "proposal-never-applied" for one in entry.faults)
    parts = [
        f"blocked by {listed(entry.blocked_by)} (rejected)" if entry.blocked_by else "",
        "never applied" if is_unwritten else counted(errors, "error") if errors else "",
        f"would break {listed(broken)}" if broken else "",
        f"needs {listed(entry.waits_for)}" if entry.waits_for else "",
        f"together with {listed(entry.together)}" if entry.together else "",
        f"clashes with {listed(entry.clashes)}" if entry.clashes and entry.state != "decided" else "",
    ]
    return "; ".join(filter(None, parts))
