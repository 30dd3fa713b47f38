"""Where the report stands in the wiki. It never takes the place of a page of the group's, and is never pulled."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from regelwerk.book.book import Book
from regelwerk.book.wiki_links import REPORT_NAMES
from regelwerk.messages import _, translated
from regelwerk.wiki.addresses import page_name, prefixed, proposals_page_id
from regelwerk.wiki.report.identity import is_report
from regelwerk.wiki.sync.comparison import Changed, Entry
from regelwerk.wiki.sync.outcome import Step, action_for
from regelwerk.wiki.sync.state import State
from regelwerk.wiki.transport.remote import Remote, page_digest
from regelwerk.wiki.xml_text import transmittable


def without_report(book: Book, state: State, entries: Iterable[Entry]) -> Iterator[Entry]:
    """If the book has got a page of that name, the report gives way to it."""
    for one in entries:
        is_new_there = one.is_page and one.theirs and one.base is None
        if not (is_new_there and (one.id == state.report or is_report(book, one.id, one.theirs or ""))):
            yield one
        elif one.ours:
            yield one if one.changed is Changed.NOWHERE else replace(one, base=one.theirs, changed=Changed.IN_BOOK)


def publish(book: Book, remote: Remote, state: State, text: str, dry_run: bool) -> Step | None:
    """Nothing is saved while the wiki has the same text."""
    place, text = remote.connection.address.location, transmittable(text)
    for wiki_id in _ids(book, state):
        there = remote.read_page(wiki_id, place)
        if there is None or wiki_id == state.report or is_report(book, wiki_id, there):
            break
    is_same = there is not None and page_digest(there) == page_digest(text)
    if not (is_same or dry_run):
        remote.save_page(wiki_id, text, there, str(translated(_("Check report"), book.settings.language)), place)
    state.report = wiki_id
    return None if is_same else Step(action_for(there, text), wiki_id)


def _ids(book: Book, state: State) -> Iterator[str]:
    name = prefixed(book, REPORT_NAMES[book.settings.language])
    for number in count():
        wiki_id = state.report if not number else name if number == 1 else f"{name}_{number}"
        is_taken = wiki_id in (*state.pages, proposals_page_id(book)) or page_name(book, wiki_id) in book.pages
        if wiki_id and not is_taken:
            yield wiki_id
