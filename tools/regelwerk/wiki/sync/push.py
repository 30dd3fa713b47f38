"""Sending the book's changes to the wiki, without ever overwriting an edit that was made there."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.links import ToMedia, resolve
from regelwerk.book.parallel import Progress
from regelwerk.checks.publication import for_readers
from regelwerk.document.diagnostics import warning
from regelwerk.dokuwiki.targets import is_embedded
from regelwerk.messages import _
from regelwerk.presentation.plain_pages import is_generated
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.merge.translation import Translation
from regelwerk.wiki.sync.comparison import Changed, Comparison, Entry, counting
from regelwerk.wiki.sync.outcome import DELETED_THERE, Action, Step, action_for


def outgoing(book: Book, entry: Entry) -> str | None:
    """The text to save: the book's, in the wiki's own spelling wherever the two show alike."""
    spelling = entry.in_wiki if entry.changed is Changed.IN_BOOK else entry.base
    if entry.to_send and spelling:
        return Translation(book, entry.name).in_spelling_of(spelling, entry.to_send)
    return entry.to_send


@dataclass
class Push:
    comparison: Comparison
    summary: str
    prune: bool
    restore: bool
    dry_run: bool
    held_back: Collection[Entry]

    def __post_init__(self) -> None:
        self.book, self.outcome = self.comparison.book, self.comparison.outcome
        self.sent: set[str] = set()

    def run(self, progress: Progress) -> None:
        """Each step is recorded as it succeeds. Files are deleted last, when no page uses them any more."""
        entries = sorted(self.comparison.entries, key=lambda entry: not entry.is_page and entry.ours is None)
        for entry in counting(entries, progress):
            with self.outcome.carrying_on():
                if step := self._push(entry):
                    self.outcome.steps.append(step)
        found = self.comparison.export.diagnostics
        self.outcome.diagnostics += (one for one in found if one.severity == "error" or one.location.path in self.sent)

    def _push(self, entry: Entry) -> Step | None:
        if unsettled := self.comparison.unsettled(entry):
            self.outcome.diagnostics += unsettled
            return Step(Action.CONFLICT, entry.id, _("not sent until it is settled"))
        if entry.changed is Changed.NOWHERE:
            self.comparison.record(entry, entry.theirs)
            if entry.is_page and not entry.ours and entry.id in self.comparison.export.pages:
                message = _("This page is empty, and a wiki has no empty pages. It was not sent.")
                hint = _("Give it at least a heading, or delete it.")
                self.outcome.diagnostics.append(warning("wiki-empty-page", entry.place, message, hint))
            return None
        if entry.changed is Changed.IN_BOOK or (self.restore and entry.theirs is None):
            return self._send(entry)
        if entry.changed is Changed.IN_BOTH:
            raise entry.edited_on_both_sides()
        if entry.theirs is None:
            return Step(Action.WAITING, entry.id, _(DELETED_THERE))
        new, changed = _("new in the wiki: `wiki pull` fetches it"), _("changed in the wiki: `wiki pull` fetches it")
        return None if is_generated(entry.name) else Step(Action.WAITING, entry.id, changed if entry.base else new)

    def _send(self, entry: Entry) -> Step | None:
        if entry.ours is None and not self.prune and not _is_only_proposed(self.book, entry):
            remark = _("gone in the book: `wiki push --prune` deletes it")
            if self.book.settings.excludes(entry.place.path):
                remark = _("excluded in the book: `wiki push --prune` deletes it")
            elif entry.name in self.book.pages:
                remark = _("empty in the book: `wiki push --prune` deletes it")
            return None if is_generated(entry.name) else Step(Action.WAITING, entry.id, remark)
        if not (entry.is_page or entry.base or is_for_readers(self.book, entry.name)):
            return None
        if entry in self.held_back:
            why = _("an error touches it") if entry.ours else _("not deleted while an error holds pages back")
            return Step(Action.HELD_BACK, entry.id, why)
        if not self.dry_run:
            self.comparison.record(entry, self._save(entry))
        if entry.ours:
            self.sent.add(entry.place.path)
        return Step(action_for(entry.theirs, entry.ours), entry.id)

    def _save(self, entry: Entry) -> str | None:
        remote, place = self.comparison.remote, entry.place
        if entry.is_page:
            text = outgoing(self.book, entry)
            return remote.save_page(entry.id, text, entry.in_wiki, self.summary, place) or None
        content = self.comparison.content(entry.id, place) if entry.ours else None
        remote.save_media(entry.id, content, entry.theirs, place)
        return entry.ours


def is_for_readers(book: Book, name: str) -> bool:
    """Data files and style sheets stay at home, unless a page links to them. Most wikis would refuse them."""
    return is_embedded(name) or name.lower().endswith(".pdf") or name in book.derived(_linked_files)


def _is_only_proposed(book: Book, entry: Entry) -> bool:
    """A page that was written in the wiki as a proposal goes back to not being there, and its text is safe."""
    if not (entry.is_page and book.proposal_pages) or entry.name in book.pages:
        return False
    pending = catalog_of(for_readers(book)).pending
    return any(patch.do == "create" and patch.place.page == entry.name for one in pending for patch in one.patches)


def _linked_files(book: Book) -> set[str]:
    pages = (*book.pages.values(), *book.proposal_pages.values())
    found = (resolve(book, page, reference.target) for page in pages for reference in page.outline.references)
    return {destination.name for destination in found if isinstance(destination, ToMedia)}
