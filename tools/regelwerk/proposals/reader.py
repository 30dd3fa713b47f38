"""A proposal file to its model."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.data import Data, parse_date
from regelwerk.document.diagnostics import Diagnostic, collecting, error, refusal
from regelwerk.document.fences import fence_of
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Location
from regelwerk.document.walk import find, plain_text
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _
from regelwerk.proposals.model import NOTES_HEADINGS, Note, Patch, Proposal, Status, Unplaced
from regelwerk.proposals.patch_reader import parse_id, read_patch, read_unplaced
from regelwerk.proposals.record import Record, is_record, read_record

_NOTES_HEADINGS = {title.lower() for title in NOTES_HEADINGS.values()}
_ENGLISH = {status.english: status for status in Status}
_NOTE = re.compile(r"(?P<date>[\d.-]{8,10})?[, ]*(?:N[ro]\. ?(?P<item>\d{1,9}))?: *(?P<text>.*)", re.DOTALL)
_SHARED_KEYS = ("status", "owner", "requires")


@dataclass(frozen=True, slots=True)
class Reading:
    proposal: Proposal | None
    problems: tuple[Diagnostic, ...]


def id_in_name(name: str) -> str | None:
    """`07-finte.md` gives `7`."""
    number = re.match(r"[0-9]{1,9}(?![0-9])", name.rpartition("/")[2])
    return str(int(number[0])) if number else None


def next_number(book: Book) -> str:
    return str(1 + max((int(id_in_name(name) or 0) for name in book.proposal_pages), default=0))


def parse_status(text: str) -> Status | None:
    word = clean_id(text)
    return next((status for status in Status if clean_id(status) == word), _ENGLISH.get(word))


def status_as_typed(status: Status, like: str) -> str:
    """In English where the status was typed in English before."""
    return status.english if clean_id(like) in _ENGLISH else status.value


def read_proposal(page: Page) -> Reading:
    problems: list[Diagnostic] = []
    proposal = None
    with collecting(problems):
        proposal = _proposal(page, problems)
    return Reading(proposal, tuple(problems))


def _proposal(page: Page, problems: list[Diagnostic]) -> Proposal:
    if (number := id_in_name(page.name)) is None:
        message = _("A proposal's file name must start with its number.")
        raise refusal("proposal-file-name", Location(page.path), message, _("Rename it, for example to `13-finte.md`."))
    if page.document.front_matter is None:
        message, hint = (
            _("This proposal has no header."),
            _("Start the file with the lines `---`, `title: …`, `status: offen`, `---`."),
        )
        raise refusal("proposal-no-header", page.source.locate(0), message, hint)
    header = read_yaml(page.source.excerpt(*page.document.front_matter))
    fields = header.fields(("title",), (*_SHARED_KEYS, "items", "date", "audience"))
    if "date" in fields:
        fields["date"].date()
    text, heading, below = _split_at_notes(tuple(block for block in page.document.children if not is_record(block)))
    patches: list[Patch | Unplaced] = []
    for node in find(page.document, tree.Executable):
        if fence_of(node.kind).is_patch:
            with collecting(problems):
                patches.append(read_unplaced(number, node, page.source) or read_patch(number, node, page.source))
    notes = tuple(_notes(number, below))
    records = _records(number, page, problems)
    whole = _decidable(number, page, header, fields, patches, notes)
    items = tuple(_items(whole, patches, notes)) if "items" in fields else ()
    items = tuple(replace(item, record=records.get(item.id)) for item in items)
    for patch in patches:
        if patch.proposal not in (number, *(item.id for item in items)):
            message = _("There is no item {item} in this proposal.", item=patch.proposal.partition(".")[2])
            at = patch.location_of("item") if isinstance(patch, Patch) else patch.location
            problems.append(error("proposal-unknown", at, message, _("List it under `items:` in the header.")))
    return replace(whole, notes=notes, items=items, text=text, notes_heading=heading, record=records.get(number))


def _records(number: str, page: Page, problems: list[Diagnostic]) -> dict[str, Record]:
    records = {}
    for block in filter(is_record, page.document.children):
        with collecting(problems):
            record = read_record(block, page.source)
            records[f"{number}.{record.item}" if record.item else number] = record
    return records


def _items(whole: Proposal, patches: list[Patch | Unplaced], notes: tuple[Note, ...]) -> Iterator[Proposal]:
    seen: dict[int, Data] = {}
    for position, entry in enumerate(whole.fields["items"].items(), 1):
        if inline := next((key for key in ("page", "do", "old") if key in entry.entries()), None):
            hint = _(
                "Write the correction as a `patch` block below the header, with the line `item: {position}`.",
                position=position,
            )
            raise entry.keys[inline].refusal("yaml-unknown-key", _("An item has no `{key}`.", key=inline), hint)
        fields = entry.fields(("title",), ("id", *_SHARED_KEYS))
        number = fields["id"].integer(1) if "id" in fields else position
        if (first := seen.setdefault(number, entry)) is not entry:
            message = _("The item in line {line} has the number {number} too.", line=first.location.line, number=number)
            raise entry.refusal("proposal-duplicate-id", message, _("Give each item an `id` of its own."))
        item = _decidable(f"{whole.id}.{number}", whole.page, entry, fields, patches, notes)
        status = item.status if "status" in fields or whole.status.is_pending else whole.status
        yield replace(item, status=status, requires=tuple(dict.fromkeys(whole.requires + item.requires)))


def _decidable(
    number: str,
    page: Page,
    header: Data,
    fields: Mapping[str, Data],
    patches: list[Patch | Unplaced],
    notes: tuple[Note, ...],
) -> Proposal:
    required = fields["requires"].one_or_more(decimals=False) if "requires" in fields else ()
    return Proposal(
        id=number,
        title=" ".join(fields["title"].text().split()),
        status=_status(fields["status"]) if "status" in fields else Status.OPEN,
        owner=" ".join(", ".join(one.text() for one in fields["owner"].one_or_more()).split())
        if "owner" in fields
        else "",
        requires=tuple(
            _required_id(entry, word) for entry in required for word in re.findall(r"[^,\s]+", entry.text())
        ),
        patches=tuple(one for one in patches if one.proposal == number and isinstance(one, Patch)),
        unplaced=tuple(one for one in patches if one.proposal == number and isinstance(one, Unplaced)),
        notes=tuple(note for note in notes if note.item == number),
        page=page,
        header=header,
        fields=fields,
    )


def _status(entry: Data) -> Status:
    if (status := parse_status(entry.text())) is None:
        hint = _("Use {statuses}.", statuses=", ".join(f"`{status}`" for status in Status))
        raise entry.refusal("proposal-unknown-status", _("`{value}` is no status.", value=entry.value), hint)
    return status


def _required_id(entry: Data, word: str) -> str:
    if (number := parse_id(word)) is None:
        raise entry.refusal(
            "proposal-unknown", _("`{word}` is no proposal's number.", word=word), _("Write `requires: [1, 12.3]`.")
        )
    return number


def _split_at_notes(
    blocks: tuple[tree.Block, ...],
) -> tuple[tuple[tree.Block, ...], tree.Heading | None, tuple[tree.Block, ...]]:
    for index, block in reversed([*enumerate(blocks)]):
        if isinstance(block, tree.Heading) and clean_id(plain_text(block.children)) in _NOTES_HEADINGS:
            end = next((at for at in range(index + 1, len(blocks)) if _ends_notes(blocks[at], block)), len(blocks))
            return blocks[:index] + blocks[end:], block, blocks[index + 1 : end]
    return blocks, None, ()


def _ends_notes(block: tree.Block, heading: tree.Heading) -> bool:
    return isinstance(block, tree.Executable) or (isinstance(block, tree.Heading) and block.level <= heading.level)


def _notes(number: str, blocks: tuple[tree.Block, ...]) -> Iterator[Note]:
    """A note is a list item or a paragraph: `24.12.2026: Text`, or `24.12.2026, Nr. 2: Text` about an item."""
    for block in blocks:
        for content in [item.children for item in block.children] if isinstance(block, tree.List) else [(block,)]:
            if not (text := plain_text(content)):
                continue
            head = _NOTE.fullmatch(text)
            date = parse_date(head["date"] or "") if head else None
            if head and (date or head["item"]):
                yield Note(date, f"{number}.{int(head['item'])}" if head["item"] else "", head["text"], content)
            else:
                yield Note(None, "", text, content)
