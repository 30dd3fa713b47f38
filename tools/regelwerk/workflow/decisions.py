"""Changes to a proposal's own file: its status, its owner and its notes."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from regelwerk.book.book import Book
from regelwerk.checks.proposals.board import needed_by
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, warning
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.messages import _, ngettext
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import drifted_block, seen_value
from regelwerk.proposals.header_edits import add_notes, note_line, set_fields, set_patch_field
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.presence import unwritten
from regelwerk.proposals.reader import status_as_typed
from regelwerk.proposals.record import is_record
from regelwerk.workflow.draft import Draft


def reject(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    rejected = [one for whole in asked for one in (whole, *(item for item in whole.items if item.status.is_pending))]
    _refuse_adopted(book, asked)
    set_statuses(draft, dict.fromkeys((one.id for one in rejected), Status.REJECTED))
    write_notes(draft, [one.id for one in asked], note, today)
    for one in asked:
        if staying := [item.id for item in one.items if item.status is Status.ADOPTED]:
            draft.said.append(
                ngettext(
                    "{proposal} is rejected, except for this item, which stays in the rules: {ids}.",
                    "{proposal} is rejected, except for these items, which stay in the rules: {ids}.",
                    len(staying),
                    proposal=label(one),
                    ids=", ".join(staying),
                )
            )
        else:
            draft.said.append(_("{proposal} is rejected.", proposal=label(one)))
    if blocked := needed_by(book, rejected):
        draft.said.append(
            ngettext(
                "This blocks {ids}, until that no longer requires it.",
                "This blocks {ids}, until they no longer require it.",
                len(blocked),
                ids=", ".join(blocked),
            )
        )
    return draft


def revise(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    _refuse_adopted(book, asked)
    set_statuses(draft, dict.fromkeys((one.id for one in asked), Status.REVISED))
    write_notes(draft, [one.id for one in asked], note, today)
    draft.warnings += (found for whole in asked for one in whole.with_items for found in _overwritten(book, one))
    renew_seen(draft, [one.id for whole in asked for one in whole.with_items])
    draft.said += [_("{proposal} is marked as revised.", proposal=label(one)) for one in asked]
    return draft


def assign(book: Book, ids: Sequence[str], owner: str) -> Draft:
    draft, owner = Draft(book), " ".join(owner.split())
    for proposal in named(book, ids):
        draft.edit(set_fields(catalog_of(draft.book).get(proposal.id), {"owner": yaml_text(owner)}))
        if owner:
            draft.said.append(_("{proposal} now has the owner {owner}.", proposal=label(proposal), owner=owner))
        else:
            draft.said.append(_("{proposal} now has no owner.", proposal=label(proposal)))
        if proposal.owner not in ("", owner):
            draft.said.append(_("Until now it was with {owner}.", owner=proposal.owner))
    return draft


def annotate(book: Book, ids: Sequence[str], note: str, today: datetime.date) -> Draft:
    draft, asked = Draft(book), named(book, ids)
    write_notes(draft, [one.id for one in asked], note, today)
    draft.said += [_("{proposal} has the note.", proposal=label(one)) for one in asked]
    return draft


def named(book: Book, ids: Iterable[str]) -> list[Proposal]:
    return list(dict.fromkeys(map(catalog_of(book).get, ids)))


def label(proposal: Proposal) -> str:
    """It stands as the subject of a sentence."""
    if proposal.is_item:
        return _("Item {id} ({title})", id=proposal.id, title=proposal.title)
    return _("Proposal {id} ({title})", id=proposal.id, title=proposal.title)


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
    for whole, its_lines in lines.items():
        if (now := catalog_of(draft.book).by_id.get(whole.id)) and len(now.notes) < len(whole.notes) + len(its_lines):
            raise swallowed(whole)


def swallowed(proposal: Proposal) -> BookError:
    """For a file in which what is added at the end would never be read."""
    last = [block for block in proposal.page.document.children if not is_record(block)][-1:]
    place = proposal.page.source.locate(last[0].span.start if last else 0)
    message = _("A fence or comment is not closed, and would swallow what is added to this file. Nothing was changed.")
    return refusal("proposal-not-editable", place, message, _("Close it, with its backticks or with `-->`."))


def renew_seen(draft: Draft, ids: Iterable[str]) -> None:
    """Record what now stands at the place of each patch that has the key `seen`, or would overwrite it."""
    book, catalog, edits = draft.book, catalog_of(draft.book), []
    for proposal in map(catalog.get, dict.fromkeys(ids)):
        for step in own_overlay(book, proposal).steps:
            if step.patch.proposal == proposal.id and ("seen" in step.patch.fields or step.patch.do == "replace"):
                edits.append(set_patch_field(proposal, step.patch, "seen", seen_value(step.before, step.target)))
    draft.edit(edits)


def _overwritten(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """Once `seen` is renewed, nothing tells of these edits again."""
    for step in own_overlay(book, proposal).steps:
        is_own = step.patch.proposal == proposal.id and step.patch.do == "replace" and not step.stood
        if is_own and (block := drifted_block(step.before, step.patch, step.target)):
            message = _(
                "This was edited after proposal {id} was written. From now on it counts as seen, and accepting "
                "the proposal overwrites it.",
                id=proposal.id,
            )
            hint = _(
                "Check with `regelwerk proposal diff {id}` that the patch has taken the edit over.", id=proposal.id
            )
            yield warning("proposal-drifted", step.before.source.locate(block.span), message, hint)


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
    message = _("{proposal} is adopted: its text is in the rules.", proposal=label(proposal))
    hint = _("`regelwerk proposal reopen {id}` takes it back out.", id=proposal.id)
    return refusal("proposal-adopted", proposal.location_of("status"), message, hint)
