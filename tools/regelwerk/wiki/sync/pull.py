"""Bringing the wiki's changes into the book. Nothing is written here: the caller commits all files at once."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.book.conflicts import marked, unsettled_copy
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress
from regelwerk.book.writing import Edit, edited
from regelwerk.document.diagnostics import BookError, Diagnostic, error, has_errors, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.presentation.plain import is_generated
from regelwerk.wiki.importing import import_page
from regelwerk.wiki.sync.connection import WikiDown
from regelwerk.wiki.sync.hunks import has_own_matter
from regelwerk.wiki.sync.page_merge import PageMerge
from regelwerk.wiki.sync.proposals_merge import merge_proposals
from regelwerk.wiki.sync.remote import media_digest
from regelwerk.wiki.sync.renames import Rename, renames
from regelwerk.wiki.sync.splicing import line_edits, spliced, with_blocks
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
from regelwerk.wiki.sync.transfers import Transfers
from regelwerk.workflow.moving import with_moves


@dataclass
class Pull:
    comparison: Comparison
    prune: bool = False
    files: dict[str, bytes | None] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)
    renames: dict[str, Rename] = field(default_factory=dict)
    merges: dict[str, PageMerge] = field(default_factory=dict)
    """Both by the id that the page has in the book."""

    def run(self, standings: list[Standing], outcome: Outcome, progress: Progress) -> dict[str, bytes | None]:
        """The new bytes of the book's files. A renamed page is merged at its old place, and moves in the end."""
        book = self._with_arrivals(standings)
        pages = [one for one in standings if one.is_page and not self.comparison.is_proposals_page(one)]
        found = renames(self.comparison.book, pages)
        self.renames = {one.old.id: one for one in found if not self.comparison.unsettled(one.old)}
        copies = {one.new.id for one in found}
        self._prepare(book, [one for one in pages if one.id not in copies], progress)
        for done, standing in enumerate(standings):
            progress(done, len(standings))
            try:
                if standing.id not in copies or not standing.is_page:
                    self._pull(book, standing, outcome)
            except BookError as problem:
                merge = self.merges.get(standing.id)
                if (
                    isinstance(problem, WikiDown)
                    or standing.id in self.renames
                    or (merge and (merge.sent or merge.pastes))
                ):
                    raise  # half of a move would lose text
                outcome.diagnostics += problem.diagnostics
        changes = self.files | edited(book.folder, self.edits)
        return self._moved(changes, outcome) if self.renames else changes

    def _prepare(self, book: Book, pages: list[Standing], progress: Progress) -> None:
        """All pages are compared before any is merged, since a block may have gone from one to another."""
        arrivals = []
        for done, one in enumerate(pages):
            progress(done, len(pages))
            if one.changed in (Changed.NOWHERE, Changed.IN_BOOK) or self.comparison.unsettled(one):
                continue
            page, rename = self.comparison.book.pages.get(one.name), self.renames.get(one.id)
            theirs = rename.text_at_old_place(book) if rename else one.theirs
            if not page:
                arrivals += [one] if one.changed is Changed.IN_WIKI else []
            elif theirs or (one.changed is Changed.IN_WIKI and has_own_matter(page.document.children)):
                with suppress(BookError):  # it comes up again in that page's turn
                    self.merges[one.id] = PageMerge(book, page, one.base, theirs or "")
        if not (transfers := Transfers([*self.merges.values()])).cuts:
            return
        for one in arrivals:
            with suppress(BookError):
                self.merges[one.id] = PageMerge(book, book.pages[one.name], "", one.theirs or "")
        for merge in self.merges.values():
            transfers.paste_into(merge)

    def _moved(self, changes: dict[str, bytes | None], outcome: Outcome) -> dict[str, bytes | None]:
        """With all that points at the moved pages."""
        book, moves = self.comparison.book, self.renames.values()
        result = with_moves(book, changes, {old.name: new.name for old, new in moves})
        paths = {old.place.path: new.place.path for old, new in moves}
        outcome.diagnostics[:] = (
            replace(one, location=replace(one.location, path=paths.get(one.location.path, one.location.path)))
            for one in outcome.diagnostics
        )
        told = {*changes, *paths, *paths.values()}
        for path in sorted(result.keys() - told):
            outcome.steps.append(
                Step("updated", replace(next(iter(moves)).old, place=Location(path)), "follows the move")
            )
        return result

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
        elif standing.is_page and (rename := self.renames.get(standing.id)):
            self._follow_rename(book, rename, outcome)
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

    def _follow_rename(self, book: Book, rename: Rename, outcome: Outcome) -> None:
        old, new = rename
        if new.ours is None:
            self._free(new.place.path)
        found = self._page(book, old, rename.text_at_old_place(book))
        self.comparison.record(old, None)
        self.comparison.record(new, new.theirs)
        outcome.diagnostics += found
        outcome.steps.append(Step("moved", new, f"was {old.place.path}"))
        outcome.steps += [Step("conflict", new)] if has_errors(found) else []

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
        elif page:
            self._delete_page(standing, page, outcome)
        elif self.prune:
            self._delete(standing, outcome)
        else:
            outcome.steps.append(Step("waiting", standing, DELETED_THERE))

    def _delete_page(self, standing: Standing, page: Page, outcome: Outcome) -> None:
        """What has gone to other pages leaves this one in any case, or the book would define its names twice."""
        rest = page
        if (merge := self.merges.get(standing.id)) and merge.sent:
            text = with_blocks(merge.text, [(merge.extent(merge.units[index]), "") for index in sorted(merge.sent)])[0]
            rest = Page(page.name, Source(page.path, text), page.naming)
            staying = (one.text for at, unit in enumerate(merge.units) if at not in merge.sent for one in unit.parts)
            self.comparison.record(standing, "\n\n".join(staying) or None)
        is_needed = has_own_matter(rest.document.children)
        if not rest.source.text.strip() or (self.prune and not is_needed):
            self._delete(standing, outcome)
            return
        self.edits += line_edits(page.source, rest.source.text)
        if self.prune:
            message = (
                f"`{standing.id}` was deleted in the wiki, but this file is kept: "
                "it holds rules, examples, claims or comments that the wiki never had."
            )
            hint = "Move them to another page if they should stay, then delete the file. Or push with `--restore`."
            outcome.diagnostics.append(error("wiki-not-pruned", standing.place, message, hint))
        else:
            outcome.steps.append(Step("waiting", standing, DELETED_THERE))

    def _delete(self, standing: Standing, outcome: Outcome) -> None:
        self.files[standing.place.path] = None
        self.comparison.record(standing, None)
        outcome.steps.append(Step("deleted", standing))

    def _page(self, book: Book, standing: Standing, theirs: str) -> list[Diagnostic]:
        state = self.comparison.state
        if self.comparison.is_proposals_page(standing):
            edits, found, report, leftovers = merge_proposals(self.comparison.book, standing, state.leftovers)
            if report:
                found.append(self._keep_copy(standing, report.encode()))
            state.leftovers = leftovers
        elif standing.name in self.comparison.book.pages:
            merge = self.merges.get(standing.id) or PageMerge(book, book.pages[standing.name], standing.base, theirs)
            edits, found = merge.run(self.edits)
        else:
            edits, found = [], self._new_page(book, standing, theirs)
        self.edits += edits
        self.comparison.record(standing, theirs)
        return found

    def _new_page(self, book: Book, standing: Standing, theirs: str) -> list[Diagnostic]:
        imported = import_page(book, standing.name, Source(f"wiki page {standing.id}", theirs))
        text, found = imported.markdown, [*imported.warnings]
        if (merge := self.merges.get(standing.id)) and merge.pastes:
            text = spliced("", Span(0, 0), ((edit.span, edit.text) for edit in merge.run().edits))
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
