"""How a conflict with the wiki stands in the book until someone settles it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.source import Location, Span, holds
from regelwerk.document.walk import find
from regelwerk.messages import _

BOOK_MARK, _WIKI_MARK = "<<<<<<< book", ">>>>>>> wiki"
_COPY = ".wiki-conflict"
_MARK = re.compile(r"^(?:<{7} \S.*|>{7} wiki\b.*)", re.MULTILINE)


def marked(ours: str, theirs: str) -> str:
    """Both texts between git's marks, which editors know. Blank lines keep the marks out of the blocks."""
    return "\n\n".join(filter(None, (BOOK_MARK, ours, "=======", theirs, _WIKI_MARK)))


def settled_for_the_book(text: str) -> str:
    """With only the book's side of each conflict that `marked` wrote."""
    conflict = rf"(?ms)^{BOOK_MARK}\n\n(.*?)(?:\n\n)?^=======\n.*?^{_WIKI_MARK}$(\n*)"
    return re.sub(conflict, lambda found: found[1] and found[1] + found[2], text)


def conflict_copy(name: str) -> str:
    """Where the wiki's version of a file goes that has no room for marks: `karte.wiki-conflict.png`."""
    stem, ending = posixpath.splitext(name)
    return stem + _COPY + ending


def is_conflict_copy(name: str) -> bool:
    return posixpath.splitext(name)[0].endswith(_COPY)


def conflicts(book: Book) -> Iterator[Diagnostic]:
    """Every conflict that a pull, or git, left unsettled."""
    for page in (*book.pages.values(), *book.proposal_pages.values()):
        yield from conflicts_on(page)
    yield from (unsettled_copy(book, name) for name in sorted(filter(is_conflict_copy, book.media)))


def unsettled_copy(book: Book, name: str) -> Diagnostic:
    message = _("This file holds the wiki's side of a conflict that is not settled yet.")
    hint = _("Take from it what the book should have, then delete it.")
    return error("wiki-conflict", Location(book.settings.path_of(name)), message, hint)


def conflicts_on(page: Page) -> list[Diagnostic]:
    text = page.source.text
    if not holds(text, "<<<<<<< ") and not holds(text, ">>>>>>> "):
        return []
    code = [block.span for block in find(page.document, tree.CodeBlock)]
    found, is_open = [], False
    for mark in _MARK.finditer(text):
        is_ours = mark[0] in (BOOK_MARK, _WIKI_MARK)
        is_example = not is_ours and any(start < mark.start() < end for start, end in code)
        closes_reported = is_open and mark[0].startswith(">")
        if not is_example and not closes_reported:
            message = _("A conflict is not settled yet: two versions of this text stand here.")
            hint = _("Keep what should hold, and delete the lines `<<<<<<<`, `=======` and `>>>>>>>`.")
            found.append(error("wiki-conflict", page.source.locate(Span(*mark.span())), message, hint))
        is_open = mark[0].startswith("<")
    return found
