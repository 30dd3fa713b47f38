"""The notes that were added, changed or removed in the wiki."""

from __future__ import annotations

import datetime
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.document import tree
from regelwerk.document.data import parse_date
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import NOWHERE, Location, Span
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.messages import _
from regelwerk.proposals.header_edits import add_notes, note_line
from regelwerk.proposals.model import Note, Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.wiki.merge.hunks import has_comment
from regelwerk.wiki.merge.page import lost_claims
from regelwerk.wiki.merge.three_way import edits, part
from regelwerk.wiki.merge.translation import Part, Translation, looks
from regelwerk.wiki.page_edits import PageEdit
from regelwerk.wiki.review.pieces import Excerpt

_LEAD = re.compile(r"(?=\d|N[ro]\.)(?P<date>\d\d?\.\d\d?\.\d{4}|\d{4}-\d\d-\d\d)?(?:, )?(?:N[ro]\. ?(?P<item>\d+))?: *")
_BULLET = re.compile(r"^((?: {2,}|\t+))[*-] ?", re.MULTILINE)


def notes_in(text: str, translation: Translation) -> list[Part] | None:
    """A paragraph or a quoted reply is one note, and so is each item of a list. None for any other part."""
    if text.startswith(">"):
        texts = ["\\\\ ".join(filter(None, (line.lstrip("> ") for line in text.split("\n"))))]
    elif _BULLET.match(text):
        texts = [*_items(text)]
    elif Part(text, "", NOWHERE).is_paragraph:
        texts = [text]
    else:
        return None
    return [Part(one, "".join(looks(translation.parts(one))), NOWHERE) for one in texts if one.strip()]


