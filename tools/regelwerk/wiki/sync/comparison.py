"""How each page and file stands: in the book, in the wiki, and when the two were last in step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from operator import eq
from pathlib import Path
from typing import TypeVar

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflict_copy, conflicts_on, is_conflict_copy, unsettled_copy
from regelwerk.book.folder import unreadable
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import PAGE_ENDINGS
from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import BookError, Diagnostic, error, errors_in, refusal, warning
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Location
from regelwerk.messages import _
from regelwerk.wiki.addresses import is_template, media_name, page_name, proposals_page_id
from regelwerk.wiki.export import export_book
from regelwerk.wiki.merge.leftovers import rehoused, still_missing, with_leftovers
from regelwerk.wiki.merge.translation import Translation
from regelwerk.wiki.merge.view import View
from regelwerk.wiki.review.marks import without_marks
from regelwerk.wiki.review.page_ids import is_review_page
from regelwerk.wiki.sync.outcome import Outcome
from regelwerk.wiki.sync.state import State
from regelwerk.wiki.transport.history import Revision, revisions_since
from regelwerk.wiki.transport.remote import MAX_MEDIA_BYTES, MAX_PAGE_BYTES, Listed, Remote, media_digest, page_digest
from regelwerk.wiki.xml_text import transmittable

T = TypeVar("T")
Changed = Enum("Changed", ["NOWHERE", "IN_BOOK", "IN_WIKI", "IN_BOTH"])
_DOKUWIKIS_OWN = frozenset(
    (
        *("wiki:syntax", "wiki:dokuwiki", "wiki:welcome", "playground:playground"),
        *("wiki:dokuwiki-128.png", "wiki:dokuwiki.svg"),
    )
)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """For a page the three versions are wiki texts, for a file digests. None means that there is none."""

    id: str
    name: str
    """In the rules folder, whether or not such a file exists."""
    place: Location
    is_page: bool
    base: str | None
    ours: str | None
    theirs: str | None
    changed: Changed
    is_proposals_page: bool = False
    """The overview, a proposal's own page, or that with the markup to paste."""
    to_send: str | None = None
    in_wiki: str | None = None
    """`ours` and `theirs` of a page with the marks of proposals, which the three versions lack."""

    @property
    def is_changed_in_wiki(self) -> bool:
        return self.changed in (Changed.IN_WIKI, Changed.IN_BOTH)

    @property
    def copy_name(self) -> str:
        """Where the wiki's side of a conflict goes if there is no Markdown page to hold it."""
        return conflict_copy(self.name.removesuffix(".md") + ".txt" if self.is_page else self.name)

    def edited_on_both_sides(self) -> BookError:
        hint = _("Run `regelwerk wiki pull` to merge the two, then push again.")
        if self.base is None:
            message = _("The wiki already has a different `{id}`, so it was left alone.", id=self.id)
        elif self.theirs is None:
            message = _("`{id}` was changed in the book, but deleted in the wiki.", id=self.id)
            hint = _("Push with `--restore` to bring it back, or delete the file.")
        else:
            message = _("`{id}` was also changed in the wiki, so it was left alone.", id=self.id)
        return refusal("wiki-edited", self.place, message, hint)


