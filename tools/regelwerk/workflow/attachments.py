"""The files that a patch's text shows, links to or reads rows from, and that lie beside its proposal."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.links import Missing, ToMedia, resolve
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.document.walk import find
from regelwerk.messages import _
from regelwerk.proposals.steps import Overlay
from regelwerk.workflow.draft import Draft


def copy_attachments(draft: Draft, overlay: Overlay) -> None:
    """To where the page's text will look for them. The proposal keeps its own, which its prose may show too."""
    book = overlay.book
    for name in dict.fromkeys(step.after.name for step in overlay.steps):
        for wanted_at, path, place in _files(book, book.pages[name]):
            if path == wanted_at:
                continue
            if draft.copies.setdefault(wanted_at, path) != path or book.folder.path(wanted_at).exists():
                message = _("This file would be copied to `{path}`, but another one has that name.", path=wanted_at)
                raise refusal("patch-invalid", place, message, _("Rename one of them."))
    draft.said += (_("Copied {path} to {copy}.", path=path, copy=copy) for copy, path in draft.copies.items())


def files_named(book: Book, page: Page) -> Iterator[tuple[str, Location]]:
    """The path of each file that the page needs, whether or not it is there, and where the page names it."""
    return ((wanted_at, place) for wanted_at, _path, place in _files(book, page))


def _files(book: Book, page: Page) -> Iterator[tuple[str, str, Location]]:
    """Where the page looks for each, where it lies, and where it is named."""
    for source, reference in references_of(book, page):
        match resolve(book, page, reference.target):
            case ToMedia(name, wanted_at=wanted_at):
                path = book.settings.path_of(name)
                yield wanted_at or path, path, source.locate(reference.span)
            case Missing(path):
                yield path, path, source.locate(reference.span)
    for node in find(page.document, tree.Executable) if page.outline.executable else ():
        with suppress(BookError):  # a broken block is the check's to report
            for file in kind_of(node.kind).files(node.body(page.source)):
                written = file.text().replace("\\", "/")
                path = book.settings.path_of(posixpath.join(posixpath.dirname(page.name), written).lstrip("/"))
                yield path, book.data_path(path, file.location), file.location
