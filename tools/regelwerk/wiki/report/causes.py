"""Which edits in the wiki led to a fault. The sync state keeps this for as long as the fault lasts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.checks.memory import digest
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.report.faults import Fault, pages_by_path


class WikiEdit(NamedTuple):
    page: str
    author: str
    summary: str
    date: str
    """In ISO form. It is stored, so that computers in other time zones write the same report."""
    revision: int
    previous: int


class Key(NamedTuple):
    path: str
    about: str
    values: str = ""


class Cause(NamedTuple):
    edits: tuple[WikiEdit, ...]
    """Empty if the wiki did not tell."""
    reason: str = ""
    """Why a pull marked a conflict: a message."""


Causes = dict[Key, Cause]


def key_of(one: Fault | Leftover) -> Key:
    if isinstance(one, Fault):
        return Key(one.page.path, one.about, one.values)
    return Key("", f"leftover {digest(one.text)}")


def lasting(causes: Causes, book: Book, present: Iterable[Fault | Leftover]) -> Causes:
    """Those of what is still there. They follow a page that has moved."""
    pages = pages_by_path(book)
    homeless = {key[1:]: cause for key, cause in causes.items() if key.path not in pages}
    found = ((key, causes.get(key, homeless.get(key[1:]))) for key in map(key_of, present))
    return {key: cause for key, cause in found if cause is not None}
