"""A requirement that a link, a name or a place shows, but that `requires` does not list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proposals.footprints import footprint_of
from regelwerk.checks.proposals.trials import prose_findings
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.ids import clean_id
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.steps import apply

_MISSING = re.compile(r"patch-no-place|link-missing-|.*unknown")


def with_missing_requirements(book: Book, proposal: Proposal, faults: Sequence[Diagnostic]) -> list[Diagnostic]:
    """The faults, of which those that another pending proposal would cure now say so."""
    return [_explained(book, proposal, fault) if _MISSING.match(fault.code) else fault for fault in faults]


def _explained(book: Book, proposal: Proposal, fault: Diagnostic) -> Diagnostic:
    catalog = catalog_of(book)
    others = [one for one in catalog.triable if one not in catalog.brings(proposal)]
    curing = [one for one in others if _may_bring(book, one, proposal, fault) and _cures(book, one, proposal, fault)]
    if not curing:
        return fault
    other = min(curing, key=lambda one: len(catalog.brings(one)))
    message = _(
        "Proposal {other} would bring it, but proposal {id} does not require that.", other=other.id, id=proposal.id
    )
    hint = _("Write `requires: [{ids}]` in the header.", ids=", ".join((*proposal.requires, other.id)))
    return replace(fault, code="proposal-missing-requirement", message=fault.message + "\n" + message, hint=hint)


def _may_bring(book: Book, other: Proposal, proposal: Proposal, fault: Diagnostic) -> bool:
    if fault.code == "patch-no-place":
        pages = {patch.place.page for patch in proposal.patches}
        return any(patch.place.page in pages for patch in other.patches)
    adds, asked = footprint_of(book, other).adds, _letters(fault.missing or fault.location.line_text)
    if any(_letters(name.rpartition(":")[2]) in asked for kind, name in adds if name and kind != "headings"):
        return True
    if fault.missing:
        return False
    if any(kind == "name" and not key.startswith("<") for kind, key in adds & footprint_of(book, proposal).reads):
        return True  # a resolver asks for rules that no text names
    word = _letters(fault.location.marked)  # a move, a part, a field or a step's key
    return bool(word) and any(word in _letters(patch.body.text) for patch in other.patches)


def _cures(book: Book, other: Proposal, proposal: Proposal, fault: Diagnostic) -> bool:
    overlay = apply(book, catalog_of(book).closure([other, proposal]))
    left = [found for problems in overlay.unplaced.values() for found in problems]
    if fault.code != "patch-no-place":
        if left:
            return False
        left = [*new_findings(book, overlay.book), *prose_findings(overlay.book, proposal.page)]
    return fault.key not in {one.key for one in left}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", clean_id(text))
