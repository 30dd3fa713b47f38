"""One round of `wiki sync`: pull, adopt, check, push, report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Changes, locked
from regelwerk.checks.editions import whole_of
from regelwerk.checks.publication import is_published, is_shown
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, errors_in
from regelwerk.messages import _
from regelwerk.presentation.plain_pages import is_generated
from regelwerk.wiki.report.causes import lasting
from regelwerk.wiki.report.faults import Fault, faults_of
from regelwerk.wiki.report.page import News, Report
from regelwerk.wiki.sync.adoptions import Adoptions, waiting
from regelwerk.wiki.sync.comparison import Comparison, Entry
from regelwerk.wiki.sync.held_back import stopping_errors
from regelwerk.wiki.sync.outcome import Action, Outcome
from regelwerk.wiki.sync.report_page import publish
from regelwerk.wiki.sync.session import Session
from regelwerk.wiki.sync.state import State
from regelwerk.wiki.sync.unwritten_book import with_changes
from regelwerk.wiki.transport.connection import WikiDown
from regelwerk.wiki.transport.remote import Remote
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.incremental_check import check_with_cache

_NO_NEWS = ("wiki-conflict", "wiki-edited", "wiki-not-pruned")
"""The report has its own words for conflicts and deletions, and the next round pulls an edit that came too late."""


@dataclass
class Round:
    session: Session
    summary: str | None
    prune: bool
    before_writing: Callable[[], None]
    """Up to this call the round has changed nothing, and can be dropped."""
    pulled: Outcome = field(default_factory=Outcome)
    adopted: list[str] = field(default_factory=list)
    pushed: Outcome = field(default_factory=Outcome)
    findings: list[Diagnostic] = field(default_factory=list)
    """Of adopting and checking."""
    failure: list[Diagnostic] = field(default_factory=list)
    """What ended it early. The next round does the rest."""
    report: str = ""
    """Its id, once the wiki's report is up to date."""

    def run(self) -> None:
        session = self.session
        with collecting(self.failure), locked(session.folder):
            book, state = session.read_book(), State("")
            with session.connected() as remote:
                try:
                    self._sync(session.compare(book, remote, state := session.state_of(book)))
                except WikiDown:
                    raise
                except BookError as problem:
                    self.failure += problem.diagnostics
                    if any(one.code != "file-changed-meanwhile" for one in problem.diagnostics):
                        self._publish(book, remote, state, News(is_stopped=True))

    def _sync(self, comparison: Comparison) -> None:
        session, state, remote = self.session, comparison.state, comparison.remote
        changes = _without_copies(comparison, session.merge(comparison, self.prune))
        is_quiet = not changes and state == comparison.state_as_read
        self.before_writing()
        session.commit(comparison, changes)
        self.pulled, comparison.outcome = comparison.outcome, Outcome()
        self.pulled.diagnostics = [one for one in self.pulled.diagnostics if one.code != "wiki-status"]
        adoptions = Adoptions(self._with(comparison.whole, changes), self._written)
        self.adopted = adoptions.said
        adoptions.run(state.adopting)
        book = adoptions.book
        if not (is_quiet and book is comparison.whole):
            fetched = {one.id for one in comparison.entries if not one.is_page and one.place.path in changes}
            comparison = session.compare(book, remote, state)
            if session.dry_run:  # these files are not on disk
                comparison.entries = [one for one in comparison.entries if one.id not in fetched]
                comparison.outcome = Outcome()
        state.adopting, book = waiting(book, state.adopting), comparison.book
        checked = errors_in(check_with_cache(whole_of(book)).diagnostics)
        errors, faults = stopping_errors(book, checked), _faults_among(book, checked)
        refusals = [found for one in adoptions.refusals.values() for found in one]
        self.findings = [*dict.fromkeys([*adoptions.warnings, *refusals, *errors])]
        state.causes = lasting(state.causes, book, [*faults, *state.leftovers])
        self.pushed = comparison.outcome
        session.send(comparison, self.summary, errors, prune=self.prune)
        self.pushed.steps = [one for one in self.pushed.steps if one.action is not Action.CONFLICT]  # the pull told
        news = self._news(comparison)
        news.faults, news.refusals = faults, adoptions.refusals
        news.has_other_errors = not {one.found.key for one in faults}.issuperset(one.key for one in errors)
        self._publish(book, remote, state, news)
        session.commit(comparison, {})

    def _with(self, book: Book, changes: Changes) -> Book:
        if not changes:
            return book
        return with_changes(book, changes) if self.session.dry_run else self.session.read_book()

    def _written(self, draft: Draft) -> Book:
        if not self.session.dry_run:
            draft.write()
        return self._with(draft.original, draft.changes)

    def _news(self, comparison: Comparison) -> News:
        book, state = comparison.book, comparison.state
        entries = [
            one for one in comparison.entries if is_published(book, one.place.path) and not is_generated(one.name)
        ]
        held = {step.name for step in self.pushed.steps if step.action is Action.HELD_BACK}
        ids = {one.place.path: one.id for one in reversed(entries)}
        failures = [
            (ids.get(found.location.path, ""), found)
            for found in dict.fromkeys([*self.pulled.diagnostics, *self.pushed.diagnostics])
            if found.code not in _NO_NEWS and is_shown(book, found.location)
            if found.severity == "error" or found.code in ("limit-wiki-size", "wiki-unusual-id")
        ]
        return News(
            causes=state.causes,
            leftovers=state.leftovers,
            deleted=[one.id for one in entries if one.ours and one.theirs is None and one.is_changed_in_wiki],
            unsettled=[one.id for one in entries if one.copy_name in book.media],
            failures=failures,
            held_back=[one.id for one in entries if one.id in held and one.ours],
            titles={one.id: _title(book, one) for one in entries if one.is_page},
        )

    def _publish(self, book: Book, remote: Remote, state: State, news: News) -> None:
        self.before_writing()
        with self.pushed.carrying_on():
            step = publish(book, remote, state, Report(book, news).markup(), self.session.dry_run)
            self.pushed.steps += [step] if step else []
            self.report = state.report


def _faults_among(book: Book, checked: list[Diagnostic]) -> list[Fault]:
    """So the report is silent about what the book has excused, or recorded in its baseline."""
    paths = {*(page.path for page in book.pages.values()), *(one.location.path for one in checked)}
    keys = {one.key for one in checked}
    return [one for one in faults_of(book, paths) if one.found.key in keys] if checked else []


def _without_copies(comparison: Comparison, changes: Changes) -> Changes:
    """Nobody is there to delete the file that would hold up the proposals. What it says is kept as leftovers."""
    settings, outcome = comparison.book.settings, comparison.outcome
    copies = {settings.path_of(one.copy_name) for one in comparison.entries if one.is_proposals_page} & {*changes}
    if copies:
        outcome.diagnostics = [one for one in outcome.diagnostics if one.location.path not in copies]
        outcome.steps = [
            one._replace(action=Action.UPDATED, remark=_("some edits were not taken over"))
            if one.action is Action.CONFLICT and one.name == settings.proposals
            else one
            for one in outcome.steps
        ]
    return {path: content for path, content in changes.items() if path not in copies}


def _title(book: Book, entry: Entry) -> str:
    """The first heading, which all generated pages have."""
    if entry.name in book.pages:
        return book.pages[entry.name].title
    return (entry.ours or "").partition("\n")[0].strip("= ") or entry.id
