"""What accepting or reopening would drop or leave out without any check noticing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Span
from regelwerk.messages import _
from regelwerk.proposals.history import replaced_text
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.presence import unwritten
from regelwerk.workflow.draft import Draft

_DEFINITION = re.compile(r"^[ \t>]*(\[(?!\^)[^\]\n]+\]):.*", re.MULTILINE)


def dropped_definitions(draft: Draft) -> Iterator[Diagnostic]:
    """A link whose `[label]: …` line is gone turns into plain text."""
    for name, old in draft.original.pages.items():
        if (page := draft.book.pages.get(name, old)) is old:
            continue
        kept = {found[1].lower() for found in _DEFINITION.finditer(page.source.text)}
        for found in (one for one in _DEFINITION.finditer(old.source.text) if one[1].lower() not in kept):
            if use := re.search(rf"{re.escape(found[1])}(?![(\[{{])", page.source.text, re.IGNORECASE):
                message = _("This turns into plain text, since the line that defined it is removed:")
                place = page.source.locate(Span(*use.span()))
                yield warning(
                    "proposal-old-text-dropped",
                    place,
                    message + f"\n{found[0].strip()}",
                    _("Put that line back on the page."),
                )


def forgotten_texts(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """The record may hold the only copy of the old text, and `reopen --by-hand` removes it."""
    for change in proposal.record.changes if proposal.record else ():
        page, old = book.pages.get(change.page), replaced_text(change).strip()
        if old and not (page and " ".join(old.split()) in " ".join(page.source.text.split())):
            message = _(
                "Proposal {id} had replaced this text, which is not back on `{page}`:\n{old}",
                id=proposal.id,
                page=change.page,
                old=old,
            )
            hint = _("If you still need it, copy it from here: the `adopted` block that held it is removed.")
            yield warning("proposal-old-text-dropped", proposal.location_of("status"), message, hint)


def unrecorded_and_absent(book: Book, proposal: Proposal) -> list[Patch]:
    """If an accepted proposal has patches that `accept` did not write: those whose text is not in the rules."""
    if not proposal.record or len(proposal.record.changes) >= sum(patch.count for patch in proposal.patches):
        return []
    return [
        patch for patch, presence in unwritten(book, replace(proposal, record=None)).items() if presence == "absent"
    ]
