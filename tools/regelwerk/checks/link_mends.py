"""The broken links that can mean only one file."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.links import Forbidden, Missing, relative_target, resolve
from regelwerk.book.page import Page
from regelwerk.document.source import Location

_SAYS_NOTHING = ("", "index", "readme", "start")


def link_mends(book: Book, page: Page) -> Iterator[tuple[Location, Edit]]:
    """For a link that climbs too far or not far enough, lacks its folder, or has the wrong case."""
    for source, reference in references_of(book, page):
        if not isinstance(destination := resolve(book, page, reference.target), Missing | Forbidden):
            continue
        written, rest = re.findall(r"([^#?]*)(.*)", reference.target)[0]
        tail = re.sub(r"^(?:\.{0,2}/)+", "", unquote(written)).removesuffix("/").casefold()
        same = (
            book.derived(_by_file_name).get(_stem(tail), ()) if _stem(tail) not in _SAYS_NOTHING or "/" in tail else ()
        )
        fitting = [path for path in same if any(f"/{one}".endswith(f"/{tail}") for one in _spellings(path))]
        is_typed_so = source.text[slice(*reference.span)] == reference.target and (
            origin := source.origin(reference.span)
        )
        if len(fitting) == 1 and is_typed_so and origin and destination != Forbidden(runs_code=True):
            yield source.locate(reference.span), Edit(*origin, relative_target(page.path, fitting[0]) + rest)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _spellings(path: str) -> tuple[str, ...]:
    stem, ending = posixpath.splitext(path := path.casefold())
    return (path, stem, f"{stem}.html") if ending == ".md" else (path,)


def _by_file_name(book: Book) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in (*(page.path for page in book.pages.values()), *map(book.settings.path_of, book.media)):
        found[_stem(path).casefold()].append(path)
    return found
