"""The part of a pull that concerns proposals. It comes before and after the merging of the rule pages."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import BookError, Diagnostic, errors_in, warning
from regelwerk.document.source import Location
from regelwerk.messages import _, all_of, joined
from regelwerk.proposals.model import Proposal
from regelwerk.wiki.addresses import proposals_page_id
from regelwerk.wiki.handkept.origin import was_imported
from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.proposals.overview import OverviewMerge
from regelwerk.wiki.merge.proposals.pages import MarkupMerge, OwnPageMerge
from regelwerk.wiki.merge.proposals.pastes import EditedPage, pasted_proposals
from regelwerk.wiki.merge.proposals.proposed_edits import Filing, Parted, parted, proposed_title
from regelwerk.wiki.merge.proposals.review_merge import ReviewMerge
from regelwerk.wiki.merge.translation import Translation
from regelwerk.wiki.page_edits import PageEdit
from regelwerk.wiki.review.page_ids import proposal_of
from regelwerk.wiki.sync.comparison import Changed, Comparison, Entry, changed_where
from regelwerk.wiki.sync.outcome import Action, Step
from regelwerk.wiki.transport.history import MAX_REVISIONS
from regelwerk.workflow.adoption import accept
from regelwerk.workflow.decisions import label
from regelwerk.workflow.draft import Draft


@dataclass
class Intake:
    comparison: Comparison
    draft: Draft
    _proposed: list[tuple[Entry, Parted]] = field(default_factory=list)
    _unfinished: dict[str, list[Diagnostic]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.outcome, self.view = self.comparison.outcome, self.comparison.view

    def merge(self, entry: Entry, theirs: str) -> str:
        """One of the pages that show proposals. Returns the text of a conflict file, if it takes one."""
        book, state, draft = self.draft.book, self.comparison.state, Draft(self.draft.book)
        given = draft, entry.id, entry.name, cache(partial(self._history, entry)), [*state.leftovers], self.view
        merge: ReviewMerge
        if entry.base is None and was_imported(book, theirs):
            return ""
        if entry.id == proposals_page_id(book):
            (merge := OverviewMerge(*given)).run(entry.base, theirs)
        elif number := proposal_of(book, entry.id):
            (merge := OwnPageMerge(*given)).run(number, entry.base, theirs)
        else:
            (merge := MarkupMerge(*given)).run(entry.base, theirs)
        draft.refuse_damage()
        self._take(draft, _("from `{id}`", id=entry.id))
        self.outcome.diagnostics += merge.warnings
        state.leftovers = merge.leftovers
        if not isinstance(merge, OverviewMerge):
            return ""
        self._unfinished = merge.unfinished
        return merge.report() if merge.conflicts else ""

    def without_proposed(self, entry: Entry) -> Entry:
        """A rule page as its ordinary edits alone would have left it."""
        if entry.base is None and (entry.ours or not self.comparison.state_as_read.pages):
            return entry  # at first contact, a page's history is none of the book's business
        history = self._history(entry)
        if len(history) >= MAX_REVISIONS:
            message = _(
                "`{id}` was edited more than {limit} times since the last sync. The older edits count as ordinary "
                "ones, even if they were meant as proposals.",
                id=entry.id,
                limit=MAX_REVISIONS,
            )
            hint = _("Compare the file with the page's history in the wiki.")
            self.outcome.diagnostics.append(warning("limit-wiki-revisions", entry.place, message, hint))
            history[0] = history[0]._replace(summary="")
        if all(proposed_title(edit.summary) is None for edit in history):
            return entry
        self._proposed.append((entry, found := parted(history)))
        theirs = found.standing.strip("\n") + "\n" if found.standing.strip() else None
        alike = Translation(self.draft.book, entry.name).alike
        return replace(entry, theirs=theirs, changed=changed_where(entry.base, entry.ours, theirs, alike))

    def adopt_pasted(self, entries: Sequence[Entry]) -> dict[Entry, Entry]:
        """Accepts the proposals whose text was pasted. Returns the entries as they stand against the book then."""
        before = self.draft.book
        pages = {
            one.name: EditedPage(Translation(before, one.name), one.base or "", one.theirs)
            for one in entries
            if one.theirs and (one.base or not one.ours)
        }
        pasted = pasted_proposals(self.view.of(before), pages) if pages and before.proposal_pages else []
        is_done = len(pasted) > 1 and not self._accept(pasted)  # they may require each other
        for proposal in () if is_done else pasted:
            if refusal := self._accept([proposal]):
                self.outcome.diagnostics.append(_not_adopted(proposal, refusal))
        self.outcome.diagnostics += (found for waiting in self._unfinished.values() for found in waiting)
        after, result = self.draft.book, {}
        for one in (one for one in entries if after.pages.get(one.name) is not before.pages.get(one.name)):
            old, new = (_exported(self.view.of(book), one.name) for book in (before, after))
            base = pages[one.name].base_with_pastes(old, new) if one.name in pages else one.base
            result[one] = replace(one, base=base, ours=new, changed=Changed.IN_BOTH)
        return result

    def file_proposed(self) -> None:
        """After the ordinary edits, and only for the pages that took them: the others come up again."""
        filing = Filing(self.draft, self.outcome.diagnostics, self.view)
        for entry, found in self._proposed:
            for one in found.proposed if self.comparison.state.pages.get(entry.id) == entry.theirs else ():
                path, is_new = filing.file(entry.name, found.standing, one)
                remark = _("proposed on `{id}`", id=entry.id)
                if one.authors:
                    remark = _("proposed by {authors} on `{id}`", authors=all_of(one.authors), id=entry.id)
                self.outcome.steps.append(Step(Action.CREATED if is_new else Action.UPDATED, path, remark))

    def _accept(self, proposals: Sequence[Proposal]) -> Sequence[Diagnostic]:
        """Why not."""
        ids = [one.id for one in proposals]
        try:
            draft = accept(self.draft.book, ids, datetime.date.today())
        except BookError as problem:
            return problem.diagnostics
        self._take(draft, _("adopted, since its text was pasted in the wiki: {ids}", ids=all_of(ids)))
        self.outcome.diagnostics += draft.warnings
        for number in (each for one in proposals for each in (one.id, one.number)):
            self._unfinished.pop(number, None)
        return ()

    def _take(self, draft: Draft, remark: str) -> None:
        known = {page.path for page in (*self.draft.book.pages.values(), *self.draft.book.proposal_pages.values())}
        self.draft.take(draft)
        steps = (Step(Action.UPDATED if path in known else Action.CREATED, path, remark) for path in draft.changes)
        self.outcome.steps += steps

    def _history(self, entry: Entry) -> list[PageEdit]:
        """From the base to the page as it is. Where the wiki's history does not tell, an edit has no author."""
        old, found = entry.base or "", []
        for one in self.comparison.revisions(entry):
            found.append(PageEdit(old, one.text, one.author, one.summary, datetime.date.fromtimestamp(one.time)))
            old = one.text
        return found if old == (entry.theirs or "") else [*found, PageEdit(old, entry.theirs or "")]


def _exported(book: Book, name: str) -> str:
    return export_page(book, book.pages[name]).text + "\n" if name in book.pages else ""


def _not_adopted(proposal: Proposal, reasons: Sequence[Diagnostic]) -> Diagnostic:
    message = _(
        "{proposal} was pasted in the wiki, but cannot be adopted yet. Its text arrives as an ordinary edit.",
        proposal=label(proposal),
    )
    first = errors_in(reasons)[0]
    return warning(
        "wiki-paste-not-adopted", Location(proposal.page.path), joined("\n", [message, first.message]), first.hint
    )
