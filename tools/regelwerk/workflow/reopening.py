"""Making a decided proposal pending again, and taking its text back out of the rules."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Sequence

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.pages import check_rules
from regelwerk.checks.proposals.pending import check_proposals
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, error, warning
from regelwerk.document.source import Location, Span
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.editing import set_record
from regelwerk.proposals.model import Proposal, Status, id_order, in_order
from regelwerk.proposals.presence import unwritten
from regelwerk.proposals.record import Change
from regelwerk.proposals.traces import find_change
from regelwerk.workflow.deciding import label, named, set_statuses, write_notes
from regelwerk.workflow.draft import Draft, added_errors


def reopen(book: Book, ids: Sequence[str], today: datetime.date, note: str = "", by_hand: bool = False) -> Draft:
    """With `by_hand`, the user takes care of the pages."""
    draft, asked = Draft(book), named(book, ids)
    reopened = list(dict.fromkeys(one for whole in asked for one in (whole, *_items_to_reopen(whole))))
    adopted = [one for one in reopened if one.status is Status.ADOPTED or one.record]
    if problems := [found for one in adopted for found in catalog_of(book).broken.get(one.number, ())]:
        raise BookError(*dict.fromkeys(problems))
    _refuse_if_required(book, adopted)
    if not by_hand:
        _refuse_if_pasted(book, adopted)
        _undo(draft, [(one, change) for one in reopened if one.record for change in one.record.changes])
    draft.edit(edit for one in reopened for edit in set_record(one, None))
    set_statuses(draft, {one.id: Status.OPEN for one in reopened})
    write_notes(draft, [one.id for one in asked], note, today)
    if adopted:
        _check_result(draft)
    for one in reopened:
        pages = ", ".join(dict.fromkeys(change.page for change in one.record.changes)) if one.record else ""
        undone = f": taken out of {pages}" if pages and not by_hand else ""
        draft.said.append(
            f"{label(one)} is open {'already' if one.status is Status.OPEN and not one.record else 'again'}{undone}."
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
        message = "These adopted proposals are built on it, so nothing was changed:"
        listed = "".join(f"\n{one.id} {one.title}" for one in staying)
        call = " ".join(sorted((one.id for one in leaving), key=id_order))
        hint = f"Reopen them in one call: `regelwerk proposal reopen {call}`."
        raise BookError(error("proposal-still-required", adopted[0].location_of("status"), message + listed, hint))


def _refuse_if_pasted(book: Book, adopted: Sequence[Proposal]) -> None:
    for proposal in adopted:
        absent = [one for one in unwritten(book, proposal).values() if one == "absent"]
        if not (proposal.record and proposal.record.changes) and len(absent) < len(proposal.patches):
            message = f"{label(proposal)} was pasted in by hand, so there is no record of what stood there before."
            raise BookError(error("proposal-no-record", proposal.location_of("status"), message, _by_hand(proposal)))


def _undo(draft: Draft, waiting: list[tuple[Proposal, Change]]) -> None:
    """Last change first. One that another proposal has changed in turn waits until that is undone."""
    while waiting:
        left: list[tuple[Proposal, Change]] = []
        for proposal, change in reversed(waiting):
            is_its_turn = not any(one is proposal and other.page == change.page for one, other in left)
            if not (is_its_turn and _put_back(draft, change)):
                left.append((proposal, change))
        if len(left) == len(waiting):
            stuck = dict(reversed(left))
            raise BookError(*(_edited_since(draft.original, *one) for one in stuck.items()))
        waiting = left[::-1]


def _put_back(draft: Draft, change: Change) -> bool:
    page = draft.book.pages.get(change.page)
    if page is None or (span := find_change(page.source.text, change)) is None:
        return False
    draft.warnings += _left_without_heading(page, span, change)
    if change.created:
        draft.put(page.path, None)
    else:
        draft.replace(page.path, [(span, change.replaced)], verbatim=change.verbatim)
    return True


def _left_without_heading(page: Page, written: Span, change: Change) -> Iterator[Diagnostic]:
    below = next((block for block in page.document.children if block.span.start >= written.end), None)
    is_new = below and not isinstance(below, tree.Heading) and re.match(r"\s*(#|$)", change.below)
    headings = [one for one in page.outline.sections if written.start <= one.start < written.end]
    if below and is_new and headings and not re.search(r"(?m)^#", change.replaced):
        message = f"This was added below „{headings[-1].title}“. It stays, though that heading is taken out."
        yield warning("proposal-text-left", page.source.locate(below.span), message, "Move it or remove it.")


def _edited_since(book: Book, proposal: Proposal, change: Change) -> Diagnostic:
    page, start = book.pages.get(change.page), change.wrote.strip()[:20]
    lead = f"The text that proposal {proposal.id} wrote"
    if page is None:
        message = f"{lead} was on `{change.page}`, which is gone. Nothing was changed."
        return error("proposal-edited-since", proposal.location_of("status"), message, _by_hand(proposal))
    source = page.source
    near = source.line_starts[min(change.line, len(source.line_starts)) - 1]
    place = source.locate(source.text.index(start) if start and source.text.count(start) == 1 else near)
    message = f"{lead} here has been edited since, and reopening would lose that. Nothing was changed."
    others = [
        one.id
        for one in catalog_of(book).by_id.values()
        if one.record and one is not proposal and any(_edits(later, change) for later in one.record.changes)
    ]
    hint = f"If proposal {' or '.join(others)} made that edit, reopen it too. Otherwise: " if others else ""
    return error("proposal-edited-since", place, message, hint + _by_hand(proposal))


def _edits(later: Change, change: Change) -> bool:
    return later.page == change.page and abs(later.line - change.line) <= 2 + change.length // 20


def _by_hand(proposal: Proposal) -> str:
    kept = " (the `adopted` block in its file has the old text)" if proposal.record and proposal.record.changes else ""
    return f"Take the text out yourself{kept}, then run `regelwerk proposal reopen {proposal.id} --by-hand`."


def _check_result(draft: Draft) -> None:
    before, after = draft.original, draft.book
    if errors := added_errors(check_rules(before), check_rules(after), {}):
        message = "Without that text the rules would have the errors above. Nothing was changed."
        hint = "First remove what relies on it, or reopen the proposal that brought that too."
        raise BookError(*errors, error("proposal-refused", Location(before.settings.proposals), message, hint))
    draft.warnings += [one.as_warning() for one in added_errors(check_proposals(before), check_proposals(after), {})]
