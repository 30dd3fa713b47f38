"""The sequences of push, pull and diff: lock, read, sign in, compare, act, record."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Changes, commit, locked
from regelwerk.book.folder import Folder
from regelwerk.book.parallel import Progress
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import Diagnostic, collecting
from regelwerk.messages import _, translated
from regelwerk.wiki.sync.adoptions import asked_for
from regelwerk.wiki.sync.agreement import check_first_contact, for_version_of
from regelwerk.wiki.sync.blame import Blame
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

    def push(
        self, summary: str | None, *, prune: bool, restore: bool, keep_going: bool
    ) -> tuple[Outcome, list[Diagnostic]]:
        """Also returns the errors of the book that hold pages back."""
        with locked(self.folder):
            book = self.read_book()
            errors = [] if keep_going else stopping_errors(book, check_book(book).diagnostics)
            with self.compared(book) as comparison:
                self.send(comparison, summary, errors, prune=prune, restore=restore)
        return comparison.outcome, errors

    def pull(self, *, prune: bool) -> Outcome:
        with locked(self.folder), self.compared(self.read_book()) as comparison:
            self.commit(comparison, self.merge(comparison, prune))
        return comparison.outcome

    @contextmanager
    def compared(self, book: Book) -> Iterator[Comparison]:
        state = self.state_of(book)
        with self.connected() as remote:
            yield self.compare(book, remote, state)

    def state_of(self, book: Book) -> State:
        state = read_state(book.folder, state_path(self.address, book.settings.wiki.namespace))
        self.warn(other_wikis(book.folder, state.path))
        return state

    @contextmanager
    def connected(self) -> Iterator[Remote]:
        with closing(Connection(self.address, self.credentials(self.address), self.timeout)) as connection:
            connection.log_in()
            yield Remote(connection)

    def compare(self, book: Book, remote: Remote, state: State) -> Comparison:
        comparison = Comparison(for_version_of(book, remote.connection), remote, state)
        if not (state.pages or state.media):
            comparison.outcome.diagnostics += check_first_contact(book, remote.connection)
        with self.progress(Phase.COMPARING) as advance:
            comparison.run(advance)
        comparison.entries = [*without_report(book, state, comparison.entries)]
        return comparison

    def merge(self, comparison: Comparison, prune: bool) -> Changes:
        """Every pull notes what a later `wiki sync` must know: only now can the wiki's edits be told from others."""
        book, state = comparison.book, comparison.state
        with self.progress(Phase.MERGING) as advance:
            changes = Pull(comparison, prune).run(advance)
        if comparison.state_as_read.pages and (changes or state.leftovers != comparison.state_as_read.leftovers):
            after = with_changes(book, changes)
            state.adopting, state.causes = asked_for(book, after, state.adopting), Blame(comparison, after).causes()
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
