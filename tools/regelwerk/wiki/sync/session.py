"""The sequences of push, pull and diff: lock, read, sign in, compare, act, record."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Changes, commit, locked
from regelwerk.book.folder import Folder
from regelwerk.book.parallel import Progress
from regelwerk.checks.edition_doubts import checked_edition, doubts_about
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting
from regelwerk.messages import _, translated
from regelwerk.wiki.merge.view import View
from regelwerk.wiki.sync.adoptions import asked_for
from regelwerk.wiki.sync.agreement import check_first_contact, for_version_of
from regelwerk.wiki.sync.blame import Blame
from regelwerk.wiki.sync.chosen_edition import edition_for, narrowing
from regelwerk.wiki.sync.comparison import Comparison
from regelwerk.wiki.sync.held_back import held_back, stopping_errors
from regelwerk.wiki.sync.outcome import Outcome
from regelwerk.wiki.sync.pull import Pull
from regelwerk.wiki.sync.push import Push
from regelwerk.wiki.sync.report_page import without_report
from regelwerk.wiki.sync.state import State, other_wikis, read_state, state_path
from regelwerk.wiki.sync.unwritten_book import with_changes
from regelwerk.wiki.transport.connection import Address, Connection, Credentials
from regelwerk.wiki.transport.remote import Remote

Phase = Enum("Phase", ["COMPARING", "SENDING", "MERGING"])


@dataclass
class Session:
    """Each step reads the book anew, so one can follow another."""

    folder: Folder
    address: Address
    timeout: float
    dry_run: bool
    read_book: Callable[[], Book]
    credentials: Callable[[Address], Credentials]
    progress: Callable[[Phase], AbstractContextManager[Progress]]
    warn: Callable[[list[Diagnostic]], None]
    """For what should be known before signing in."""
    edition: str | None = None
    """As it was asked for. The state's counts without that."""
    _warned: set[Diagnostic] = field(default_factory=set)

    def push(
        self, summary: str | None, *, prune: bool, restore: bool, keep_going: bool
    ) -> tuple[Outcome, list[Diagnostic]]:
        """Also returns the errors of the book that hold pages back."""
        with locked(self.folder):
            book = self.read_book()
            state = self.state_of(book)
            shown = self.view(book, state).of(book)
            errors = [] if keep_going else stopping_errors(shown, check_book(shown).diagnostics)
            with self.connected() as remote:
                comparison = self.compare(book, remote, state)
                self.send(comparison, summary, errors, prune=prune, restore=restore)
        return comparison.outcome, errors

    def pull(self, *, prune: bool) -> Outcome:
        with locked(self.folder), self.compared(self.read_book()) as comparison:
            self.commit(comparison, self.merge(comparison, prune))
        return comparison.outcome

    @contextmanager
    def compared(self, book: Book) -> Iterator[Comparison]:
        state = self.state_of(book)
        self.view(book, state).of(book)  # what is wrong with the edition is said before signing in
        with self.connected() as remote:
            yield self.compare(book, remote, state)

    def state_of(self, book: Book) -> State:
        state = read_state(book.folder, state_path(self.address, book.settings.wiki.namespace))
        self.warn(other_wikis(book.folder, state.path))
        return state

    def view(self, book: Book, state: State) -> View:
        if (name := edition_for(book, state, self.edition)) is None:
            return View()
        edition = checked_edition(book, name)
        found = {*doubts_about(book, edition), *narrowing(state, name)}
        self.warn(sorted(found - self._warned))
        self._warned |= found
        return View(edition)

    @contextmanager
    def connected(self) -> Iterator[Remote]:
        with closing(Connection(self.address, self.credentials(self.address), self.timeout)) as connection:
            connection.log_in()
            yield Remote(connection)

    def compare(self, book: Book, remote: Remote, state: State) -> Comparison:
        view, whole = self.view(book, state), for_version_of(book, remote.connection)
        comparison = Comparison(view.of(whole), remote, state, whole, view)
        if not (state.pages or state.media):
            comparison.outcome.diagnostics += check_first_contact(book, remote.connection)
        with self.progress(Phase.COMPARING) as advance:
            comparison.run(advance)
        state.edition = view.edition.name if view.edition else ""
        comparison.entries = [*without_report(book, state, comparison.entries)]
        return comparison

    def merge(self, comparison: Comparison, prune: bool) -> Changes:
        """Every pull notes what a later `wiki sync` must know: only now can the wiki's edits be told from others."""
        book, state = comparison.whole, comparison.state
        with self.progress(Phase.MERGING) as advance:
            changes = Pull(comparison, prune).run(advance)
        if comparison.state_as_read.pages and (changes or state.leftovers != comparison.state_as_read.leftovers):
            after = with_changes(book, changes)
            state.adopting = asked_for(book, after, state.adopting)
            try:
                shown = comparison.view.of(after)
            except BookError:  # an edit has taken a house rule's place away; it is kept, and the next step says so
                return changes
            state.causes = Blame(comparison, shown).causes()
        return changes

    def send(
        self,
        comparison: Comparison,
        summary: str | None,
        errors: Sequence[Diagnostic],
        *,
        prune: bool,
        restore: bool = False,
    ) -> None:
        """What was sent is recorded, even if the wiki goes down or the push is interrupted."""
        book = comparison.book
        summary = summary or str(translated(_("From the rulebook"), book.settings.language))
        held = held_back(book, comparison.entries, errors, comparison.state.causes)
        try:
            with collecting(comparison.outcome.diagnostics), self.progress(Phase.SENDING) as advance:
                Push(comparison, summary, prune, restore, self.dry_run, held).run(advance)
        finally:
            self.commit(comparison, {})

    def commit(self, comparison: Comparison, changes: Changes) -> None:
        state = comparison.state
        changes = {**changes, state.path: state.encoded()} if state != comparison.state_as_read else changes
        if changes and not self.dry_run:
            commit(comparison.book.folder, changes)
        comparison.state_as_read = deepcopy(state)
