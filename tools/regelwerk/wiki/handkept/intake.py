"""Hand-kept proposals taken into a book: a whole page of them, or one section."""

from __future__ import annotations

import datetime
from collections.abc import Iterator, Sequence

from regelwerk.book.book import Book
from regelwerk.checks.proposals.process import check_unplaced, check_written
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import plain_text
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.file_writer import proposal_path
from regelwerk.proposals.header_edits import set_record
from regelwerk.proposals.model import Status
from regelwerk.proposals.parts import body_words, page_words, resembles
from regelwerk.proposals.reader import next_number
from regelwerk.proposals.record import Record
from regelwerk.wiki.handkept.conversion import WikiPage
from regelwerk.wiki.handkept.entries import Entry
from regelwerk.wiki.handkept.files import Handkept
from regelwerk.wiki.handkept.labels import numbered
from regelwerk.wiki.handkept.ties import tie_together
from regelwerk.workflow.directions.readings import readings_of
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.placement import place_sure_ones


def proposal_from_section(draft: Draft, page_name: str, section: Source, owner: str = "") -> str:
    """Adds the proposal under the next free number, and gives its path. The warnings go to the draft.

    `section` is wiki text that starts with its heading, and `page_name` what its page would be called in the rules
    folder. `owner` counts unless the section names one.
    """
    page = WikiPage(draft.book, page_name, section)
    blocks = page.blocks
    has_heading = any(isinstance(block, tree.Heading) for block in blocks[:1])
    title = numbered(plain_text(blocks[:1]))[1] if has_heading else " ".join(plain_text(blocks[:1]).split()[:8])
    entry = Entry(next_number(draft.book), title, 0, blocks=blocks[has_heading:])
    return take_in(draft, [(page, entry)], owner)[entry.number]


def take_in(draft: Draft, entries: Sequence[tuple[WikiPage, Entry]], owner: str = "") -> dict[str, str]:
    """Each has a free number, and each item its proposal. Gives the files' paths by these numbers."""
    ids = {*catalog_of(draft.book).by_id, *(entry.number for _page, entry in entries)}
    kept = {entry.number: Handkept(page, entry, ids) for page, entry in entries}
    paths = {}
    for number, whole in ((number, one) for number, one in kept.items() if "." not in number):
        items = [one for key, one in kept.items() if key.startswith(f"{number}.")]
        paths[number] = proposal_path(draft.original.settings, number, whole.entry.title)
        draft.put(paths[number], whole.text(items, owner).encode())
    tasks = [number for number in kept if _has_tasks(draft.book, number)]
    place_sure_ones(draft, kept)
    tie_together(draft, kept)
    _record_pasted(draft, list(kept))
    draft.warnings += dict.fromkeys(one for page, _entry in entries for one in page.warnings)
    draft.warnings += (found for number in kept for found in _warnings(draft.book, number, number in tasks))
    return paths


def _has_tasks(book: Book, number: str) -> bool:
    own = catalog_of(book).get(number)
    return own.status.is_pending and any(readings_of(book, text).has_tasks for text in own.unplaced)


def _record_pasted(draft: Draft, ids: Sequence[str]) -> None:
    """What was adopted has often taken its own place away. If its text is in the rules, all is well."""
    book, edits = draft.book, []
    for own in map(catalog_of(book).get, ids):
        bodies = [one.body for one in own.patches] + [one.body for one in own.unplaced]
        if (
            own.status is Status.ADOPTED
            and (own.unplaced or any(check_written(book, own)))
            and all(_is_in(book, one) for one in bodies)
        ):
            item = int(own.id.partition(".")[2]) if own.is_item else None
            edits += set_record(own, Record(datetime.date.today(), (), item=item))
    draft.edit(edits)


def _is_in(book: Book, body: Source) -> bool:
    wanted = body_words(body)
    pages = (page.derived(page_words) for page in book.pages.values())
    return bool(wanted) and any(all(_is_among(words, there) for words in wanted) for there in pages)


def _is_among(words: tuple[str, ...], there: Sequence[tuple[str, ...]]) -> bool:
    """With all its numbers, since the old rule often differs in nothing else."""
    numbers = [word for word in words if word.isdigit()]
    return words in there or any(
        numbers == [*filter(str.isdigit, one)] and len(words) > 12 and resembles(words, one) for one in there
    )


def _warnings(book: Book, number: str, has_tasks: bool) -> Iterator[Diagnostic]:
    own = catalog_of(book).get(number)
    yield from check_unplaced(book, own)
    yield from (found.as_warning() for found in check_written(book, own))
    if has_tasks:
        message = _("The place of proposal {id} also asks for a link, a list entry or the like.", id=number)
        hint = _("There is no rule text for that, so it stays in the reasons. Add a patch for it.")
        yield warning("import-proposal-task", Location(own.page.path), message, hint)
