"""Sending the book's changes to the wiki, without ever overwriting an edit that was made there."""

from __future__ import annotations

from dataclasses import dataclass

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts
from regelwerk.book.links import ToMedia, resolve
from regelwerk.book.parallel import Progress
from regelwerk.checks.report import check_book
from regelwerk.document.diagnostics import BookError, Diagnostic, refusal, warning
from regelwerk.dokuwiki.targets import is_embedded
from regelwerk.presentation.plain import is_generated
from regelwerk.wiki.sync.connection import WikiDown
from regelwerk.wiki.sync.standing import DELETED_THERE, Changed, Comparison, Outcome, Standing, Step, verb_for
from regelwerk.wiki.sync.translation import Translation


def stopping_errors(book: Book) -> list[Diagnostic]:
    """The errors that readers must not get to see.

    A wiki lives with links to missing pages, and a conflict holds back only its own page.
    """
    held_back = {found.location.path for found in conflicts(book)}
    return [
        found
        for found in check_book(book).diagnostics
        if found.severity == "error" and not found.code.startswith("link-") and found.location.path not in held_back
    ]


def outgoing(book: Book, standing: Standing) -> str | None:
    """The text to save: the book's, in the wiki's own spelling wherever the two show alike."""
    spelling = standing.theirs if standing.changed is Changed.IN_BOOK else standing.base
    if standing.ours and spelling:
        return Translation(book, standing.name).in_spelling_of(spelling, standing.ours)
    return standing.ours


@dataclass
class Push:
    comparison: Comparison
    summary: str
    prune: bool = False
    restore: bool = False
    dry_run: bool = False

    def run(self, standings: list[Standing], outcome: Outcome, progress: Progress) -> None:
        """Each step is recorded as it succeeds. Files are deleted last, when no page uses them any more."""
        standings = sorted(standings, key=lambda standing: not standing.is_page and standing.ours is None)
        for done, standing in enumerate(standings):
            progress(done, len(standings))
            try:
                self._push(standing, outcome)
            except WikiDown:
                raise
            except BookError as problem:
                outcome.diagnostics += problem.diagnostics
        sent = {step.standing.place.path for step in outcome.steps if step.verb in ("created", "updated")}
        found = self.comparison.export.diagnostics
        outcome.diagnostics += (one for one in found if one.severity == "error" or one.location.path in sent)

    def _push(self, standing: Standing, outcome: Outcome) -> None:
        if unsettled := self.comparison.unsettled(standing):
            outcome.diagnostics += unsettled
            outcome.steps.append(Step("conflict", standing, "not sent until it is settled"))
        elif standing.changed is Changed.NOWHERE:
            self.comparison.record(standing, standing.theirs)
            outcome.diagnostics += self._emptiness(standing)
        elif standing.changed is Changed.IN_BOOK or (self.restore and standing.theirs is None):
            self._send(standing, outcome)
        elif standing.changed is Changed.IN_BOTH:
            raise _not_overwritten(standing)
        elif standing.theirs is None:
            outcome.steps.append(Step("waiting", standing, DELETED_THERE))
        elif not is_generated(standing.name):
            news = "new" if standing.base is None else "changed"
            outcome.steps.append(Step("waiting", standing, f"{news} in the wiki: `wiki pull` fetches it"))

    def _send(self, standing: Standing, outcome: Outcome) -> None:
        if standing.ours is None and not self.prune:
            if not is_generated(standing.name):
                gone = "empty" if standing.name in self.comparison.book.pages else "gone"
                outcome.steps.append(Step("waiting", standing, f"{gone} in the book: `wiki push --prune` deletes it"))
            return
        if not (standing.is_page or standing.base or is_for_readers(self.comparison.book, standing.name)):
            return
        if not self.dry_run:
            self.comparison.record(standing, self._save(standing))
        outcome.steps.append(Step(verb_for(standing.theirs, standing.ours), standing))

    def _save(self, standing: Standing) -> str | None:
        remote, place = self.comparison.remote, standing.place
        if standing.is_page:
            text = outgoing(self.comparison.book, standing)
            return remote.save_page(standing.id, text, standing.theirs, self.summary, place) or None
        content = self.comparison.content(standing.id, place) if standing.ours else None
        remote.save_media(standing.id, content, standing.theirs, place)
        return standing.ours

    def _emptiness(self, standing: Standing) -> list[Diagnostic]:
        if standing.ours or not standing.is_page or standing.name not in self.comparison.book.pages:
            return []
        message = "This page is empty, and a wiki has no empty pages. It was not sent."
        return [warning("wiki-empty-page", standing.place, message, "Give it at least a heading, or delete it.")]


def is_for_readers(book: Book, name: str) -> bool:
    """Data files and style sheets stay at home, unless a page links to them. Most wikis would refuse them."""
    return is_embedded(name) or name.lower().endswith(".pdf") or name in book.derived(_linked_files)


def _linked_files(book: Book) -> set[str]:
    pages = (*book.pages.values(), *book.proposal_pages.values())
    found = (resolve(book, page, reference.target) for page in pages for reference in page.outline.references)
    return {destination.name for destination in found if isinstance(destination, ToMedia)}


def _not_overwritten(standing: Standing) -> BookError:
    hint = "Run `regelwerk wiki pull` to merge the two, then push again."
    if standing.base is None:
        message = f"The wiki already has a different `{standing.id}`, so it was left alone."
    elif standing.theirs is None:
        message = f"`{standing.id}` was changed in the book, but deleted in the wiki."
        hint = "Push with `--restore` to bring it back, or delete the file."
    else:
        message = f"`{standing.id}` was also changed in the wiki, so it was left alone."
    return refusal("wiki-edited", standing.place, message, hint)
