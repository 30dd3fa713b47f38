"""How each page and file stands: in the book, in the wiki, and when the two were last in step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from operator import eq
from pathlib import Path

from regelwerk.book.book import Book
from regelwerk.book.conflicts import conflict_copy, conflicts_on, is_conflict_copy, unsettled_copy
from regelwerk.book.folder import unreadable
from regelwerk.book.links import pages_by_id
from regelwerk.book.page import PAGE_ENDINGS
from regelwerk.book.parallel import Progress
from regelwerk.document.diagnostics import BookError, Diagnostic, error, errors_in, has_errors, warning
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Location
from regelwerk.wiki.addresses import is_template, media_name, page_name
from regelwerk.wiki.export import Export, export_book
from regelwerk.wiki.proposals_page import proposals_page_id
from regelwerk.wiki.sync.connection import WikiDown, transmittable
from regelwerk.wiki.sync.leftovers import still_missing, with_leftovers
from regelwerk.wiki.sync.remote import MAX_MEDIA_BYTES, MAX_PAGE_BYTES, Listed, Remote, media_digest, page_digest
from regelwerk.wiki.sync.state import State
from regelwerk.wiki.sync.translation import Translation

DELETED_THERE = "deleted in the wiki: `wiki pull --prune` follows, `wiki push --restore` undoes it"
_DOKUWIKIS_OWN = frozenset(
    (
        *("wiki:syntax", "wiki:dokuwiki", "wiki:welcome", "playground:playground"),
        *("wiki:dokuwiki-128.png", "wiki:dokuwiki.svg"),
    )
)


class Changed(Enum):
    NOWHERE = "in step"
    IN_BOOK = "changed in the book"
    IN_WIKI = "changed in the wiki"
    IN_BOTH = "changed in both"


@dataclass(frozen=True, slots=True)
class Standing:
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


@dataclass(frozen=True, slots=True)
class Step:
    verb: str
    """`created`, `updated`, `moved`, `deleted` or `conflict`; or `waiting` for what another command has to do."""
    standing: Standing
    remark: str = ""


@dataclass
class Outcome:
    steps: list[Step] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


@dataclass
class Comparison:
    book: Book
    remote: Remote
    state: State

    @cached_property
    def export(self) -> Export:
        _refuse_unreadable(self.book)
        return export_book(self.book)

    def standings(self, problems: list[Diagnostic], progress: Progress) -> list[Standing]:
        """Files come first, so that a page never arrives before its pictures."""
        namespace = self.book.settings.wiki.namespace
        entries = [
            (is_page, wiki_id, listing.get(wiki_id))
            for is_page, ours, known, listing in (
                (False, self.export.media, self.state.media, self.remote.media(namespace)),
                (True, self.export.pages, self.state.pages, self.remote.pages(namespace)),
            )
            for wiki_id in sorted({*ours, *known, *(listing.keys() - _DOKUWIKIS_OWN)})
        ]
        found = []
        for done, (is_page, wiki_id, listed) in enumerate(entries):
            progress(done, len(entries))
            try:
                name = self._name(wiki_id, is_page)
                found.append(self._page(wiki_id, name, listed) if is_page else self._file(wiki_id, name, listed))
            except WikiDown:
                raise
            except BookError as problem:
                problems += problem.diagnostics
        return found

    def is_proposals_page(self, standing: Standing) -> bool:
        is_generated = standing.ours is not None and standing.name not in self.book.pages
        return standing.is_page and is_generated and standing.id == proposals_page_id(self.book)

    def unsettled(self, standing: Standing) -> list[Diagnostic]:
        """The conflicts of an earlier pull, which keep this page or file out of the sync."""
        if standing.is_page and (page := self.book.pages.get(standing.name)):
            return conflicts_on(page)
        found = []
        if self.is_proposals_page(standing):
            found = [one for page in self.book.proposal_pages.values() for one in conflicts_on(page)]
        if (copy := copy_name(standing)) in self.book.media:
            found.append(unsettled_copy(self.book, copy))
        return found

    def record(self, standing: Standing, version: str | None) -> None:
        versions = self.state.pages if standing.is_page else self.state.media
        if version is None:
            versions.pop(standing.id, None)
        else:
            versions[standing.id] = version

    def content(self, media_id: str, place: Location) -> bytes:
        if not isinstance(file := self.export.media[media_id], Path):
            return file
        try:
            _refuse_oversize(media_id, file.stat().st_size, MAX_MEDIA_BYTES, place)
            if not file.is_file():
                raise OSError(0, "it is no ordinary file")
            return file.read_bytes()
        except OSError as problem:
            raise unreadable(place, place.path, problem) from None

    def _name(self, wiki_id: str, is_page: bool) -> str:
        is_clean = clean_id(wiki_id, self.book.settings.wiki.naming) == wiki_id
        name = (page_name if is_page else media_name)(self.book, wiki_id) if is_clean else None
        if name and self._may_hold(name, wiki_id, is_page):
            return name
        message = f"The wiki's `{wiki_id[:200]}` is left out: no file of this book can have that id."
        hint = "Rename it in the wiki. If the wiki keeps umlauts in its ids, set `wiki: deaccent: 0`."
        raise BookError(warning("wiki-unusual-id", self.remote.connection.address.location, message, hint))

    def _may_hold(self, name: str, wiki_id: str, is_page: bool) -> bool:
        """A file that the book does not count as its own would pass for deleted, and be pruned in the wiki."""
        book, path = self.book, f"{self.book.settings.rules}/{name}"
        if is_page:
            return not path.startswith(book.settings.proposals + "/")
        is_ignored = wiki_id in self.state.media and name not in book.media and book.folder.path(path).is_file()
        return not (is_ignored or is_conflict_copy(name) or name.endswith(PAGE_ENDINGS))

    def _page(self, wiki_id: str, name: str, listed: Listed | None) -> Standing:
        text, settings = transmittable(self.export.pages.get(wiki_id, "")), self.book.settings
        if text and name not in self.book.pages:
            self.state.leftovers = still_missing(self.state.leftovers, text)
            text = with_leftovers(text, self.state.leftovers, settings.language)
        place = Location(settings.proposals if text and name not in self.book.pages else f"{settings.rules}/{name}")
        base, ours, theirs = self.state.pages.get(wiki_id), text if text.strip() else None, None
        _refuse_oversize(wiki_id, max(len(text.encode()), listed.size if listed else 0), MAX_PAGE_BYTES, place)
        if listed:
            same = (one for one in (base, ours) if one and listed == (page_digest(one), len(one.encode())))
            theirs = next(same, None) or self.remote.read_page(wiki_id, place, listed.digest)
        elif base:  # the list also leaves out what one may not read, and that must not pass for deleted
            theirs = self.remote.read_page(wiki_id, place)
        changed = _changed(base, ours, theirs, Translation(self.book, name).alike)
        return Standing(wiki_id, name, place, True, base, ours, theirs, changed)

    def _file(self, wiki_id: str, name: str, listed: Listed | None) -> Standing:
        place = Location(f"{self.book.settings.rules}/{name}")
        _refuse_oversize(wiki_id, listed.size if listed else 0, MAX_MEDIA_BYTES, place)
        ours = media_digest(self.content(wiki_id, place)) if wiki_id in self.export.media else None
        base, theirs = self.state.media.get(wiki_id), listed.digest if listed else None
        if base and not listed and (content := self.remote.read_media(wiki_id, place)) is not None:
            theirs = media_digest(content)
        return Standing(wiki_id, name, place, False, base, ours, theirs, _changed(base, ours, theirs, eq))


def copy_name(standing: Standing) -> str:
    """Where the wiki's side of a conflict goes if there is no Markdown page to hold it."""
    return conflict_copy(standing.name.removesuffix(".md") + ".txt" if standing.is_page else standing.name)


