"""Writing proposals into the rules."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from regelwerk.book import encoding
from regelwerk.book.book import Book
from regelwerk.checks.pages import new_findings
from regelwerk.checks.proposals.board import outermost
from regelwerk.checks.proposals.clashes import clashes_of
from regelwerk.checks.proposals.impact_text import diverted_links
from regelwerk.checks.proposals.process import check_drift, check_unplaced, open_texts
from regelwerk.checks.proposals.requirements import with_missing_requirements
from regelwerk.checks.proposals.trials import trial_of
from regelwerk.document.diagnostics import BookError, Diagnostic, error, errors_in, refusal, warning
from regelwerk.document.source import Location, Span
from regelwerk.messages import _, ngettext, sentences
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import patches_checksum
from regelwerk.proposals.header_edits import set_record
from regelwerk.proposals.history import entries_by_page
from regelwerk.proposals.model import Proposal, Status, id_order, in_order
from regelwerk.proposals.overlay import obstacles, select
from regelwerk.proposals.presence import unwritten
from regelwerk.proposals.record import Change, Overtaken, Record
from regelwerk.proposals.steps import Overlay, Step, apply_patches
from regelwerk.proposals.traces import described
from regelwerk.workflow.attachments import copy_attachments
from regelwerk.workflow.decisions import label, named, set_statuses, swallowed, write_notes
from regelwerk.workflow.draft import Draft, added_errors
from regelwerk.workflow.losses import dropped_definitions, unrecorded_and_absent


def accept(book: Book, ids: Sequence[str], today: datetime.date, note: str = "", by_hand: bool = False) -> Draft:
    """With `by_hand`, the user vouches that the text is in the rules, and no page is touched."""
    draft = Draft(book)
    is_all = "all" in map(str.lower, ids)
    asked = select(book, ids) if is_all else named(book, ids)
    if is_all and not by_hand:
        asked = _without_unplaced(draft, asked)
    wanted = _undone(draft, asked)
    if not by_hand and (unplaced := [found for one in wanted for found in check_unplaced(book, one)]):
        raise BookError(*(replace(one, severity="error") for one in unplaced))
    if blocked := [one.id for one in catalog_of(book).pending if is_all and catalog_of(book).blockers(one)]:
        draft.said.append(
            ngettext(
                "This is left out, since it requires a rejected proposal: {ids}.",
                "These are left out, since they require a rejected proposal: {ids}.",
                len(blocked),
                ids=", ".join(blocked),
            )
        )
    if not wanted:
        draft.said = draft.said or [_("No proposal is pending.")]
        write_notes(draft, [one.id for one in asked], note, today)
        return draft
    before, proposals, pasted = _as_pending(book, wanted)
    patches = [
        patch for one in proposals for at, patch in enumerate(one.patches) if not by_hand and (one.id, at) not in pasted
    ]
    overlay = apply_patches(before, tuple(one.id for one in proposals), patches)
    if not by_hand:
        draft.warnings += _tried(before, proposals, overlay)
    changes: dict[str, list[Change]] = defaultdict(list)
    earlier = (one.change.step for entries in entries_by_page(catalog_of(book)).values() for one in entries)
    numbers = count(max(earlier, default=0) + 1)
    for step in overlay.steps:
        changes[step.patch.proposal] += (replace(one, step=next(numbers)) for one in _write(draft, step))
    copy_attachments(draft, overlay)
    set_statuses(draft, {one.id: Status.ADOPTED for one in proposals})
    write_notes(draft, [one.id for one in asked], note, today)
    _record(draft, before, proposals, changes, today)
    draft.warnings += dropped_definitions(draft)
    draft.said += [_summary(one, changes[one.id], overlay) for one in in_order(proposals)]
    return draft


def _without_unplaced(draft: Draft, proposals: Sequence[Proposal]) -> list[Proposal]:
    brings = catalog_of(draft.book).brings
    waiting = [one for one in proposals if any(map(open_texts, brings(one)))]
    if waiting:
        ids = ", ".join(outermost(waiting))
        draft.said.append(_("Left out, since a rule text has no place yet: {ids}.", ids=ids))
    return [one for one in proposals if one not in waiting]


def _undone(draft: Draft, asked: Sequence[Proposal]) -> list[Proposal]:
    """Those among these and their items that are not in the rules yet."""
    wanted = []
    for proposal in asked:
        if problems := catalog_of(draft.book).broken.get(proposal.number):
            raise BookError(*problems)
        if proposal.status is Status.REJECTED:
            hint = _("Run `regelwerk proposal reopen {id}` first.", id=proposal.id)
            raise refusal(
                "proposal-rejected",
                proposal.location_of("status"),
                _("{proposal} was rejected.", proposal=label(proposal)),
                hint,
            )
        left = [
            one for one in proposal.with_items if one.status.is_pending or open_texts(one) or unwritten(draft.book, one)
        ]
        wanted += left
        draft.said += [] if left else [_("{proposal} is adopted already.", proposal=label(proposal))]
        draft.warnings += (found for one in proposal.with_items for found in _added_since(draft.book, one))
    return wanted


def _added_since(book: Book, proposal: Proposal) -> Iterator[Diagnostic]:
    number = proposal.id
    for patch in unrecorded_and_absent(book, proposal):
        message = _(
            "Proposal {id} is adopted already, so this patch is not written. Its text is not in the rules.", id=number
        )
        hint = _("Move it into a new proposal, or run `regelwerk proposal reopen {id}` and accept it again.", id=number)
        yield warning("proposal-never-applied", patch.location, message, hint)


def _as_pending(book: Book, wanted: Sequence[Proposal]) -> tuple[Book, list[Proposal], set[tuple[str, int]]]:
    """The book in which all whose text is missing count as pending, and the wanted ones in it, in order.

    Also those of their patches, by id and position, that were pasted in by hand.
    """
    missing = {one: found for one in catalog_of(book).by_id.values() if (found := unwritten(book, one))}
    missing = {one: found for one, found in missing.items() if one in wanted or "absent" in found.values()}
    corrected = Draft(book)
    set_statuses(corrected, {one.id: Status.OPEN for one in (*missing, *filter(open_texts, wanted))})
    catalog, ids = catalog_of(corrected.book), {one.id for one in wanted}
    proposals = catalog.closure(catalog.by_id[number] for number in ids)
    _refuse_unmet(corrected.book, proposals, ids)
    pasted = {(one.id, at) for one in missing for at, patch in enumerate(one.patches) if patch not in missing[one]}
    return corrected.book, proposals, pasted


def _refuse_unmet(book: Book, closure: Sequence[Proposal], ids: Collection[str]) -> None:
    catalog = catalog_of(book)
    call = " ".join(outermost(closure))
    problems = []
    for proposal in (one for one in closure if one.id in ids):
        unmet = in_order(one for one in catalog.brings(proposal) if one.id not in ids)
        at = proposal.location_of("requires")
        if rejected := " ".join(one.id for one in unmet if one.status is Status.REJECTED):
            hint = _("Take it out of `requires`, or run `regelwerk proposal reopen {ids}`.", ids=rejected)
            message = _(
                "{proposal} requires what the group has rejected: {ids}.", proposal=label(proposal), ids=rejected
            )
            problems.append(error("proposal-blocked", at, message, hint))
        elif unmet := [one for one in unmet if catalog.by_id[one.number] is not proposal]:
            message = _("{proposal} requires what is not in the rules yet:", proposal=label(proposal))
            message += "".join(f"\n{one.id} {one.title}" for one in unmet)
            hint = _("Accept them in one call: `regelwerk proposal accept {ids}`.", ids=call)
            problems.append(error("proposal-requirement-not-adopted", at, message, hint))
    if problems := problems or [found for one in closure for found in catalog.broken.get(one.number, ())]:
        raise BookError(*problems)


def _tried(book: Book, proposals: Sequence[Proposal], overlay: Overlay) -> list[Diagnostic]:
    """Refuses whatever would be a new error, and gives the warnings."""
    found = obstacles(book, proposals, overlay) or new_findings(book, overlay.book)
    if errors := errors_in(found):
        listed = " ".join(sorted((one.id for one in proposals), key=id_order))
        hint = _(
            "Mend the errors above; for an example or link on a page, add a patch to the proposal that mends "
            "it. `regelwerk proposal impact {ids}` shows all effects.",
            ids=listed,
        )
        last = error("proposal-refused", Location(book.settings.proposals), _("Nothing was accepted or changed."), hint)
        raise BookError(*dict.fromkeys(_explained(book, proposals, errors)), last)
    pages = list(dict.fromkeys(step.after.name for step in overlay.steps))
    return [
        *found,
        *(one for step in overlay.steps for one in check_drift(step)),
        *diverted_links(book, overlay.book, pages),
    ]


def _explained(book: Book, proposals: Sequence[Proposal], errors: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """Each error as the clash or missing requirement that causes it, where there is one."""
    outside = {one.id for one in catalog_of(book).pending} - {one.id for one in proposals}
    causes = {clash.location: clash.diagnostic for clash in clashes_of(book) if outside.isdisjoint(clash.proposals)}
    for proposal in proposals:
        faults = with_missing_requirements(book, proposal, trial_of(book, proposal).faults)
        causes |= {one.location: one for one in faults if one.code == "proposal-missing-requirement"}
    for found in errors:
        yield causes.get(found.location) or (
            replace(found, hint="") if found.code.endswith("-failed") else found  # `test --update` cannot mend it yet
        )


def _write(draft: Draft, step: Step) -> Iterator[Change]:
    """From the last range to the first, so that the offsets of those still to come hold."""
    path = step.after.path
    for replacement in reversed(step.replacements):
        content, (start, end), new = draft.content(path), replacement.span, replacement.text.text
        if step.patch.do == "create" and content is not None:
            message = _("There is a file `{path}` already.", path=path)
            raise refusal("patch-no-place", step.patch.location_of("page"), message, _("Choose another name."))
        old, saved = draft.text(path)[start:end], encoding.as_saved(path, content or b"", replacement.span)
        draft.replace(path, [(replacement.span, new)])
        written = Span(start, start + len(new))
        verbatim = bool(content) and encoding.edit(path, draft.content(path) or b"", [(written, old)]) != content
        change = Change(
            step.after.name, replaced=saved if verbatim else old, verbatim=verbatim, created=content is None
        )
        yield described(change, draft.text(path), written)


def _record(
    draft: Draft, before: Book, proposals: Sequence[Proposal], changes: Mapping[str, list[Change]], today: datetime.date
) -> None:
    after, ids = draft.book, {one.id for one in proposals}
    overtakes = _overtaken(before, _pending_as_in(before, after, ids), proposals)
    edits = []
    for proposal in catalog_of(after).by_id.values():
        # Text that was pasted in by hand may be unrecognisable from now on, so it too gets a record.
        is_covered = proposal.id not in ids and unwritten(after, proposal) and not _was_missing(draft, proposal)
        if (proposal.id in ids and (proposal.patches or proposal.unplaced)) or is_covered:
            kept = proposal.record.changes if proposal.record else ()
            overtakes[proposal.id] += proposal.record.overtakes if proposal.record else ()
            item = id_order(proposal.id)[1] if proposal.is_item else None
            record = Record(today, (*kept, *changes.get(proposal.id, ())), tuple(overtakes[proposal.id]), item)
            edits += set_record(proposal, record)
    draft.edit(edits)
    for proposal in proposals:
        if proposal.patches and (now := catalog_of(draft.book).by_id.get(proposal.id)) and not now.record:
            raise swallowed(proposal)
    if any(overtakes.values()):
        draft.warnings += [one.diagnostic.as_warning() for one in clashes_of(draft.book) if ids & {*one.proposals}]


def _pending_as_in(before: Book, after: Book, accepted: Collection[str]) -> Book:
    """Those that were tried as pending, since their text is missing, must count so on both sides of a comparison."""
    now, draft = catalog_of(after).by_id, Draft(after)
    pending = (one.id for one in catalog_of(before).pending if one.number not in accepted and one.id not in accepted)
    if missing := [number for number in pending if unwritten(after, now[number])]:
        set_statuses(draft, dict.fromkeys(missing, Status.OPEN))
    return draft.book if missing else after


def _was_missing(draft: Draft, proposal: Proposal) -> bool:
    return bool(unwritten(draft.original, catalog_of(draft.original).by_id[proposal.id]))


def _overtaken(before: Book, after: Book, proposals: Sequence[Proposal]) -> dict[str, list[Overtaken]]:
    """For each accepted proposal, those that stay pending and no longer fit because of it."""
    ids = [one.id for one in proposals if one.patches]
    overtakes: dict[str, list[Overtaken]] = defaultdict(list)
    for other in catalog_of(after).triable if ids else ():
        clashes = [clash for clash in clashes_of(before) if other.id in clash.proposals]
        causes = {number: clash.same_text for clash in reversed(clashes) for number in ids if number in clash.proposals}
        was, now = trial_of(before, catalog_of(before).by_id[other.id]), trial_of(after, other)
        is_harmed = bool(added_errors(was.faults, now.faults, {}))
        for number, same_text in (causes or {ids[-1]: False}).items():
            if same_text or is_harmed:
                overtakes[number].append(Overtaken(other.id, patches_checksum(other), same_text))
    return overtakes


def _summary(proposal: Proposal, changes: Sequence[Change], overlay: Overlay) -> str:
    pages = ", ".join(dict.fromkeys(change.page for change in changes))
    stood = ", ".join(
        dict.fromkeys(step.after.name for step in overlay.steps if step.stood and step.patch in proposal.patches)
    )
    return sentences(
        _("{proposal} is adopted: written into {pages}.", proposal=label(proposal), pages=pages)
        if pages
        else _("{proposal} is adopted.", proposal=label(proposal)),
        _("Text that already stood on {pages} was not written again.", pages=stood) if stood else "",
    )
