"""Whether each proposal's status tells the truth."""

from __future__ import annotations

from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.checks.pages import new_findings
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, has_errors, warning
from regelwerk.document.walk import walk
from regelwerk.messages import _, all_of, joined, ngettext, sentences
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import drifted_block
from regelwerk.proposals.model import Proposal, Status, Unplaced
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import body_blocks, find_part
from regelwerk.proposals.presence import unwritten, with_unwritten
from regelwerk.proposals.steps import Step, apply


def check_process(book: Book) -> Iterator[Diagnostic]:
    checks = (
        check_note,
        check_written,
        check_pasted,
        check_withdrawn,
        check_items,
        check_required,
        check_places,
        check_unplaced,
    )
    for proposal in catalog_of(book).by_id.values():
        for check in checks:
            yield from check(book, proposal)


def check_note(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """An item is also covered by a note on the whole proposal, where that has the same status."""
    whole = catalog_of(book).by_id[proposal.number]
    shared = whole.status is proposal.status and (
        any(not note.item for note in whole.notes) or "status" not in proposal.fields
    )
    if proposal.status in (Status.REJECTED, Status.REVISED) and not proposal.notes and not shared:
        if proposal.status is Status.REJECTED:
            message = _("Proposal {id} is `{status}`, but no note says why.", id=proposal.id, status=proposal.status)
        else:
            message = _(
                "Proposal {id} is `{status}`, but no note says what was changed.",
                id=proposal.id,
                status=proposal.status,
            )
        hint = _('Add one with `regelwerk proposal note {id} "…"`.', id=proposal.id)
        yield error("proposal-missing-note", proposal.location_of("status"), message, hint)


def check_written(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    if not (patches := unwritten(book, proposal)):
        return
    at = proposal.location_of("status")
    listed = joined("\n", (_("{place}, for `{page}`", place=one.location, page=one.place.page) for one in patches))
    hint = _(
        "`regelwerk proposal accept {id}` writes it. If it was pasted in and edited since, add `--by-hand` to say so.",
        id=proposal.id,
    )
    if "absent" in patches.values():
        message = _(
            "Proposal {id} is `{status}`, but its text is not in the rules:", id=proposal.id, status=proposal.status
        )
        yield error("proposal-never-applied", at, message + "\n" + listed, hint)
    else:
        message = _(
            "Proposal {id} is `{status}`, but the rules differ a little from its text:",
            id=proposal.id,
            status=proposal.status,
        )
        yield warning("proposal-never-applied", at, message + "\n" + listed, hint)


def check_withdrawn(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    if proposal.record and proposal.status is not Status.ADOPTED:
        message = _(
            "Proposal {id} is `{status}`, but it was accepted, and its text is in the rules.",
            id=proposal.id,
            status=proposal.status,
        )
        if proposal.status is Status.REJECTED:
            way_out = _(
                "`regelwerk proposal reopen {id}` takes it out, and then `reject` sets this status.", id=proposal.id
            )
        else:
            way_out = _("`regelwerk proposal reopen {id}` takes it out.", id=proposal.id)
        hint = sentences(way_out, _("To keep it, write `{status}`.", status=Status.ADOPTED))
        yield error("proposal-still-applied", proposal.location_of("status"), message, hint)


def check_items(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """A proposal that only holds items is not decided before they are."""
    pending = [item.id for item in proposal.items if item.status.is_pending]
    if pending and not proposal.patches and not proposal.status.is_pending:
        message = ngettext(
            "Proposal {id} is `{status}`, but one of its items is pending: {items}.",
            "Proposal {id} is `{status}`, but these of its items are pending: {items}.",
            len(pending),
            id=proposal.id,
            status=proposal.status,
            items=", ".join(pending),
        )
        call = f"accept {proposal.id}" if proposal.status is Status.ADOPTED else f"reject {proposal.id} --note …"
        hint = _(
            "`regelwerk proposal {call}` decides them too. Or set it back to `{status}`.", call=call, status=Status.OPEN
        )
        yield error("proposal-items-pending", proposal.location_of("status"), message, hint)


def check_pasted(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """Text that was pasted in a wiki comes back as readers saw it: without the rules and claims behind it."""
    for patch in proposal.patches if proposal.status is Status.ADOPTED and not proposal.record else ():
        part = find_part(page, patch) if (page := book.pages.get(patch.place.page)) else ()
        if page and part and _runs_anything(body_blocks(patch.body)) and not _runs_anything(part):
            message = _("The text of proposal {id} stands here without its rules and claims.", id=proposal.id)
            hint = _(
                "Replace it with the text of the patch at {place}, so that its numbers are checked.",
                place=patch.location,
            )
            yield warning("proposal-pasted-plain", page.source.locate(part[0].span), message, hint)


def _runs_anything(blocks: tuple[tree.Block, ...]) -> bool:
    return any(isinstance(node, tree.Claim | tree.Executable) for node in walk(tree.Document(blocks)))


def check_required(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    catalog, at = catalog_of(book), proposal.location_of("requires")
    if proposal.status.is_pending and (blockers := catalog.blockers(proposal)):
        listed = all_of(one.id for one in blockers)
        message = _(
            "Proposal {id} is blocked: it requires {ids}, which the group has rejected.", id=proposal.id, ids=listed
        )
        yield warning("proposal-blocked", at, message, _("Rework or reject it, or reopen {ids}.", ids=listed))
    for required in (catalog.by_id.get(number) for number in proposal.requires):
        if proposal.status is Status.ADOPTED and required and required.status is not Status.ADOPTED:
            message = _(
                "Proposal {id} is adopted, but requires {other}, which is `{status}`.",
                id=proposal.id,
                other=required.id,
                status=required.status,
            )
            hint = _(
                "Accept {other}, reopen {id}, or take {other} out of `requires`.", other=required.id, id=proposal.id
            )
            yield warning("proposal-requirement-not-adopted", at, message, hint)


def check_places(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """A pending proposal's text is not in the rules yet, and its place still says what its author saw."""
    for step in own_overlay(book, proposal).steps if proposal.status.is_pending and not proposal.record else ():
        if step.patch.proposal == proposal.id and step.stood:
            message = _("This patch changes nothing: its text already stands on `{page}`.", page=step.before.name)
            hint = _(
                "Edit the patch. If it was pasted in, `regelwerk proposal accept {id}` sets the status.", id=proposal.id
            )
            yield warning("proposal-already-applied", step.patch.location, message, hint)
        elif step.patch.proposal == proposal.id:
            yield from check_drift(step)


def check_unplaced(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    for text in open_texts(proposal):
        message = _("This rule text of proposal {id} has no place yet, so it cannot be accepted.", id=proposal.id)
        hint = _("`regelwerk proposal place {id}` offers places for it.", id=proposal.id)
        if proposal.status is Status.ADOPTED:
            pasted = _(
                "If it is in the rules, `regelwerk proposal accept {id} --by-hand` records that.", id=proposal.id
            )
            hint = sentences(hint, pasted)
        yield warning("proposal-unplaced", text.location, message, hint)


def open_texts(proposal: Proposal) -> tuple[Unplaced, ...]:
    """Its texts without a place, while they still need one."""
    return () if proposal.record or proposal.status is Status.REJECTED else proposal.unplaced


def awaits_unwritten(book: Book, proposal: Proposal) -> bool:
    """Whether it lacks no more than the text of one that is `übernommen`. That one's error says so."""
    needed = with_unwritten(book, [proposal])
    if all(one.status is not Status.ADOPTED for one in needed):
        return False
    overlay = apply(book, needed)
    return not overlay.unplaced and not has_errors(new_findings(book, overlay.book))


def check_drift(step: Step) -> Iterator[Diagnostic]:
    if not step.stood and (block := drifted_block(step.before, step.patch, step.target)):
        place = step.before.source.locate(block.span)
        message = _("The text at this patch's place has changed since the patch was written.")
        message += f"\n{place}: {place.line_text[:90]}"
        hint = _(
            "Compare with `regelwerk proposal diff {id}`. Once the patch fits, `regelwerk proposal revise "
            "{id} --note …` records that.",
            id=step.patch.proposal,
        )
        yield warning("proposal-drifted", step.patch.location_of("seen"), message, hint)
