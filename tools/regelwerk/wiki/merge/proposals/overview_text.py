"""The overview as it stands in the wiki, taken apart into what co-authors may edit and the rest.

In a wiki that version 0.1 has written, a section for each proposal follows it, with its text and its notes.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from regelwerk.book.wiki_links import SECTION_WORDS
from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Source
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.proposals.model import NOTES_HEADINGS
from regelwerk.wiki.merge.proposals.notes import notes_in
from regelwerk.wiki.merge.translation import Part, Translation, looks
from regelwerk.wiki.review.overview import OWNER_COLUMN, STATUS_COLUMN

_SECTION = re.compile(rf"==+ *(?:{'|'.join(SECTION_WORDS.values())}) ([0-9]+(?:\.[0-9]+)?) ")
_NOTES = re.compile(rf"\*\*(?:{'|'.join(NOTES_HEADINGS.values())})[.:]?\*\*[.:]?\s*")


@dataclass
class OverviewText:
    fields: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the id of a proposal or item, its `status` and `owner` as typed."""
    rows: dict[str, str] = field(default_factory=dict)
    """By id, the line of the overview that they stand in."""
    notes: dict[str, list[Part]] = field(default_factory=lambda: defaultdict(list))
    """By id. Each is a paragraph, perhaps with a list below it."""
    rest: dict[str, list[Part]] = field(default_factory=lambda: defaultdict(list))
    """By the id of the section, which is empty above the first proposal."""


def read_overview(parts: Iterable[Part], translation: Translation) -> OverviewText:
    found = OverviewText()
    section, in_notes = "", False
    for part in parts:
        if heading := _SECTION.match(part.text):
            section, in_notes = heading[1], False
        if section and (label := _NOTES.match(part.text)):
            in_notes = True
            found.notes[section] += notes_in(part.text[label.end() :], translation) or []
        elif in_notes and (notes := notes_in(part.text, translation)) is not None:
            found.notes[section] += notes
        elif not section and part.text.startswith(("^", "|")):
            found.rest[section] += (_row(line, found, translation) for line in part.text.split("\n"))
        else:
            found.rest[section].append(part)
            in_notes = in_notes and not part.text.startswith("==")
    return found


def _row(line: str, found: OverviewText, translation: Translation) -> Part:
    """Note the fields in a row of the overview. Its look leaves them out."""
    cells = list(find(read_wiki(Source("", line + "\n")).document, tree.Cell))
    number = plain_text(cells[0].children) if cells else ""
    is_whole = len(cells) > OWNER_COLUMN and all(cell.colspan == 1 for cell in cells[:OWNER_COLUMN])
    if not (is_whole and re.fullmatch(r"[0-9.]+", number)) or number in found.fields:
        return Part(line, "".join(looks(translation.parts(line))), NOWHERE)
    found.rows[number] = line
    found.fields[number] = {"status": _words(cells[STATUS_COLUMN]), "owner": _words(cells[OWNER_COLUMN])}
    others = (cell for column, cell in enumerate(cells) if column not in (STATUS_COLUMN, OWNER_COLUMN))
    return Part(line, " | ".join(filter(None, map(_words, others))), NOWHERE)


def _words(cell: tree.Cell) -> str:
    """A link without a label, such as a signature, counts by its target."""

    def spelt(node: tree.Node) -> list[tree.Text] | None:
        if isinstance(node, tree.Link | tree.Image) and not plain_text([node]):
            return [tree.Text(node.target)]
        return [tree.Text(node.text)] if isinstance(node, tree.Raw) else None

    return " ".join(plain_text(rewrite(cell, spelt).children).split())
