"""Carrying status, owner and notes from the wiki's proposals page into the proposals' files."""

from __future__ import annotations

import datetime
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from regelwerk.book.book import Book
from regelwerk.book.conflicts import marked
from regelwerk.book.files.changes import Edit
from regelwerk.document.data import parse_date
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Location, Span
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.messages import LANGUAGES, _, joined, translated, wordings
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import add_notes, note_line, set_fields
from regelwerk.proposals.model import Note, Proposal, Status
from regelwerk.proposals.reader import parse_status
from regelwerk.wiki.merge.leftovers import INTRODUCTION, Leftover
from regelwerk.wiki.merge.page import lost_claims
from regelwerk.wiki.merge.proposals_text import read_proposals_page
from regelwerk.wiki.merge.three_way import edits, part
from regelwerk.wiki.merge.translation import Part, Translation, looks, text_of
from regelwerk.wiki.proposals_page import shown_notes

_LEAD = re.compile(r"(?:(?P<date>\d\d?\.\d\d?\.\d{4}|\d{4}-\d\d-\d\d)(?:, N[ro]\. ?\d+)?|N[ro]\. ?\d+): *")


class ProposalsMerge:
    def __init__(self, book: Book, name: str, texts: Iterable[str | None]) -> None:
        """The texts are the page as last synced, as the book has it, and as the wiki has it."""
        self.book, self.name, self.translation = book, name, Translation(book, name)
        self.base, self.ours, self.theirs = (read_proposals_page(text or "", self.translation) for text in texts)
        self.edits: list[Edit] = []
        self.warnings: list[Diagnostic] = []
        self.conflicts: list[str] = []
        self.leftovers: list[Leftover] = []

    def run(self, earlier: Sequence[Leftover]) -> list[Leftover]:
        """Returns the earlier leftovers that nobody has deleted, and the new ones."""
        parts = self.translation.parts  # the book may have had another language when it was pushed
        shown = {one: {parts(one.markup(language))[0].look for language in LANGUAGES} for one in earlier}
        deleted = set(looks(self.base.rest[""])) - set(looks(self.theirs.rest[""]))
        own = {parts(text)[0].look for text in wordings(_(INTRODUCTION)).values()}.union(*shown.values())
        for side in (self.base, self.ours, self.theirs):
            side.rest[""] = [one for one in side.rest[""] if one.look not in own]
        by_id = catalog_of(self.book).by_id
        for number in self.theirs.fields:
            self._fields(number, by_id.get(number))
        for whole in catalog_of(self.book).proposals:
            self._notes(whole)
        for number in self.theirs.notes.keys() - by_id.keys():
            self._leave_edits(number, self.base.notes[number], [], self.theirs.notes[number])
        for number in dict.fromkeys([*self.base.rest, *self.theirs.rest]):
            self._leave_edits(number, self.base.rest[number], self.ours.rest[number], self.theirs.rest[number])
        return list(dict.fromkeys([*(one for one in earlier if shown[one].isdisjoint(deleted)), *self.leftovers]))

    def report(self, page_id: str) -> str:
        """The text of a file in the book, and so in the book's language."""
        lead = _(
            "These edits of the wiki page `{page_id}` could not be carried into the proposals.\n"
            "Make those that should hold in the files named below, then delete this file.\n"
            "The next push moves the others to the top of the wiki page, and says there that they were not taken over.",
            page_id=page_id,
        )
        return translated(joined("\n\n", [lead + "\n", *self.conflicts]), self.book.settings.language) + "\n"

    def _fields(self, number: str, proposal: Proposal | None) -> None:
        values = {}
        for key, typed in self.theirs.fields[number].items():
            sides = [side.fields.get(number, {}).get(key) for side in (self.base, self.ours, self.theirs)]
            was, mine, other = (parse_status(one) or one if one and key == "status" else one for one in sides)
            if other in (was, mine):
                continue
            is_free = mine == was or (was is None and mine == "")
            if proposal is None or not is_free or (key == "status" and not isinstance(other, Status)):
                self._leave(number, f"{key}: {mine or ''}", f"{key}: {typed}", self.theirs.rows[number])
            else:
                values[key] = yaml_text(str(other))
                self.warnings += _unfinished(proposal, other) if isinstance(other, Status) else ()
        self.edits += set_fields(proposal, values) if proposal and values else ()

    def _notes(self, whole: Proposal) -> None:
        translation = Translation(self.book, self.name, whole.page)
        changed: list[tuple[Note, str]] = []
        added: list[str] = []
        for one in whole.with_items:
            if one.id not in self.theirs.rest:
                continue  # its whole section is gone, which is no edit of its notes
            for old, new in self._note_edits(whole, one):
                line = self._line(one, new, translation) if new else ""
                if old:
                    changed.append((old, line))
                    self.warnings += lost_claims(old.blocks, (), Location(whole.page.path))
                elif line:
                    added.append(line)
        self.edits += _with_notes(whole, changed, added, self.book)

    def _note_edits(self, whole: Proposal, one: Proposal) -> Iterator[tuple[Note | None, Part | None]]:
        """A note that both sides changed is kept in both versions."""
        base, ours, theirs = (side.notes[one.id] for side in (self.base, self.ours, self.theirs))
        notes = shown_notes(whole, one)
        mine = dict(zip(looks(ours), notes, strict=True)) if len(notes) == len(ours) else {}
        changes = edits(looks(base), looks(theirs))
        removed = Counter(looks(base)) - Counter(looks(theirs))
        moved = Counter(note.look for change in changes for note in part(base, change.old)) - removed
        spare = list(ours)  # what the book has beyond the notes that stay in place; two people may write the same
        for note in base:
            if not _take(moved, note.look):
                _take_note(spare, note)
        for change in changes:
            old = [note for note in part(base, change.old) if _take(removed, note.look)]
            new = [note for note in part(theirs, change.new) if not _take_note(spare, note)]
            for gone, note in zip_longest(old, new):
                if gone and not note and gone.look in looks(ours) and gone.look not in mine:
                    self._leave(one.id, gone.text, "")
                yield mine.pop(gone.look, None) if gone else None, note

    def _line(self, one: Proposal, note: Part, translation: Translation) -> str:
        """A note gets today's date unless it has one."""
        lead = _LEAD.match(note.text)
        day = parse_date(lead["date"] or "") if lead else None
        text = note.text[lead.end() :] if lead and (day or not lead["date"]) else note.text
        head = note_line(one, "", day or datetime.date.today(), self.book.settings.language)
        markdown = translation.markdown(head + text)
        footnotes = [one for label, one in translation.new_footnotes.items() if f"[^{label}]" in markdown]
        return textwrap.indent("\n\n".join([markdown, *footnotes]), "  ").lstrip(" ")

    def _leave_edits(self, number: str, base: list[Part], ours: list[Part], theirs: list[Part]) -> None:
        present, staying = set(looks(ours)), set(looks(theirs))
        for removed, added in edits(looks(base), looks(theirs)):
            old, new = part(base, removed), part(theirs, added)
            if not present.issuperset(looks(new)) or not present.isdisjoint(set(looks(old)) - staying):
                self._leave(number, text_of(old), text_of(new))

    def _leave(self, number: str, ours: str, theirs: str, row: str = "") -> None:
        """For a value of the overview, the wiki keeps its whole `row`."""
        self.leftovers += [Leftover(number, row or theirs)] if row or theirs else []
        proposal = catalog_of(self.book).by_id.get(number)
        where = _("Proposal {number}, which the book lacks:", number=number) if number else _("Above the proposals:")
        where = _("Proposal {number}, {path}:", number=number, path=proposal.page.path) if proposal else where
        self.conflicts.append(where + f"\n\n{marked(ours, theirs)}")


