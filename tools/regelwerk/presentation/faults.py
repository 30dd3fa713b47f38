"""What is wrong with a proposal, in the few words that `status` and the site's board share."""

from __future__ import annotations

from regelwerk.checks.proposals.board import Entry
from regelwerk.messages import _, all_of, ngettext


def faults_in_words(entry: Entry) -> list[str]:
    unplaced = sum(one.code == "proposal-unplaced" for one in entry.faults)
    errors = len(entry.faults) - len(entry.breaks) - unplaced
    links = sum(one.code.startswith("link-") for one in entry.breaks)
    examples = len(entry.breaks) - links
    broken = [
        *([ngettext("{count:,} example", "{count:,} examples", examples)] if examples else []),
        *([ngettext("{count:,} link", "{count:,} links", links)] if links else []),
    ]
    parts = []
    if any(one.code == "proposal-never-applied" for one in entry.faults):
        parts.append(_("never applied"))
    elif errors:
        parts.append(ngettext("{count:,} error", "{count:,} errors", errors))
    if unplaced:
        parts.append(ngettext("{count} text without a place", "{count} texts without a place", unplaced))
    if broken:
        parts.append(_("would break {amounts}", amounts=all_of(broken)))
    return parts
