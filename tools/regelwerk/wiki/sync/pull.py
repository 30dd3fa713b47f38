"""Bringing the wiki's changes into the book. Nothing is written here: the caller commits all files at once."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflicts_on, marked, unsettled_copy
from regelwerk.book.files.changes import Changes, Edit, edited
from regelwerk.book.left_out import leaves_out_file
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import BookError, Diagnostic, error, has_errors, refusal
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _, all_of
from regelwerk.presentation.plain_pages import is_generated
from regelwerk.wiki.addresses import proposals_page_id
from regelwerk.wiki.merge.headings import follow_headings
from regelwerk.wiki.merge.hunks import has_own_matter
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.splices import line_edits
from regelwerk.wiki.merge.transfers import Transfers
from regelwerk.wiki.page_import import import_page
from regelwerk.wiki.sync.comparison import Changed, Comparison, Entry, counting
from regelwerk.wiki.sync.intake import Intake
from regelwerk.wiki.sync.outcome import DELETED_THERE, Action, Step, action_for
from regelwerk.wiki.sync.renames import Rename, renames
from regelwerk.wiki.transport.remote import media_digest
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.moves import with_moves


@dataclass
class Pull:
    comparison: Comparison
    prune: bool
    files: dict[str, bytes | None] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)
    renames: dict[Entry, Rename] = field(default_factory=dict)
    merges: dict[Entry, PageMerge] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.book, self.outcome, self.view = self.comparison.whole, self.comparison.outcome, self.comparison.view
        self.draft = Draft(self.book)
        self.intake = Intake(self.comparison, self.draft)
        self.as_compared = {one.id: one for one in self.comparison.entries if one.is_page}

    def run(self, progress: Progress) -> Changes:
        """Proposals come first, since a pasted one changes the book that the rule pages are merged into.

        A renamed page is merged at its old place, and moves in the end.
        """
        for entry in (one for one in self.comparison.entries if one.is_proposals_page):
            with self.outcome.carrying_on():
                self._pull(entry)
        entries = [one for one in self.comparison.entries if not one.is_proposals_page and self._has_a_file(one)]
        entries = self._as_ordinary_edits(entries)
        pages = [one for one in entries if one.is_page]
        self.book = self.draft.book
        new = (one.name for one in pages if one.theirs and one.changed is not Changed.IN_BOOK)
        self.arriving = tuple(name for name in new if name not in self.comparison.book.pages)
        self.future = self.view.of(self.book).derived(_with_blank_pages, self.arriving)
        found = renames(self.comparison, pages)
        self.renames = {one.old: one for one in found if not self.comparison.unsettled(one.old)}
        copies = {one.new for one in found}
        self._prepare([one for one in pages if one not in copies], progress)
        moving = {*self.renames, *(entry for entry, merge in self.merges.items() if merge.sent or merge.pastes)}
        for entry in counting([one for one in entries if one not in copies], progress):
            with nullcontext() if entry in moving else self.outcome.carrying_on():  # half of a move would lose text
                self._pull(entry)
        others = self._into_draft()
        self._follow_headings()
        self.intake.file_proposed()
        changes = others | self.draft.files()
        return self._moved(changes) if self.renames else changes

    def _has_a_file(self, entry: Entry) -> bool:
        """One that could take the wiki's edit."""
        shown, name = self.comparison.book, entry.name
        if not (entry.is_page and entry.is_changed_in_wiki and name in shown.pages):
            return True
        if name not in self.book.pages:
            message = _("`{id}` was changed in the wiki, but a house rule brings this page.", id=entry.id)
            hint = _("Make the same change in that proposal, or undo it in the wiki.")
        elif entry.base is None and leaves_out_file(shown, entry.place.path):
            message = _("The wiki has a new page `{id}`, but the edition leaves out a page of that name.", id=entry.id)
            hint = _("Rename one of them, and pull again.")
        else:
            return True
        self.outcome.diagnostics.append(error("wiki-in-the-way", entry.place, message, hint))
        return False

    def _merge(self, name: str, base: str | None, theirs: str) -> PageMerge:
        book = self.view.for_merging(self.book, name).derived(_with_blank_pages, self.arriving)
        return PageMerge(book, book.pages[name], base, theirs)

    def _holds_more(self, name: str) -> bool:
        """Than the wiki could bring back."""
        return has_own_matter(self.view.for_merging(self.book, name).pages[name].document.children)

    def _as_ordinary_edits(self, entries: list[Entry]) -> list[Entry]:
        """Without the edits that propose something, and with the pasted proposals in the book."""
        edited = (one for one in entries if one.is_page and one.is_changed_in_wiki)
        parted = {one: self.intake.without_proposed(one) for one in edited if not self.comparison.unsettled(one)}
        pasted = self.intake.adopt_pasted([one for one in parted.values() if one.is_changed_in_wiki])
        return [pasted.get(one, one) for one in (parted.get(one, one) for one in entries)]

    def _into_draft(self) -> dict[str, bytes | None]:
        """The pages go into the draft. Returns the other files."""
        self.draft.edit(edit for edit in self.edits if _is_page(edit.file.path))
        for path in filter(_is_page, self.files):
            self.draft.put(path, self.files[path])
        data = edited(self.book.folder, (edit for edit in self.edits if not _is_page(edit.file.path)))
        return {**{path: content for path, content in self.files.items() if not _is_page(path)}, **data}

    def _follow_headings(self) -> None:
        paths = {edit.file.path for edit in self.edits}
        for page in (page for page in self.book.pages.values() if page.path in paths):
            if (now := self.draft.book.pages.get(page.name)) and not conflicts_on(now):
                sequel = Draft(self.draft.book)
                with self.outcome.carrying_on():
                    remark = _("follows the new heading {titles}", titles=all_of(follow_headings(sequel, page)))
                    self.draft.take(sequel)
                    self.outcome.steps += (
                        Step(Action.UPDATED, one, remark) for one in sequel.changes if one != page.path
                    )

    def _record(self, entry: Entry) -> None:
        """What the wiki has, proposed edits included. The next push takes those out."""
        self.comparison.record(entry, (self.as_compared[entry.id] if entry.is_page else entry).theirs)

    def _prepare(self, pages: list[Entry], progress: Progress) -> None:
        """All pages are compared before any is merged, since a block may have gone from one to another."""
        pages = [one for one in pages if one.is_changed_in_wiki and not self.comparison.unsettled(one)]
        for one in counting(pages, progress):
            page = self.book.pages.get(one.name)
            theirs = self._at_old_place(self.renames[one]) if one in self.renames else one.theirs
            if page and (theirs or (one.changed is Changed.IN_WIKI and self._holds_more(one.name))):
                with suppress(BookError):  # it comes up again in that page's turn
                    self.merges[one] = self._merge(one.name, one.base, theirs or "")
        if not (transfers := Transfers([*self.merges.values()])).cuts:
            return
        for one in pages:
            if one.changed is Changed.IN_WIKI and one.theirs and one.name not in self.book.pages:
                with suppress(BookError):
                    self.merges[one] = self._merge(one.name, "", one.theirs)
        for merge in self.merges.values():
            transfers.paste_into(merge)

    def _moved(self, changes: Changes) -> Changes:
        """With all that points at the moved pages."""
        result = with_moves(self.comparison.whole, changes, {old.name: new.name for old, new in self.renames.values()})
        paths = {old.place.path: new.place.path for old, new in self.renames.values()}
        self.outcome.diagnostics = [
            replace(one, location=replace(one.location, path=paths.get(one.location.path, one.location.path)))
            for one in self.outcome.diagnostics
        ]
        mended = sorted(result.keys() - {*changes, *paths, *paths.values()})
        self.outcome.steps += (Step(Action.UPDATED, path, _("follows the move")) for path in mended)
        return result

    def _tell(self, action: Action, entry: Entry, remark: str = "") -> None:
        self.outcome.steps.append(Step(action, entry.place.path, remark))

    def _pull(self, entry: Entry) -> None:
        if unsettled := self.comparison.unsettled(entry):
            self.outcome.diagnostics += unsettled
            self._tell(Action.CONFLICT, entry, _("left alone until it is settled"))
        elif not entry.is_changed_in_wiki or is_generated(entry.name):
            if entry.changed is not Changed.IN_WIKI or entry.theirs is None:
                self._record(entry)
        elif entry in self.renames:
            self._follow_rename(self.renames[entry])
        elif entry.theirs is None:
            self._follow_deletion(entry)
        elif entry.is_proposals_page:
            self._proposals(entry, entry.theirs)
        else:
            before = len(self.edits), len(self.files)
            found = self._page(entry, entry.theirs) if entry.is_page else self._file(entry)
            self._report(entry, found)
            if not has_errors(found) and before != (len(self.edits), len(self.files)):
                touched = {edit.file.path for edit in self.edits[before[0] :]} - {entry.place.path}
                self._tell(action_for(entry.ours, entry.theirs), entry, ", ".join(sorted(touched)))

    def _report(self, entry: Entry, found: list[Diagnostic]) -> None:
        self.outcome.diagnostics += found
        if has_errors(found):
            self._tell(Action.CONFLICT, entry)

    def _at_old_place(self, rename: Rename) -> str:
        files = {one.id for one in self.comparison.entries if one.theirs and not one.is_page}
        return rename.text_at_old_place(self.future, files)

    def _follow_rename(self, rename: Rename) -> None:
        old, new = rename
        if new.ours is None:
            self._free(new.place.path)
        self._tell(Action.MOVED, new, _("was {path}", path=old.place.path))
        self._report(new, self._page(old, self._at_old_place(rename)))
        self.comparison.record(old, None)
        self._record(new)

    def _follow_deletion(self, entry: Entry) -> None:
        page = self.book.pages.get(entry.name)
        if entry.is_proposals_page and entry.id != proposals_page_id(self.book):
            self.comparison.record(entry, None)  # it only shows what the book has, so the next push brings it back
        elif entry.is_proposals_page:
            self._tell(Action.WAITING, entry, _("deleted in the wiki: `wiki push --restore` undoes it"))
        elif page and entry.changed is Changed.IN_BOTH:
            text = page.source.text
            span = Span(text.rfind("\n", 0, page.document.children[0].span.start) + 1, len(text.rstrip("\n")))
            self.edits.append(Edit(page.source, span, marked(text[slice(*span)], "")))
            message = _("This page was changed in the book, but deleted in the wiki.")
            place = replace(page.source.locate(span.start), line_text="")
            hint = _("Delete the three marks to keep it, or delete the file.")
            self._report(entry, [error("wiki-conflict", place, message, hint)])
            self.comparison.record(entry, None)
        elif entry.changed is Changed.IN_BOTH:
            raise entry.edited_on_both_sides()
        else:
            self._delete(entry, page)

    def _delete(self, entry: Entry, page: Page | None) -> None:
        """What has gone to other pages leaves this one in any case, or the book would define its names twice."""
        rest = page and self.view.for_merging(self.book, page.name).pages[page.name]
        if (merge := self.merges.get(entry)) and merge.sent:
            rest, shown = merge.remainder()
            self.comparison.record(entry, shown or None)
        is_needed = rest and has_own_matter(rest.document.children)
        if (rest and not rest.source.text.strip()) or (self.prune and not is_needed):
            self.files[entry.place.path] = None
            self.comparison.record(entry, None)
            self._tell(Action.DELETED, entry)
            return
        self.edits += line_edits(page.source, rest.source.text) if page and rest else ()
        if self.prune:
            message = _(
                "`{id}` was deleted in the wiki, but this file is kept: it holds rules, examples, claims, comments "
                "or boxes that the wiki never had.",
                id=entry.id,
            )
            hint = _("Move them to another page if they should stay, then delete the file. Or push with `--restore`.")
            self.outcome.diagnostics.append(error("wiki-not-pruned", entry.place, message, hint))
        else:
            self._tell(Action.WAITING, entry, _(DELETED_THERE))

    def _page(self, entry: Entry, theirs: str) -> list[Diagnostic]:
        if entry.name in self.book.pages:
            merge = self.merges.get(entry) or self._merge(entry.name, entry.base, theirs)
            edits, found, _text = merge.run(self.edits)
        else:
            edits, found = [], self._new_page(entry, theirs)
        self.edits += edits
        self._record(entry)
        return found

    def _proposals(self, entry: Entry, theirs: str) -> None:
        if report := self.intake.merge(entry, theirs):
            message = _(
                "Some edits of the proposals page cannot be carried into the proposals. They stand in this file."
            )
            self._report(entry, [self._keep_copy(entry, report.encode(), message)])
        self._record(entry)

    def _new_page(self, entry: Entry, theirs: str) -> list[Diagnostic]:
        imported = import_page(self.future, entry.name, Source(_("wiki page {id}", id=entry.id), theirs))
        merge, found = self.merges.get(entry), [*imported.warnings]
        text = merge.run().text if merge and merge.pastes else imported.markdown
        if entry.changed is Changed.IN_BOTH:
            text = marked("", text.rstrip("\n")) + "\n"
            message = _("This page was deleted in the book, but changed in the wiki.")
            hint = _("Delete the three marks to keep it, or delete the file again.")
            found.append(error("wiki-conflict", entry.place, message, hint))
        self.files[self._free(entry.place.path)] = text.encode()
        return found

    def _file(self, entry: Entry) -> list[Diagnostic]:
        if (content := self.comparison.remote.read_media(entry.id, entry.place)) is None:
            message = _("The wiki lists `{id}`, but does not hand it out.", id=entry.id)
            raise refusal("wiki-refused", entry.place, message, _("Pull again; it may just have been deleted."))
        found = []
        if entry.changed is Changed.IN_BOTH:
            message = _("The book and the wiki have different versions of `{id}`. This is the wiki's.", id=entry.id)
            found.append(self._keep_copy(entry, content, message))
        else:
            self.files[entry.place.path if entry.ours else self._free(entry.place.path)] = content
        self.comparison.record(entry, media_digest(content))
        return found

    def _keep_copy(self, entry: Entry, content: bytes, message: str) -> Diagnostic:
        found = unsettled_copy(self.book, entry.copy_name)
        self.files[self._free(found.location.path)] = content
        return replace(found, message=message)

    def _free(self, path: str) -> str:
        """A file that the book does not count as its own, such as a backup, is not overwritten either."""
        file = self.book.folder.path(path)
        if file.exists() or any(parent.is_file() for parent in file.parents):
            message = _("The wiki has something new that belongs here, but another file or folder is in the way.")
            raise refusal("wiki-in-the-way", Location(path), message, _("Rename one of them, and pull again."))
        return path


def _with_blank_pages(book: Book, names: tuple[str, ...]) -> Book:
    """Where `[[kampf:]]` leads depends on the pages that exist, and so on those that arrive with this pull."""
    blank = {name: Source(book.settings.path_of(name), "") for name in names if name not in book.pages}
    return book.with_pages(blank) if blank else book


def _is_page(path: str) -> bool:
    return path.lower().endswith(PAGE_ENDINGS)
