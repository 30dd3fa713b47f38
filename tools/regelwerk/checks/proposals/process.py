"""Whether each proposal's status tells the truth."""

from __future__ import annotations

from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.walk import walk
from regelwerk.proposals.applying import Step
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import drifted_block
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import body_blocks, find_part
from regelwerk.proposals.presence import unwritten


def check_process(book: Book) -> Iterator[Diagnostic]:
    checks = (check_note, check_written, check_pasted, check_withdrawn, check_items, check_required, check_places)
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
        lacking = "why" if proposal.status is Status.REJECTED else "what was changed"
        message = f"Proposal {proposal.id} is `{proposal.status}`, but no note says {lacking}."
        hint = f'Add one with `regelwerk proposal note {proposal.id} "…"`.'
        yield error("proposal-missing-note", proposal.location_of("status"), message, hint)


def check_written(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    if not (patches := unwritten(book, proposal)):
        return
    at, lead = proposal.location_of("status"), f"Proposal {proposal.id} is `{proposal.status}`, but"
    listed = "".join(f"\n{patch.location}, for `{patch.place.page}`" for patch in patches)
    hint = (
        f"`regelwerk proposal accept {proposal.id}` writes it. "
        "If it was pasted in and edited since, add `--by-hand` to say so."
    )
    if "absent" in patches.values():
        yield error("proposal-never-applied", at, f"{lead} its text is not in the rules:{listed}", hint)
    else:
        yield warning("proposal-never-applied", at, f"{lead} the rules differ a little from its text:{listed}", hint)


def check_withdrawn(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    if proposal.record and proposal.status is not Status.ADOPTED:
        message = f"Proposal {proposal.id} is `{proposal.status}`, but it was accepted, and its text is in the rules."
        again = ", and then `reject` sets this status" if proposal.status is Status.REJECTED else ""
        hint = f"`regelwerk proposal reopen {proposal.id}` takes it out{again}. To keep it, write `{Status.ADOPTED}`."
        yield error("proposal-still-applied", proposal.location_of("status"), message, hint)


def check_items(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """A proposal that only holds items is not decided before they are."""
    pending = ", ".join(item.id for item in proposal.items if item.status.is_pending)
    if pending and not proposal.patches and not proposal.status.is_pending:
        message = f"Proposal {proposal.id} is `{proposal.status}`, but these of its items are pending: {pending}."
        call = f"accept {proposal.id}" if proposal.status is Status.ADOPTED else f"reject {proposal.id} --note …"
        hint = f"`regelwerk proposal {call}` decides them too. Or set it back to `{Status.OPEN}`."
        yield error("proposal-items-pending", proposal.location_of("status"), message, hint)


def check_pasted(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """Text that was pasted in a wiki comes back as readers saw it: without the rules and claims behind it."""
    for patch in proposal.patches if proposal.status is Status.ADOPTED and not proposal.record else ():
        part = find_part(page, patch) if (page := book.pages.get(patch.place.page)) else ()
        if page and part and _runs_anything(body_blocks(patch.body)) and not _runs_anything(part):
            message = f"The text of proposal {proposal.id} stands here without its rules and claims."
            hint = f"Replace it with the text of the patch at {patch.location}, so that its numbers are checked."
            yield warning("proposal-pasted-plain", page.source.locate(part[0].span), message, hint)


def _runs_anything(blocks: tuple[tree.Block, ...]) -> bool:
    return any(isinstance(node, tree.Claim | tree.Executable) for node in walk(tree.Document(blocks)))


def check_required(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    catalog, at = catalog_of(book), proposal.location_of("requires")
    if proposal.status.is_pending and (blockers := catalog.blockers(proposal)):
        listed = " and ".join(one.id for one in blockers)
        message = f"Proposal {proposal.id} is blocked: it requires {listed}, which the group has rejected."
        yield warning("proposal-blocked", at, message, f"Rework or reject it, or reopen {listed}.")
    for required in (catalog.by_id.get(number) for number in proposal.requires):
        if proposal.status is Status.ADOPTED and required and required.status is not Status.ADOPTED:
            message = f"Proposal {proposal.id} is adopted, but requires {required.id}, which is `{required.status}`."
            hint = f"Accept {required.id}, reopen {proposal.id}, or take {required.id} out of `requires`."
            yield warning("proposal-requirement-not-adopted", at, message, hint)


def check_places(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    """A pending proposal's text is not in the rules yet, and its place still says what its author saw."""
    for step in own_overlay(book, proposal).steps if proposal.status.is_pending and not proposal.record else ():
        if step.patch.proposal == proposal.id and step.stood:
            message = f"This patch changes nothing: its text already stands on `{step.before.name}`."
            hint = f"Edit the patch. If it was pasted in, `regelwerk proposal accept {proposal.id}` sets the status."
            yield warning("proposal-already-applied", step.patch.location, message, hint)
        elif step.patch.proposal == proposal.id:
            yield from check_drift(step)


def check_drift(step: Step) -> Iterator[Diagnostic]:
    if not step.stood and (block := drifted_block(step.before, step.patch, step.target)):
        place = step.before.source.locate(block.span)
        message = (
            f"The text at this patch's place has changed since the patch was written.\n{place}: {place.line_text[:90]}"
        )
        hint = (
            f"Compare with `regelwerk proposal diff {step.patch.proposal}`. "
            f"Once the patch fits, `regelwerk proposal revise {step.patch.proposal} --note …` records that."
        )
        yield warning("proposal-drifted", step.patch.location_of("seen"), message, hint)
