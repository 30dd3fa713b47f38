"""Making a decided proposal pending again, and taking its text back out of the rules."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.checks.pages import check_rules
from regelwerk.checks.proposals.pending import check_proposals
from regelwerk.checks.proposals.process import check_places
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location
from regelwerk.messages import _, ngettext
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_record
from regelwerk.proposals.history import Entry, record_edits
from regelwerk.proposals.model import Patch, Proposal, Status, in_order
from regelwerk.proposals.presence import unwritten
from regelwerk.proposals.record import Change
from regelwerk.workflow.decisions import label, named, set_statuses, write_notes
from regelwerk.workflow.draft import Draft, added_errors
from regelwerk.workflow.losses import dropped_definitions, forgotten_texts, unrecorded_and_absent
from regelwerk.workflow.rollback import undo, writer_of


class _Held(Exception):
    """These other proposals would have to be reopened too. The last diagnostic lacks its hint."""

    def __init__(self, others: Iterable[Proposal], *diagnostics: Diagnostic) -> None:
        self.others, self.diagnostics = list(others), diagnostics


def reopen(book: Book, ids: Sequence[str], today: datetime.date, note: str = "", by_hand: bool = False) -> Draft:
    """With `by_hand`, the user takes care of the pages."""
    asked = named(book, ids)
    try:
        draft = _reopened(book, asked, by_hand)
    except _Held as held:
        call = " ".join(one.id for one in in_order(_all_that_must_go(book, [*asked, *held.others], by_hand)))
        call += " --by-hand" * by_hand
        hint = _("Reopen them in one call: `regelwerk proposal reopen {call}`.", call=call)
        raise BookError(*held.diagnostics[:-1], replace(held.diagnostics[-1], hint=hint)) from None
    write_notes(draft, [one.id for one in asked], note, today)
    return draft


def _all_that_must_go(book: Book, asked: list[Proposal], by_hand: bool) -> set[Proposal]:
    while True:
        try:
            with suppress(BookError):  # that call will tell of it
                _reopened(book, asked, by_hand)
            return set(asked)
        except _Held as held:
            asked += held.others


def _reopened(book: Book, asked: Sequence[Proposal], by_hand: bool) -> Draft:
    draft = Draft(book)
    reopened = list(dict.fromkeys(one for whole in asked for one in (whole, *_items_to_reopen(whole))))
    adopted = [one for one in reopened if one.status is Status.ADOPTED or one.record]
    if problems := [found for one in adopted for found in catalog_of(book).broken.get(one.number, ())]:
        raise BookError(*dict.fromkeys(problems))
    _refuse_if_required(book, adopted)
    restated = {} if by_hand else _take_out(draft, adopted)
    if by_hand:
        draft.warnings += (found for one in adopted for found in forgotten_texts(book, one))
    else:
        _refuse_if_pasted(draft, adopted)
        _refuse_if_shared(draft, adopted)
    catalog = catalog_of(draft.book)
    draft.edit([*record_edits(catalog, restated), *(edit for one in reopened for edit in set_record(one, None))])
    set_statuses(draft, {one.id: Status.OPEN for one in reopened})
    if adopted:
        _check_result(draft)
        after = draft.book
        places = (found for one in adopted for found in check_places(after, catalog_of(after).get(one.id)))
        draft.warnings += [
            *(one for one in places if one.code == "proposal-already-applied"),
            *dropped_definitions(draft),
        ]
    for one in reopened:
        pages = ", ".join(dict.fromkeys(change.page for change in one.record.changes)) if one.record else ""
        if pages and not by_hand:
            draft.said.append(_("{proposal} is open again: taken out of {pages}.", proposal=label(one), pages=pages))
        elif one.status is Status.OPEN and not one.record:
            draft.said.append(_("{proposal} is open already.", proposal=label(one)))
        else:
            draft.said.append(_("{proposal} is open again.", proposal=label(one)))
    for one in in_order({entry.proposal for entry, change in restated.items() if change != entry.change}):
        draft.said.append(
            _(
                "{proposal} stays adopted. Its `adopted` block is updated, since its text stands nearby.",
                proposal=label(one),
            )
        )
    return draft


def _items_to_reopen(whole: Proposal) -> list[Proposal]:
    """An item that was rejected on its own stays rejected."""
    return [item for item in whole.items if item.status in (Status.ADOPTED, whole.status) or item.record]


def _refuse_if_required(book: Book, adopted: Sequence[Proposal]) -> None:
    catalog, leaving = catalog_of(book), [*adopted]
    others = [one for one in catalog.by_id.values() if one.status is Status.ADOPTED and one not in adopted]
    for proposal in leaving:  # grows, to name all that would have to go too
        leaving += [one for one in others if one not in leaving and proposal in catalog.needs(one)]
    if staying := in_order(leaving[len(adopted) :]):
        message = ngettext(
            "This adopted proposal is built on it, so nothing was changed:",
            "These adopted proposals are built on it, so nothing was changed:",
            len(staying),
        )
        listed = "".join(f"\n{one.id} {one.title}" for one in staying)
        raise _Held(staying, error("proposal-still-required", adopted[0].location_of("status"), message + listed, ""))


def _refuse_if_pasted(draft: Draft, adopted: Sequence[Proposal]) -> None:
    for proposal in (one for one in adopted if not (one.record and one.record.changes)):
        absent = {patch for patch, presence in unwritten(draft.original, proposal).items() if presence == "absent"}
        if len(absent | _gone_with_it(draft, proposal)) < len(proposal.patches):
            message = _(
                "{proposal} was pasted in by hand, so there is no record of what stood there before.",
                proposal=label(proposal),
            )
            raise BookError(error("proposal-no-record", proposal.location_of("status"), message, _by_hand(proposal)))


def _refuse_if_shared(draft: Draft, adopted: Sequence[Proposal]) -> None:
    others = (one for one in catalog_of(draft.original).by_id.values() if one.record and one not in adopted)
    if sharing := [one for one in others if _gone_with_it(draft, one)]:
        message = ngettext(
            "This adopted proposal brings the same text, and would lose it too, so nothing was changed:",
            "These adopted proposals bring the same text, and would lose it too, so nothing was changed:",
            len(sharing),
        )
        listed = "".join(f"\n{one.id} {one.title}" for one in sharing)
        raise _Held(sharing, error("proposal-still-required", adopted[0].location_of("status"), message + listed, ""))


def _gone_with_it(draft: Draft, proposal: Proposal) -> set[Patch]:
    """Its patches that were not written, since another proposal had written their text, which is now taken out."""
    gone = unrecorded_and_absent(draft.book, proposal)
    return {*gone} - {*unrecorded_and_absent(draft.original, proposal)} if gone else set()


def _take_out(draft: Draft, adopted: Sequence[Proposal]) -> dict[Entry, Change]:
    """Gives the changes of other proposals, as their records have to state them from now on."""
    book, undoing = draft.original, undo(draft, adopted)
    if undoing.lost:
        raise BookError(*(_edited_since(book, one) for one in {one.proposal: one for one in undoing.lost}.values()))
    for entry, later in undoing.covered.items():
        message = _(
            "{proposal} was adopted later, and changed the text at this edit of proposal {id}. It has to be "
            "reopened first. Nothing was changed.",
            proposal=label(later),
            id=entry.proposal.id,
        )
        raise _Held(undoing.covered.values(), error("proposal-edited-since", _place(book, entry), message, ""))
    return undoing.restated


def _edited_since(book: Book, entry: Entry) -> Diagnostic:
    number, page = entry.proposal.id, entry.change.page
    if page not in book.pages:
        message = _(
            "The text that proposal {id} wrote was on `{page}`, which is gone. Nothing was changed.",
            id=number,
            page=page,
        )
    else:
        message = _(
            "The text that proposal {id} wrote here has been edited since, and reopening would lose that. "
            "Nothing was changed.",
            id=number,
        )
    return error("proposal-edited-since", _place(book, entry), message, _by_hand(entry.proposal))


def _place(book: Book, entry: Entry) -> Location:
    if (page := book.pages.get(entry.change.page)) is None:
        return entry.proposal.location_of("status")
    source, wrote, start = page.source, entry.change.wrote, entry.change.wrote.strip()[:20]
    line = entry.change.line + len(wrote) - len(wrote.lstrip("\n"))
    near = source.line_starts[min(line, len(source.line_starts)) - 1]
    return source.locate(source.text.index(start) if start and source.text.count(start) == 1 else near)


def _by_hand(proposal: Proposal) -> str:
    call = f"`regelwerk proposal reopen {proposal.id} --by-hand`"
    if proposal.record and any(change.replaced for change in proposal.record.changes):
        return _(
            "Take the text out yourself (the `adopted` block in its file has the old text), then run {call}.", call=call
        )
    return _("Take the text out yourself, then run {call}.", call=call)


def _check_result(draft: Draft) -> None:
    before, after = draft.original, draft.book
    if errors := added_errors(check_rules(before), check_rules(after), {}):
        message = _("Without that text the rules would have the errors above. Nothing was changed.")
        hint = _("First remove what relies on it, or reopen the proposal that brought that too.")
        last = error("proposal-refused", Location(before.settings.proposals), message, hint)
        writers = [writer_of(after, one.location) for one in errors]
        if all(writers):
            raise _Held((catalog_of(before).by_id[one.id] for one in writers if one), *errors, last)
        raise BookError(*errors, last)
    draft.warnings += [one.as_warning() for one in added_errors(check_proposals(before), check_proposals(after), {})]
