"""The book as it is once a pull's changes are written."""

from __future__ import annotations

from dataclasses import replace

from regelwerk.book import encoding
from regelwerk.book.book import Book
from regelwerk.book.files import cache_files
from regelwerk.book.files.changes import Changes
from regelwerk.book.folder import Folder
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.checks.memory import PASSES_FILE, Passes, memory_of
from regelwerk.document.source import Location


def with_changes(book: Book, changes: Changes) -> Book:
    """No overlay: it stands by itself, since data files may differ too."""
    settings, pages, proposals, media = book.settings, {**book.pages}, {**book.proposal_pages}, set(book.media)
    for path, content in changes.items():
        is_proposal = path.startswith(settings.proposals + "/")
        name = path.removeprefix(settings.proposals + "/") if is_proposal else settings.name_of(path)
        if not (is_proposal or path.startswith(settings.rules + "/")):
            continue
        if not path.lower().endswith(PAGE_ENDINGS):
            (media.discard if content is None else media.add)(settings.name_of(path))
        elif content is None:
            (proposals if is_proposal else pages).pop(name, None)
        else:
            source = encoding.decode(path, content)
            source.dialect = settings.dialect
            (proposals if is_proposal else pages)[name] = Page(name, source, settings.wiki.naming)
    if not all(path.lower().endswith(PAGE_ENDINGS) for path in changes):  # a page remembers the tables that it read
        pages = {
            name: Page(name, one.source, one.naming) if one.outline.executable else one for name, one in pages.items()
        }
    pages, proposals = (dict(sorted(one.items(), key=lambda item: item[0].split("/"))) for one in (pages, proposals))
    folder = _Unwritten(book.folder, changes)
    result = replace(book, folder=folder, pages=pages, proposal_pages=proposals, media=frozenset(media))
    memory = memory_of(result)
    memory.earlier = memory.passes = book.derived(_shared_passes)
    return result


def _shared_passes(book: Book) -> Passes:
    """An example that has passed in one version of the book is not run in another where its names mean the same."""
    memory = memory_of(book)
    if memory.earlier is None:
        memory.earlier = memory.passes = cache_files.load(book, PASSES_FILE) if book.uses_cache else {}
    return memory.passes


class _Unwritten(Folder):
    def __init__(self, folder: Folder, changes: Changes) -> None:
        super().__init__(folder.root)
        self._below, self._changes = folder, changes

    def read_bytes(self, name: str, asked_at: Location | None = None) -> bytes:
        content = self._changes.get(name)
        return self._below.read_bytes(name, asked_at) if content is None else content
