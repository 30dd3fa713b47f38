"""What differs between the book and the wiki, as lines of wiki markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import unified_diff

from regelwerk.book.book import Book
from regelwerk.presentation.plain import is_generated
from regelwerk.wiki.sync.push import is_for_readers, outgoing
from regelwerk.wiki.sync.standing import Changed, Standing, verb_for


def differing(book: Book, standings: Iterable[Standing]) -> list[Standing]:
    """Without the files that stay at home, and the pictures that no scene needs any more."""
    return [
        one
        for one in standings
        if one.changed is not Changed.NOWHERE
        and (one.is_page or one.base or one.theirs or is_for_readers(book, one.name))
        and (one.ours or not is_generated(one.name))
    ]


def diff_lines(book: Book, standing: Standing) -> Iterator[str]:
    """A title, then for a page each side's changes since the last sync."""
    sides = []
    if standing.changed is not Changed.IN_WIKI:
        sides.append(("book", outgoing(book, standing) if standing.is_page else standing.ours))
    if standing.changed is not Changed.IN_BOOK:
        sides.append(("wiki", standing.theirs))
    if standing.base is None and len(sides) == 2:
        yield f"{standing.id} ({standing.place}): different in the book and the wiki, and never synced"
        if standing.is_page:
            ours = outgoing(book, replace(standing, base=standing.theirs))
            yield from _unified(standing.theirs, ours, "wiki", "book")
        return
    what = ", ".join(f"{verb_for(standing.base, text)} in the {side}" for side, text in sides)
    yield f"{standing.id} ({standing.place}): {what}"
    for side, text in sides if standing.is_page else ():
        yield from _unified(standing.base, text, "last sync", side)


def _unified(old: str | None, new: str | None, old_name: str, new_name: str) -> Iterator[str]:
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return unified_diff(before, after, old_name, new_name, lineterm="", n=2)
