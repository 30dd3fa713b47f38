"""Bringing the wiki's changes into the book. Nothing is written here: the caller commits all files at once."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.book.conflicts import marked, unsettled_copy
from regelwerk.book.parallel import Progress
from regelwerk.book.writing import Edit, edited
from regelwerk.document.diagnostics import BookError, Diagnostic, error, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.presentation.plain import is_generated
from regelwerk.wiki.importing import import_page
from regelwerk.wiki.sync.connection import WikiDown
from regelwerk.wiki.sync.page_merge import merge_page
from regelwerk.wiki.sync.proposals_merge import merge_proposals
from regelwerk.wiki.sync.remote import media_digest
from regelwerk.wiki.sync.standing import (
    DELETED_THERE,
    Changed,
    Comparison,
    Outcome,
    Standing,
    Step,
    copy_name,
    verb_for,
)


@dataclass
class Pull:
    comparison: Comparison
    prune: bool = False
    files: dict[str, bytes | None] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)

    def run(self, standings: list[Standing], outcome: Outcome, progress: Progress) -> dict[str, bytes | None]:
        """The new bytes of the book's files."""
        book = self._with_arrivals(standings)
        for done, standing in enumerate(standings):
            progress(done, len(standings))
            try:
                self._pull(book, standing, outcome)
            except WikiDown:
                raise
            except BookError as problem:
                outcome.diagnostics += problem.diagnostics
        return self.files | edited(book.folder, self.edits)

    def _with_arrivals(self, standings: list[Standing]) -> Book:
        """Where `[[kampf:]]` leads depends on the pages that exist, and so on those that arrive with this pull."""
        book = self.comparison.book
        new = (one for one in standings if one.is_page and one.ours is None and one.changed is not Changed.IN_BOOK)
        blank = {one.name: Source(one.place.path, "") for one in new if one.theirs and one.name not in book.pages}
        return book.with_pages(blank) if blank else book

    def _pull(self, book: Book, standing: Standing, outcome: Outcome) -> None:
        if unsettled := self.comparison.unsettled(standing):
            outcome.diagnostics += unsettled
            outcome.steps.append(Step("conflict", standing, "left alone until it is settled"))
        elif standing.changed in (Changed.NOWHERE, Changed.IN_BOOK) or is_generated(standing.name):
            if standing.changed is not Changed.IN_WIKI or standing.theirs is None:
                self.comparison.record(standing, standing.theirs)
        elif standing.theirs is None:
            self._follow_deletion(standing, outcome)
        else:
            before = len(self.edits), len(self.files)
            found = self._page(book, standing, standing.theirs) if standing.is_page else self._file(standing)
            outcome.diagnostics += found
            if any(one.code == "wiki-conflict" for one in found):
                outcome.steps.append(Step("conflict", standing))
            elif before != (len(self.edits), len(self.files)):
                touched = {edit.file.path for edit in self.edits[before[0] :]} - {standing.place.path}
                outcome.steps.append(
                    Step(verb_for(standing.ours, standing.theirs), standing, ", ".join(sorted(touched)))
                )

    def _follow_deletion(self, standing: Standing, outcome: Outcome) -> None:
        page = self.comparison.book.pages.get(standing.name) if standing.is_page else None
        if self.comparison.is_proposals_page(standing):
            outcome.steps.append(Step("waiting", standing, "deleted in the wiki: `wiki push --restore` undoes it"))
        elif page and standing.changed is Changed.IN_BOTH:
            text = page.source.text
            span = Span(text.rfind("\n", 0, page.document.children[0].span.start) + 1, len(text.rstrip("\n")))
            self.edits.append(Edit(page.source, span, marked(text[slice(*span)], "")))
            message = "This page was changed in the book, but deleted in the wiki."
            place = replace(page.source.locate(span.start), line_text="")
            hint = "Delete the three marks to keep it, or delete the file."
            outcome.diagnostics.append(error("wiki-conflict", place, message, hint))
            outcome.steps.append(Step("conflict", standing))
            self.comparison.record(standing, None)
        elif standing.changed is Changed.IN_BOTH:
            message = f"`{standing.id}` was changed in the book, but deleted in the wiki."
            raise refusal("wiki-edited", standing.place, message, "Push with `--restore`, or delete the file.")
        elif self.prune:
            self.files[standing.place.path] = None
            self.comparison.record(standing, None)
            outcome.steps.append(Step("deleted", standing))
        else:
            outcome.steps.append(Step("waiting", standing, DELETED_THERE))

    def _page(self, book: Book, standing: Standing, theirs: str) -> list[Diagnostic]:
        if self.comparison.is_proposals_page(standing):
            edits, found, leftover = merge_proposals(self.comparison.book, standing)
            if leftover:
                found.append(self._keep_copy(standing, leftover.encode()))
        elif standing.name in self.comparison.book.pages:
            edits, found = merge_page(book, book.pages[standing.name], standing.base, theirs, self.edits)
        else:
            edits, found = [], self._new_page(book, standing, theirs)
        self.edits += edits
        self.comparison.record(standing, theirs)
        return found

    def _new_page(self, book: Book, standing: Standing, theirs: str) -> list[Diagnostic]:
        imported = import_page(book, standing.name, Source(f"wiki page {standing.id}", theirs))
        text, found = imported.markdown, [*imported.warnings]
        if standing.changed is Changed.IN_BOTH:
            text = marked("", text.rstrip("\n")) + "\n"
            message = "This page was deleted in the book, but changed in the wiki."
            hint = "Delete the three marks to keep it, or delete the file again."
            found.append(error("wiki-conflict", standing.place, message, hint))
        self.files[self._free(standing.place.path)] = text.encode()
        return found

    def _file(self, standing: Standing) -> list[Diagnostic]:
        if (content := self.comparison.remote.read_media(standing.id, standing.place)) is None:
            message = f"The wiki lists `{standing.id}`, but does not hand it out."
            raise refusal("wiki-refused", standing.place, message, "Pull again; it may just have been deleted.")
        found = []
        if standing.changed is Changed.IN_BOTH:
            found.append(self._keep_copy(standing, content))
        else:
            self.files[standing.place.path if standing.ours else self._free(standing.place.path)] = content
        self.comparison.record(standing, media_digest(content))
        return found

    def _keep_copy(self, standing: Standing, content: bytes) -> Diagnostic:
        found = unsettled_copy(self.comparison.book, copy_name(standing))
        self.files[self._free(found.location.path)] = content
        if self.comparison.is_proposals_page(standing):
            message = "Some edits of the proposals page cannot be carried into the proposals. They stand in this file."
        else:
            message = f"The book and the wiki have different versions of `{standing.id}`. This is the wiki's."
        return replace(found, message=message)

    def _free(self, path: str) -> str:
        """A file that the book does not count as its own, such as a backup, is not overwritten either."""
        file = self.comparison.book.folder.path(path)
        if file.exists() or any(parent.is_file() for parent in file.parents):
            message = "The wiki has something new that belongs here, but another file or folder is in the way."
            raise refusal("wiki-in-the-way", Location(path), message, "Rename one of them, and pull again.")
        return path
