"""A change to a book's files, worked out in memory so that its result can be checked before anything is written."""

from __future__ import annotations

import difflib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from regelwerk.book import encoding
from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit, commit, saved_meanwhile
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.document.diagnostics import BookError, Diagnostic, error, errors_in
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of


class Draft:
    def __init__(self, book: Book) -> None:
        self.original = book
        self.said: list[str] = []
        """What to tell the user, one line each."""
        self.warnings: list[Diagnostic] = []
        self.moved: dict[str, str] = {}
        self.copies: dict[str, str] = {}
        """New files that are no text, each with the path of its original."""
        self._read: dict[str, bytes | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._book: Book | None = book
        self._pages = {page.path: page for page in (*book.pages.values(), *book.proposal_pages.values())}

    @property
    def changes(self) -> dict[str, bytes | None]:
        return {path: content for path, content in self._contents.items() if content != self._read[path]}

    @property
    def book(self) -> Book:
        """The book as it would be."""
        if self._book is None:
            settings = self.original.settings
            pages, proposals = (self._pages_in(folder) for folder in (settings.rules, settings.proposals))
            pages = {name: page for name, page in pages.items() if not page.path.startswith(settings.proposals + "/")}
            unwritten = {**self.original.unwritten, **self.changes}
            self._book = replace(self.original, pages=pages, proposal_pages=proposals, unwritten=unwritten)
        return self._book

    def content(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = self._contents[path] = content = self._on_disk(path)
            if path in self._pages and (content is None or self.text(path) != self._pages[path].source.text):
                raise saved_meanwhile(path)
        return self._contents[path]

    def text(self, path: str) -> str:
        return encoding.decode(path, self.content(path) or b"").text

    def put(self, path: str, content: bytes | None) -> None:
        """None deletes the file."""
        self.content(path)
        self._contents[path], self._book = content, None
        self._pages.pop(path, None)

    def replace(self, path: str, spans: Iterable[tuple[Span, str]], *, verbatim: bool = False) -> None:
        self.put(path, encoding.edit(path, self.content(path) or b"", spans, verbatim=verbatim))

    def edit(self, edits: Iterable[Edit]) -> None:
        """Their spans are those of the files as they are now."""
        by_path = defaultdict(list)
        for one in edits:
            by_path[one.file.path].append((one.span, one.text))
        for path, spans in by_path.items():
            self.replace(path, spans)

    def take(self, sequel: Draft) -> None:
        """The changes of a draft that started from this one's book."""
        for path, content in sequel.changes.items():
            self.put(path, content)
        self.copies |= sequel.copies

    def diff(self) -> Iterator[str]:
        for path in sorted(self.changes.keys() - self.moved.values()):
            there = self.moved.get(path, path)
            old, new = (
                None if content is None else encoding.decode(path, content).text
                for content in (self._read[path], self._contents[there])
            )
            yield from unified_diff(path, old, new, there)

    def write(self) -> None:
        """All of it or nothing. Call it under the lock that the book was read under."""
        if not self.changes:
            return
        self.refuse_damage()
        commit(self.original.folder, self.files())

    def refuse_damage(self) -> None:
        if damage := added_errors(catalog_of(self.original).problems, catalog_of(self.book).problems, self.moved):
            message = _("The change would leave a proposal unreadable. Nothing was changed.")
            raise BookError(
                *damage,
                error("proposal-not-editable", Location(damage[0].location.path), message, _("Make it by hand.")),
            )

    def files(self) -> dict[str, bytes | None]:
        """All that is to be written."""
        for path in self.changes:
            if self._on_disk(path) != self._read[path]:  # an editor knows nothing of the lock
                raise saved_meanwhile(path)
        folder = self.original.folder
        return {copy: folder.path(path).read_bytes() for copy, path in self.copies.items()} | self.changes

    def _on_disk(self, path: str) -> bytes | None:
        if path in self.original.unwritten:
            return self.original.unwritten[path]
        folder = self.original.folder
        if self.original.settings.name_of(path) in self.original.media and folder.path(path).is_file():
            return folder.path(path).read_bytes()  # an image may be larger than any text
        return folder.read_bytes(path) if os.path.lexists(folder.path(path)) else None

    def _pages_in(self, folder: str) -> dict[str, Page]:
        prefix, proposals = "" if folder == "." else folder + "/", self.original.settings.proposals + "/"
        for path, content in self._contents.items():
            is_page = path.startswith(prefix) and path.lower().endswith(PAGE_ENDINGS)
            if content is not None and path not in self._pages and is_page:
                name = path.removeprefix(proposals if path.startswith(proposals) else prefix)
                source = Source(path, self.text(path), dialect=self.original.settings.dialect)
                self._pages[path] = Page(name, source, self.original.settings.wiki.naming)
        inside = sorted((path for path in self._pages if path.startswith(prefix)), key=lambda one: one.split("/"))
        return {self._pages[path].name: self._pages[path] for path in inside}


def added_errors(
    before: Iterable[Diagnostic], after: Iterable[Diagnostic], moved: Mapping[str, str]
) -> list[Diagnostic]:
    """The errors that a file has more of than it had. Lines shift when text changes, so their numbers do not count."""
    old = [(moved.get(one.location.path, one.location.path), one) for one in errors_in(set(before))]
    new = sorted(errors_in(set(after)))
    grown = Counter((one.location.path, one.code) for one in new) - Counter((path, one.code) for path, one in old)
    suspects = [one for one in new if (one.location.path, one.code) in grown]
    known = {(path, one.code, one.location.line_text) for path, one in old}
    return [one for one in suspects if (one.location.path, one.code, one.location.line_text) not in known] or suspects


def unified_diff(path: str, old: str | None, new: str | None, new_path: str = "") -> Iterator[str]:
    """Lines without their ends. None stands for a file that is not there."""
    names = "/dev/null" if old is None else f"a/{path}", "/dev/null" if new is None else f"b/{new_path or path}"
    for line in difflib.unified_diff(_lines(old or ""), _lines(new or ""), *names):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _lines(text: str) -> list[str]:
    *lines, last = text.split("\n")
    return [*(f"{line}\n" for line in lines), *filter(None, [last])]