def verb_for(before: str | None, after: str | None) -> str:
    return "created" if before is None else "deleted" if after is None else "updated"


def _changed(
    base: str | None, ours: str | None, theirs: str | None, alike: Callable[[str | None, str | None], bool]
) -> Changed:
    if alike(ours, theirs):
        return Changed.NOWHERE
    return Changed.IN_BOOK if alike(base, theirs) else Changed.IN_WIKI if alike(base, ours) else Changed.IN_BOTH


def _refuse_oversize(wiki_id: str, size: int, limit: int, place: Location) -> None:
    if size > limit:
        message = f"`{wiki_id}` is larger than {limit // 1_000_000} MB, so it is not synced."
        raise BookError(warning("limit-wiki-size", place, message, "Make it smaller, or copy it by hand."))


def _refuse_unreadable(book: Book) -> None:
    """A page that cannot be read would pass for an emptied one, and of two with one id either could be meant."""
    found = errors_in(book.problems)
    found += (one for page in book.pages.values() for one in page.outline.problems if one.code.startswith("limit-"))
    for pages in book.derived(pages_by_id).values():
        if len(paths := [page.path for page in pages if not is_template(page.name)]) > 1:
            message = f"`{paths[0]}` and `{paths[1]}` are the same page in the wiki."
            found.append(error("page-duplicate-id", Location(paths[1]), message, "Rename or merge them."))
    if found:
        raise BookError(*found)
