"""Changes to a proposal's own file: its status, its owner and its notes."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from regelwerk.book.book import Book
from regelwerk.checks.proposals.board import needed_by
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import seen_value
from regelwerk.proposals.editing import add_notes, note_line, set_fields, set_patch_field
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.presence import unwritten
from regelwerk.proposals.reading import status_as_typed
from regelwerk.proposals.yaml_writing import yaml_text
from regelwerk.workflow.draft import Draft


def reject(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    rejected = [one for whole in asked for one in (whole, *(item for item in whole.items if item.status.is_pending))]
    _refuse_adopted(book, asked)
    set_statuses(draft, dict.fromkeys((one.id for one in rejected), Status.REJECTED))
    write_notes(draft, [one.id for one in asked], note, today)
    draft.said += [f"{label(one)} is rejected." for one in asked]
    if blocked := needed_by(book, rejected):
        draft.said.append(f"This blocks {', '.join(blocked)}, until they no longer require it.")
    return draft


def revise(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    _refuse_adopted(book, asked)
    set_statuses(draft, dict.fromkeys((one.id for one in asked), Status.REVISED))
    write_notes(draft, [one.id for one in asked], note, today)
    renew_seen(draft, [one.id for whole in asked for one in whole.with_items])
    draft.said += [f"{label(one)} is marked as revised." for one in asked]
    return draft


def assign(book: Book, ids: Sequence[str], owner: str) -> Draft:
    draft, owner = Draft(book), " ".join(owner.split())
    for proposal in named(book, ids):
        draft.edit(set_fields(catalog_of(draft.book).get(proposal.id), {"owner": yaml_text(owner)}))
        draft.said.append(f"{label(proposal)} now has " + (f"the owner {owner}." if owner else "no owner."))
    return draft


def annotate(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    write_notes(draft, [one.id for one in asked], note, today)
    draft.said += [f"{label(one)} has the note." for one in asked]
    return draft


def named(book: Book, ids: Iterable[str]) -> list[Proposal]:
    return list(dict.fromkeys(map(catalog_of(book).get, ids)))


def label(proposal: Proposal) -> str:
    return f"{'Item' if proposal.is_item else 'Proposal'} {proposal.id} ({proposal.title})"


def set_statuses(draft: Draft, statuses: Mapping[str, Status]) -> None:
    """A proposal that only holds items follows them: it is decided once they all are."""
    catalog, edits = catalog_of(draft.book), []
    for whole in {catalog.by_id[catalog.by_id[number].number] for number in statuses}:
        wanted = {one: statuses.get(one.id, one.status) for one in whole.with_items}
        if whole.items and not whole.patches:
            wanted[whole] = _following(wanted[whole], [wanted[item] for item in whole.items])
        for one, status in wanted.items():
            would_inherit = one.is_item and "status" not in one.fields and wanted[whole] is not whole.status
            if status is not one.status or would_inherit:
                typed = one.fields.get("status") or whole.fields.get("status")
                edits += set_fields(one, {"status": status_as_typed(status, typed.text() if typed else "")})
    draft.edit(edits)


def write_notes(draft: Draft, ids: Iterable[str], note: str, today: datetime.date) -> None:
    """The note is text, not Markdown: it reads as it was typed."""
    if not note.strip():
        return
    catalog, language = catalog_of(draft.book), draft.book.settings.language
    lines = defaultdict(list)
    text = write_inlines((tree.Text(" ".join(note.split())),), one_line=True)
    for proposal in map(catalog.get, ids):
        lines[catalog.by_id[proposal.number]].append(note_line(proposal, text, today, language))
    draft.edit(add_notes(whole, its_lines, language) for whole, its_lines in lines.items())


def renew_seen(draft: Draft, ids: Iterable[str]) -> None:
    """Record what now stands at the place of each patch that has the key `seen`, or would overwrite it."""
    book, catalog, edits = draft.book, catalog_of(draft.book), []
    for proposal in map(catalog.get, dict.fromkeys(ids)):
        for step in own_overlay(book, proposal).steps:
            if step.patch.proposal == proposal.id and ("seen" in step.patch.fields or step.patch.do == "replace"):
                edits.append(set_patch_field(proposal, step.patch, "seen", seen_value(step.before, step.target)))
    draft.edit(edits)


def _following(status: Status, items: Sequence[Status]) -> Status:
    if any(one.is_pending for one in items):
        return status if status.is_pending else Status.OPEN
    return Status.ADOPTED if Status.ADOPTED in items else Status.REJECTED


def _refuse_adopted(book: Book, proposals: Iterable[Proposal]) -> None:
    """Unless none of its text ever reached the rules."""
    for proposal in proposals:
        absent = [presence for presence in unwritten(book, proposal).values() if presence == "absent"]
        is_in_rules = proposal.status is Status.ADOPTED and not (absent and len(absent) == len(proposal.patches))
        if is_in_rules or proposal.record:
            raise _adopted(proposal)


def _adopted(proposal: Proposal) -> BookError:
    message = f"{label(proposal)} is adopted: its text is in the rules."
    hint = f"`regelwerk proposal reopen {proposal.id}` takes it back out."
    return refusal("proposal-adopted", proposal.location_of("status"), message, hint)
