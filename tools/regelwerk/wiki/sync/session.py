"""The sequences of push, pull and diff: lock, read, sign in, compare, act, record."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from enum import Enum

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Changes, commit, locked
from regelwerk.book.folder import Folder
from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting
from regelwerk.messages import _, translated
from regelwerk.wiki.sync.comparison import Comparison
from regelwerk.wiki.sync.outcome import Outcome
from regelwerk.wiki.sync.pull import Pull
from regelwerk.wiki.sync.push import Push, stopping_errors
from regelwerk.wiki.sync.state import other_wikis, read_state, state_path
from regelwerk.wiki.transport.connection import Address, Connection, Credentials
from regelwerk.wiki.transport.remote import Remote

Phase = Enum("Phase", ["COMPARING", "SENDING", "MERGING"])


class BookHasErrors(BookError):
    """They stopped a push before it sent anything."""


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

    def push(self, summary: str | None, *, prune: bool, restore: bool, keep_going: bool) -> Outcome:
        """What was sent is recorded, even if the wiki goes down or the push is interrupted."""
        with locked(self.folder):
            book = self.read_book()
            if not keep_going and (errors := stopping_errors(book)):
                raise BookHasErrors(*errors)
            summary = summary or str(translated(_("From the rulebook"), book.settings.language))
            with self.compared(book) as comparison:
                try:
                    with collecting(comparison.outcome.diagnostics), self.progress(Phase.SENDING) as advance:
                        Push(comparison, summary, prune, restore, self.dry_run).run(advance)
                finally:
                    self._commit(comparison, {})
        return comparison.outcome

    def pull(self, *, prune: bool) -> Outcome:
        with locked(self.folder), self.compared(self.read_book()) as comparison:
            with self.progress(Phase.MERGING) as advance:
                changes = Pull(comparison, prune).run(advance)
            self._commit(comparison, changes)
        return comparison.outcome

    @contextmanager
    def compared(self, book: Book) -> Iterator[Comparison]:
        state = read_state(book.folder, state_path(self.address, book.settings.wiki.namespace))
        self.warn(other_wikis(book.folder, state.path))
        with closing(Connection(self.address, self.credentials(self.address), self.timeout)) as connection:
            connection.log_in()
            comparison = Comparison(book, Remote(connection), state)
            with self.progress(Phase.COMPARING) as advance:
                comparison.run(advance)
            yield comparison

    def _commit(self, comparison: Comparison, changes: Changes) -> None:
        state = comparison.state
        changes = {**changes, state.path: state.encoded()} if state != comparison.state_as_read else changes
        if changes and not self.dry_run:
            commit(comparison.book.folder, changes)