def _take(stock: Counter[str], key: str) -> bool:
    stock[key] -= 1
    return stock[key] >= 0


def _take_note(notes: list[Part], wanted: Part) -> bool:
    """The book's note may have got its date on the way."""
    same = [one for one in notes if one.look == wanted.look]
    if same := same or [one for one in notes if _LEAD.sub("", one.text, count=1) == wanted.text]:
        notes.remove(same[0])
    return bool(same)


def _with_notes(whole: Proposal, changed: Iterable[tuple[Note, str]], added: list[str], book: Book) -> Iterator[Edit]:
    """A note that becomes empty goes, with its bullet and its line."""
    file = whole.page.source
    for note, line in changed:
        start, end = note.blocks[0].span.start, note.blocks[-1].span.end
        line_start = file.text.rfind("\n", 0, start) + 1
        if line:
            yield Edit(file, Span(start, end), line.replace("\n  ", "\n" + " " * (start - line_start)))
        else:
            yield Edit(file, Span(line_start - 1, end), "")
    if added:
        yield add_notes(whole, added, book.settings.language)


def _unfinished(proposal: Proposal, status: Status) -> Iterator[Diagnostic]:
    """A status that is set in the wiki moves no text. Until a command does, the check reports it."""
    place, number = replace(proposal.location_of("status"), line_text=""), proposal.id
    has_text = any(one.patches for one in proposal.with_items)
    if status is Status.ADOPTED and has_text:
        message = _(
            "Proposal {number} was set to `{status}` in the wiki. That alone writes nothing into the rules.",
            number=number,
            status=status,
        )
        yield warning(
            "wiki-status", place, message, _("Run `regelwerk proposal accept {number}` to complete it.", number=number)
        )
    elif proposal.status is Status.ADOPTED and has_text:
        message = _(
            "Proposal {number} was set to `{status}` in the wiki, but its text is still in the rules.",
            number=number,
            status=status,
        )
        hint = _("Run `regelwerk proposal reopen {number} --note …` to take it out.", number=number)
        yield warning("wiki-status", place, message, hint)
