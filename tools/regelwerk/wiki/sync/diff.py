"""What differs between the book and the wiki, as lines of wiki markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import unified_diff

from regelwerk.book.book import Book
from regelwerk.messages import N_, _, joined
from regelwerk.presentation.plain_pages import is_generated
from regelwerk.wiki.review.marks import without_marks
from regelwerk.wiki.sync.comparison import Changed, Entry
from regelwerk.wiki.sync.push import is_for_readers, outgoing

_IN_BOOK = N_("created in the book"), N_("deleted in the book"), N_("updated in the book")
_IN_WIKI = N_("created in the wiki"), N_("deleted in the wiki"), N_("updated in the wiki")


def differing(book: Book, entries: Iterable[Entry]) -> list[Entry]:
    """Without the files that stay at home, and the pictures that no scene needs any more."""
    return [
        one
        for one in entries
        if one.changed is not Changed.NOWHERE
        and (one.is_page or one.base or one.theirs or is_for_readers(book, one.name))
        and (one.ours or not is_generated(one.name))
    ]


def diff_lines(book: Book, entry: Entry) -> Iterator[str]:
    """A title, then for a page each side's changes since the last sync."""
    sides = []
    if entry.changed is not Changed.IN_WIKI:
        sides.append((_("book"), _IN_BOOK, outgoing(book, entry) if entry.is_page else entry.ours))
    if entry.changed is not Changed.IN_BOOK:
        sides.append((_("wiki"), _IN_WIKI, entry.theirs))
    if entry.base is None and len(sides) == 2:
        yield f"{entry.id} ({entry.place}): " + _("different in the book and the wiki, and never synced")
        if entry.is_page:
            ours = outgoing(book, replace(entry, base=entry.theirs))
            yield from _unified(entry.theirs, ours and without_marks(ours), _("wiki"), _("book"))
        return
    what = (_(words[0 if entry.base is None else 1 if text is None else 2]) for _side, words, text in sides)
    yield f"{entry.id} ({entry.place}): " + joined(", ", what)
    for side, _words, text in sides if entry.is_page else ():
        if entry.changed is Changed.IN_BOOK and (entry.in_wiki, entry.to_send) != (entry.theirs, entry.ours):
            yield from _unified(entry.in_wiki, text, _("last sync"), side)  # the state has no marks of proposals
        else:
            yield from _unified(entry.base, text and without_marks(text), _("last sync"), side)


def _unified(old: str | None, new: str | None, old_name: str, new_name: str) -> Iterator[str]:
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return unified_diff(before, after, old_name, new_name, lineterm="", n=2)