@dataclass
class NotesMerge:
    book: Book
    name: str
    """Of the wiki page, as a page of the rules would be called."""
    whole: Proposal
    history: Callable[[], Sequence[PageEdit]]
    warnings: list[Diagnostic] = field(default_factory=list)
    _changed: list[tuple[Note, str]] = field(default_factory=list)
    _added: list[str] = field(default_factory=list)
    _credited: list[tuple[str, PageEdit | None]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.translation = Translation(self.book, self.name, self.whole.page)

    def carry(self, subject: Proposal, notes: Sequence[Note], base: list[Part], theirs: list[Part]) -> None:
        """`notes` are those that the book has for this list, and new ones are about `subject`."""
        for old, new in self._note_edits(notes, base, theirs):
            line = self._line(subject, new, old) if new else ""
            if old and has_comment(old.blocks):
                message = _("A note that was changed in the wiki holds text that the wiki does not show, so it stays.")
                hint = _("Change or delete it in this file. A new wording stands at the end of the notes.")
                place = self.whole.page.source.locate(old.blocks[0].span)
                self.warnings.append(warning("wiki-not-taken", place, message, hint))
                old = None
            if old:
                self._changed.append((old, line))
                self.warnings += lost_claims(old.blocks, (), Location(self.whole.page.path))
            elif line:
                self._added.append(line)

    def edits(self) -> Iterator[Edit]:
        """A note that becomes empty goes, with its bullet and its line."""
        file = self.whole.page.source
        for note, line in self._changed:
            start, end = note.blocks[0].span.start, note.blocks[-1].span.end
            line_start = file.text.rfind("\n", 0, start) + 1
            if line:
                yield Edit(file, Span(start, end), line.replace("\n  ", "\n" + " " * (start - line_start)))
            else:
                yield Edit(file, Span(line_start - 1, end), "")
        if self._added:
            yield add_notes(self.whole, self._added, self.book.settings.language)

    def _note_edits(
        self, notes: Sequence[Note], base: list[Part], theirs: list[Part]
    ) -> Iterator[tuple[Note | None, Part | None]]:
        """A note that both sides changed is kept in both versions."""
        ours = [self._shown(note) for note in notes]
        mine: dict[str, list[Note]] = {}
        for shown, note in zip(ours, notes, strict=True):
            mine.setdefault(shown.look, []).append(note)
        changes = edits(looks(base), looks(theirs))
        removed = Counter(looks(base)) - Counter(looks(theirs))
        moved = Counter(note.look for change in changes for note in part(base, change.old)) - removed
        spare = list(ours)  # what the book has beyond the notes that stay in place; two people may write the same
        for one in base:
            if not _take(moved, one.look):
                _take_note(spare, one)
        for change in changes:
            old = [one for one in part(base, change.old) if _take(removed, one.look)]
            new = [one for one in part(theirs, change.new) if not _take_note(spare, one)]
            for gone, fresh in zip_longest(old, new):
                same = mine.get(found.look) if gone and (found := _take_note(ours, gone)) else None
                yield same.pop() if same else None, fresh

    def _shown(self, note: Note) -> Part:
        blocks = [tree.List((tree.Item(note.blocks),))]
        markup = Excerpt(own_overlay(self.book, self.whole).book, self.whole.page, blocks).markup
        first = self.translation.parts(markup)[:1]
        found = notes_in(first[0].text, self.translation) if first else None
        return found[0] if found else Part("", "", NOWHERE)

    def _line(self, subject: Proposal, note: Part, old: Note | None) -> str:
        """A new note gets its day and its author, unless it names them."""
        lead = _LEAD.match(note.text)
        day = parse_date(lead["date"] or "") if lead else None
        items = {item.id.partition(".")[2]: item for item in self.whole.items}
        is_read = lead and (day or not lead["date"]) and (not lead["item"] or lead["item"] in items)
        text = note.text[lead.end() :] if lead and is_read else note.text
        subject = items.get(lead["item"], subject) if lead and is_read else subject
        edit = None if old and old.date else self._edit_of(note)
        day = day or (old and old.date) or (edit and edit.day) or datetime.date.today()
        markdown = self.translation.markdown(note_line(subject, "", day, self.book.settings.language) + text)
        if not old and edit and edit.author and not _is_signed(text, edit.author):
            first, gap, rest = markdown.partition("\n\n")
            markdown = f"{first} {write_inlines((tree.Text(f'({edit.author})'),))}{gap}{rest}"
        footnotes = [one for label, one in self.translation.new_footnotes.items() if f"[^{label}]" in markdown]
        return textwrap.indent("\n\n".join([markdown, *footnotes]), "  ").lstrip(" ")

    def _edit_of(self, note: Part) -> PageEdit | None:
        """The edit that brought most of its words. A later one may have mended a typing error."""
        words = re.findall(r"\w+", note.text)

        def brought(edit: PageEdit) -> int:
            new = Counter(re.findall(r"\w+", edit.new)) - Counter(re.findall(r"\w+", edit.old))
            return (new & Counter(words)).total()

        best = max(self._unclaimed(note), key=brought, default=None)
        self._credited.append((note.look, best))
        return best if best and brought(best) else None

    def _unclaimed(self, note: Part) -> Iterable[PageEdit]:
        """Of two who write the same, each gets one note."""
        return (edit for edit in self.history() if (note.look, edit) not in self._credited)


def _is_signed(text: str, author: str) -> bool:
    """By a name at its start or end, or by the signature that the wiki's editor inserts."""
    name = re.escape(author)
    return bool(re.search(rf"(?i)\A\W*{name}\b|\b{name}\W*\Z|--- //\[\[", text))


def _items(text: str) -> Iterator[str]:
    """Each item of the first level, without its bullet. The list below it moves up a level."""
    bullets = list(_BULLET.finditer(text))
    top = len(bullets[0][1].expandtabs(2)) // 2
    starts = [bullet for bullet in bullets if len(bullet[1].expandtabs(2)) // 2 <= top]
    for bullet, end in zip(starts, [*(bullet.start() for bullet in starts[1:]), len(text)], strict=True):
        yield re.sub(r"\n(?:  |\t)(?=(?: {2,}|\t+)[*-])", "\n", text[bullet.end() : end]).rstrip("\n")


def _take(stock: Counter[str], key: str) -> bool:
    stock[key] -= 1
    return stock[key] >= 0


def _take_note(notes: list[Part], wanted: Part) -> Part | None:
    """The book's note may have got its date and its author on the way."""
    same = [one for one in notes if one.look == wanted.look]
    bare = re.escape(_bare(wanted.text))
    if same := same or [one for one in notes if re.fullmatch(rf"{bare}(?: \([^()]+\))?", _bare(one.text))]:
        notes.remove(same[0])
    return same[0] if same else None


def _bare(text: str) -> str:
    return text[lead.end() :] if (lead := _LEAD.match(text)) else text