@dataclass
class Comparison:
    book: Book
    """What the wiki is shown."""
    remote: Remote
    state: State
    whole: Book
    """What a pull changes. Without an edition, that is the same."""
    view: View
    entries: list[Entry] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)
    _revisions: dict[str, list[Revision]] = field(default_factory=dict)

    def run(self, progress: Progress) -> None:
        """Files come first, so that a page never arrives before its pictures."""
        _refuse_unreadable(self.book)
        self.export, self.state_as_read = export_book(self.book), deepcopy(self.state)
        self.state.leftovers = rehoused(self.state.leftovers, self.export.pages)
        namespace = self.book.settings.wiki.namespace
        wanted = [
            (is_page, wiki_id, listing.get(wiki_id))
            for is_page, ours, known, listing in (
                (False, self.export.media, self.state.media, self.remote.media(namespace)),
                (True, self.export.pages, self.state.pages, self.remote.pages(namespace)),
            )
            for wiki_id in sorted({*ours, *known, *(listing.keys() - _DOKUWIKIS_OWN)})
        ]
        for is_page, wiki_id, listed in counting(wanted, progress):
            with self.outcome.carrying_on():
                read = self._page if is_page else self._file
                self.entries.append(read(wiki_id, self._name(wiki_id, is_page), listed))

    def unsettled(self, entry: Entry) -> list[Diagnostic]:
        """The conflicts of an earlier pull, which keep this page or file out of the sync."""
        if entry.is_page and (page := self.book.pages.get(entry.name)):
            return conflicts_on(page)
        pages = self.book.proposal_pages.values() if entry.is_proposals_page else ()
        copies = [unsettled_copy(self.book, entry.copy_name)] if entry.copy_name in self.book.media else []
        return [*(one for page in pages for one in conflicts_on(page)), *copies]

    def revisions(self, entry: Entry) -> list[Revision]:
        """Of a page since its base, without the marks of proposals."""
        if entry.id not in self._revisions:
            is_base = partial(Translation(self.book, entry.name).alike, entry.base or "")
            found = revisions_since(self.remote.connection, entry.id, lambda text: is_base(without_marks(text)))
            self._revisions[entry.id] = [one._replace(text=without_marks(one.text)) for one in found]
        return self._revisions[entry.id]

    def record(self, entry: Entry, version: str | None) -> None:
        versions = self.state.pages if entry.is_page else self.state.media
        if version is None:
            versions.pop(entry.id, None)
        else:
            versions[entry.id] = without_marks(version)

    def content(self, media_id: str, place: Location) -> bytes:
        if not isinstance(file := self.export.media[media_id], Path):
            return file
        try:
            _refuse_oversize(media_id, file.stat().st_size, MAX_MEDIA_BYTES, place)
            if not file.is_file():
                raise OSError(0, _("it is no ordinary file"))
            return file.read_bytes()
        except OSError as problem:
            raise unreadable(place, place.path, problem) from None

    def _name(self, wiki_id: str, is_page: bool) -> str:
        is_clean = clean_id(wiki_id, self.book.settings.wiki.naming) == wiki_id
        name = (page_name if is_page else media_name)(self.book, wiki_id) if is_clean else None
        if name and self._may_hold(name, wiki_id, is_page):
            return name
        message = _("The wiki's `{wiki_id}` is left out: no file of this book can have that id.", wiki_id=wiki_id[:200])
        hint = _("Rename it in the wiki. If the wiki keeps umlauts in its ids, set `wiki: deaccent: 0`.")
        raise BookError(warning("wiki-unusual-id", self.remote.connection.address.location, message, hint))

    def _may_hold(self, name: str, wiki_id: str, is_page: bool) -> bool:
        """A file that the book does not count as its own would pass for deleted, and be pruned in the wiki."""
        book, path = self.book, self.book.settings.path_of(name)
        if is_page:
            return not path.startswith(book.settings.proposals + "/")
        is_ignored = wiki_id in self.state.media and name not in book.media and book.folder.path(path).is_file()
        return not (is_ignored or is_conflict_copy(name) or name.endswith(PAGE_ENDINGS))

    def _page(self, wiki_id: str, name: str, listed: Listed | None) -> Entry:
        text, settings = transmittable(self.export.pages.get(wiki_id, "")), self.book.settings
        if is_proposals := self._shows_proposals(wiki_id, name):
            home = "" if wiki_id == proposals_page_id(self.book) else wiki_id
            self.state.leftovers = still_missing(self.state.leftovers, home, text)
            text = with_leftovers(text, [one for one in self.state.leftovers if one.page == home], settings.language)
        place = Location(settings.proposals if is_proposals else settings.path_of(name))
        base, ours, theirs = self.state.pages.get(wiki_id), text if text.strip() else None, None
        _refuse_oversize(wiki_id, max(len(text.encode()), listed.size if listed else 0), MAX_PAGE_BYTES, place)
        if listed:
            same = (one for one in (base, ours) if one and listed == (page_digest(one), len(one.encode())))
            theirs = next(same, None) or self.remote.read_page(wiki_id, place, listed.digest)
        elif base:  # the list also leaves out what one may not read, and that must not pass for deleted
            theirs = self.remote.read_page(wiki_id, place)
        alike = Translation(self.book, name).alike
        bare = [without_marks(one) if one and without_marks(one).strip() else None for one in (ours, theirs)]
        changed = changed_where(base, bare[0], bare[1], alike)
        if changed is Changed.NOWHERE and bare != [ours, theirs] and not alike(ours, theirs):
            changed = Changed.IN_BOOK
        return Entry(wiki_id, name, place, True, base, bare[0], bare[1], changed, is_proposals, ours, theirs)

    def _shows_proposals(self, wiki_id: str, name: str) -> bool:
        """Also the page of a proposal that the book has lost, or never had: it must not arrive among the rules."""
        overview, exported = proposals_page_id(self.book), self.export.pages
        is_known = overview in exported or (wiki_id != overview and wiki_id in self.state.pages)
        return is_known and name not in self.book.pages and is_review_page(self.book, wiki_id)

    def _file(self, wiki_id: str, name: str, listed: Listed | None) -> Entry:
        place = Location(self.book.settings.path_of(name))
        _refuse_oversize(wiki_id, listed.size if listed else 0, MAX_MEDIA_BYTES, place)
        ours = media_digest(self.content(wiki_id, place)) if wiki_id in self.export.media else None
        base, theirs = self.state.media.get(wiki_id), listed.digest if listed else None
        if base and not listed and (content := self.remote.read_media(wiki_id, place)) is not None:
            theirs = media_digest(content)
        return Entry(wiki_id, name, place, False, base, ours, theirs, changed_where(base, ours, theirs, eq))


def counting(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(done, len(items))
        yield item


def changed_where(
    base: str | None, ours: str | None, theirs: str | None, alike: Callable[[str | None, str | None], bool]
) -> Changed:
    if alike(ours, theirs):
        return Changed.NOWHERE
    return Changed.IN_BOOK if alike(base, theirs) else Changed.IN_WIKI if alike(base, ours) else Changed.IN_BOTH


def _refuse_oversize(wiki_id: str, size: int, limit: int, place: Location) -> None:
    if size > limit:
        message = _(
            "`{wiki_id}` is larger than {size} MB, so it is not synced.", wiki_id=wiki_id, size=limit // 1_000_000
        )
        raise BookError(warning("limit-wiki-size", place, message, _("Make it smaller, or copy it by hand.")))


def _refuse_unreadable(book: Book) -> None:
    """A page that cannot be read would pass for an emptied one, and of two with one id either could be meant."""
    found = errors_in(book.problems)
    found += (one for page in book.pages.values() for one in page.outline.problems if one.code.startswith("limit-"))
    for pages in book.derived(pages_by_id).values():
        if len(paths := [page.path for page in pages if not is_template(page.name)]) > 1:
            message = _("`{one}` and `{other}` are the same page in the wiki.", one=paths[0], other=paths[1])
            found.append(error("page-duplicate-id", Location(paths[1]), message, _("Rename or merge them.")))
    if found:
        raise BookError(*found)
